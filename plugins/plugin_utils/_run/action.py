"""What Upstep's action plugins share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase

from ...module_utils._errors import UpstepError
from ...module_utils._secrets import mask
from .variables import Variables


class OperationAction(ActionBase):
    """Runs the method that the task's ``operation`` names, and reports an UpstepError as a failure."""

    _supports_check_mode = True

    def run(self, tmp: str | None = None, task_vars: Mapping[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        arguments = dict(self._task.args)
        self.variables = Variables(self._templar, task_vars or {})
        try:
            operation = getattr(self, f"operation_{arguments.pop('operation')}")
            return {"changed": False, **(operation(**arguments) or {})}
        except UpstepError as error:
            return {"changed": False, "failed": True, "msg": mask(str(error))}
