"""Hands a module's or a role's call to the stand-in on a rehearsal's host."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ..module_utils._base.errors import UpstepError
from ..plugin_utils._ansible.action import OperationAction


class ActionModule(OperationAction):
    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        return "call", self._task.args

    def operation_call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        reply = self.execute(["/upstep/stand_in.py", "module"], json.dumps([name, arguments], default=str))
        if reply["rc"]:
            raise UpstepError(f"The stand-in for {name} has failed: {reply['stderr']}")
        return dict(json.loads(reply["stdout"]))
