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
    "name": {"type": "str"},
    "changes": {"type": "dict"},
    "state": {"type": "str", "default": "present", "choices": ["present", "absent", "query"]},
}


class ActionModule(OperationAction):
    def operation_and_arguments(self) -> tuple[str, Mapping[str, Any]]:
        either = [("name", "changes")]
        _, arguments = self.validate_argument_spec(
            _ARGUMENTS, mutually_exclusive=either, required_one_of=either
        )
        return "keep", plain(arguments)

    def operation_keep(
        self, driver: str, state: str, name: str = "", changes: dict[str, str] | None = None
    ) -> dict[str, Any]:
        if not has_run() or self.is_delegated:
            raise UpstepError(
                "driver_change keeps the journal of the host in its turn.",
                fix="Use it in a driver's tasks, without delegate_to.",
            )
        run = current_run()
        host = run.host(self.variables.host)
        changes = {name: name} if changes is None else changes
        before = dict(host.journal.changes.get(driver, {}))
        for key, words in changes.items():
            if state == "present":
                host.journal.note_change(driver, key, words)
            elif state == "absent" and key in before:
                host.journal.forget_change(driver, key)
        after = host.journal.changes.get(driver, {})
        if after != before:
            Checkpoint(run, host, self.variables, self.execute).save()
            run.save(host)
        return {"changed": after != before, "recorded": bool(changes) and changes.keys() <= after.keys()}
