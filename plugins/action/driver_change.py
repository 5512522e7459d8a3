"""Keep in a host's journal what a driver has changed, so that it is put back even after a crash."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._base.errors import UpstepError
from ..module_utils._rollout.host.checkpoint import Checkpoint
from ..module_utils._rollout.variables import plain
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import current_run, has_run

_ARGUMENTS = {
    "driver": {"type": "str", "required": True},
    "name": {"type": "str", "required": True},
    "state": {"type": "str", "default": "present", "choices": ["present", "absent", "query"]},
}


class ActionModule(OperationAction):
    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        return "keep", plain(self.validate_argument_spec(_ARGUMENTS)[1])

    def operation_keep(self, driver: str, name: str, state: str) -> dict[str, Any]:
        if not has_run() or self.is_delegated:
            raise UpstepError(
                "driver_change keeps the journal of the host in its turn.",
                fix="Use it in a driver's tasks, without delegate_to.",
            )
        run = current_run()
        host = run.host(self.variables.host)
        before = name in host.journal.changes.get(driver, {})
        after = {"present": True, "absent": False, "query": before}[state]
        if after != before:
            if after:
                host.journal.note_change(driver, name, name)
            else:
                host.journal.forget_change(driver, name)
            Checkpoint(run, host, self.variables, self.execute).save()
            run.save(host)
        return {"changed": after != before, "recorded": after}
