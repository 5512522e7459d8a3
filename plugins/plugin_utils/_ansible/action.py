"""What Upstep's action plugins share."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import mask
from ...module_utils._rollout.variables import Variables
from .controller import AnsibleController
from .templating import templater


class OperationAction(ActionBase):
    """Runs the method that the task's ``operation`` names, and reports an UpstepError as a failure."""

    _supports_check_mode = True

    def run(self, tmp: str | None = None, task_vars: Mapping[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables = Variables(task_vars or {}, templater(self._templar))
        self.controller = AnsibleController(self._loader.get_basedir(), self._task, self._loader)
        try:
            name, arguments = self.operation_and_arguments()
            return {"changed": False, **(getattr(self, f"operation_{name}")(**arguments) or {})}
        except UpstepError as error:
            return {"changed": False, "failed": True, "msg": mask(str(error))}

    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        arguments = dict(self._task.args)
        return arguments.pop("operation"), arguments

    @property
    def is_delegated(self) -> bool:
        return bool(self._task.delegate_to)

    def execute(self, argv: list[str], stdin: str) -> Mapping[str, Any]:
        """Run a command on the host, even under --check."""
        if self._is_pipelining_enabled("new"):
            # Standard input reaches the host as it is, so no Python need start there.
            return dict(self._low_level_execute_command(shlex.join(argv), in_data=stdin.encode()))
        task = self._task
        saved = task.no_log, task.check_mode
        # A journal may hold secrets, which the module would send to syslog.
        task.no_log, task.check_mode = True, False
        try:
            result = self._execute_module(
                module_name="ansible.builtin.command",
                module_args={"argv": argv, "stdin": stdin, "expand_argument_vars": False},
                task_vars=self.variables.values,
            )
        finally:
            task.no_log, task.check_mode = saved
        return dict(result)
