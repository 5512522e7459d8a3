"""The front on _drivers/nova."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._drivers.nova.operations import perform
from ..module_utils._drivers.nova.task import Task
from ..module_utils._rollout.variables import plain
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import new_run


class ActionModule(OperationAction):
    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        return "perform", plain(self._task.args)

    def operation_perform(self, operation: str, **arguments: Any) -> Mapping[str, Any]:
        return perform(operation, Task(self.variables, self._command, self.controller, new_run), arguments)

    def _command(self, **options: Any) -> Mapping[str, Any]:
        """As a task of its own would run it: with this task's environment, become and check mode."""
        return dict(
            self._execute_module(
                module_name="ansible.builtin.command", module_args=options, task_vars=self.variables.values
            )
        )
