"""What Upstep's action plugins share."""

from __future__ import annotations

import posixpath
import shlex
import time
import uuid
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.action import ActionBase

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import mask
from ...module_utils._rollout.host.remote import Execute
from ...module_utils._rollout.variables import Variables
from .controller import AnsibleController
from .templating import templater

_STDERR = "upstep-standard-error:"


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
        """Run a command on the host, even under --check, and with no Python: an upgrade may remove it."""
        if self._is_pipelining_enabled("new"):
            return dict(self._low_level_execute_command(shlex.join(argv), in_data=stdin.encode()))
        folder = self._connection._shell.tmpdir or self._make_tmp_path()
        path = self._transfer_data(posixpath.join(folder, f"input-{uuid.uuid4().hex}"), stdin)
        self._fixup_perms2((folder, path), execute=False)
        # Ansible then asks for a terminal, which mixes the two outputs and changes the line ends.
        command = f"{shlex.join(argv)} <{shlex.quote(path)}"
        script = (
            f'{{ said=$({command} 2>&1 >&3); status=$?; }} 3>&1; printf %s {_STDERR} "$said"; exit $status'
        )
        result = dict(self._low_level_execute_command(shlex.join(["sh", "-c", script])))
        stdout, parted, stderr = str(result["stdout"]).replace("\r\n", "\n").rpartition(_STDERR)
        return {**result, "stdout": stdout, "stderr": stderr} if parted else result

    def reconnecting(self, seconds: int) -> Execute:
        """As ``execute``, but it waits that long, in all, for a host whose link has dropped."""
        deadline: float | None = None

        def execute(argv: list[str], stdin: str) -> Mapping[str, Any]:
            nonlocal deadline
            while True:
                try:
                    return self.execute(argv, stdin)
                except AnsibleConnectionFailure:
                    deadline = deadline or time.monotonic() + seconds
                    if time.monotonic() >= deadline:
                        raise
                    time.sleep(1)

        return execute
