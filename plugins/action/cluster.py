"""The front on _drivers/clusters. A task is delegated to each host that is to be asked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from ..module_utils._drivers.clusters.operations import Operations
from ..module_utils._rollout.variables import plain
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import current_run


class ActionModule(OperationAction):
    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        return "ask", plain(self._task.args)

    def operation_ask(self, operation: str, driver: str, member: str = "") -> Any:
        # A member that cannot be reached is a reason to wait; the host that is to identify itself is lost.
        execute = self.execute if operation == "identify" else self._execute_if_reached
        asking = Operations(current_run(), self.variables, execute, Display().display, driver, member)
        return asking.perform(operation)

    def _execute_if_reached(self, argv: list[str], stdin: str) -> Mapping[str, Any]:
        try:
            return self.execute(argv, stdin)
        except AnsibleConnectionFailure:
            return {"msg": "it cannot be reached"}
