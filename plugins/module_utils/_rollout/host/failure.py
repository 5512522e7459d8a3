"""Tell which task failed, at which line of which template, from what Ansible hands a rescue."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from ..._base.passwords import without_passwords
from ..._model.manifest import ORIGIN_VARIABLE, TaskEntry

_MESSAGE_LENGTH, _OUTPUT_LENGTH = 1000, 4000
FAILED_WITH_BATCH = {
    "task": "",
    "origin": None,
    "message": "Ansible ended its turn early, as when a task with run_once fails on another host.",
}


def describe_failure(values: Mapping[str, Any], entries: Sequence[TaskEntry] = ()) -> dict[str, Any]:
    """``entries`` are the tasks of the step that was running."""
    task: Mapping[str, Any] = values.get("ansible_failed_task") or {}
    if not task:
        return dict(FAILED_WITH_BATCH)
    result: Mapping[str, Any] = values.get("ansible_failed_result") or {}
    entry = _entry_of(task, entries)
    secret = task.get("no_log") or result.get("_ansible_no_log") or (entry and entry["secret"])
    return {
        "task": str(task.get("name") or task.get("action") or ""),
        "origin": entry["origin"] if entry else None,
        **({"message": "The task hides its output."} if secret else _details(result)),
    }


def _entry_of(task: Mapping[str, Any], entries: Sequence[TaskEntry]) -> TaskEntry | None:
    origin = (task.get("vars") or {}).get(ORIGIN_VARIABLE)
    found = [
        entry
        for entry in entries
        if (entry["origin"] == origin if origin else entry["name"] == task.get("name"))
    ]
    if found or str(task.get("action")).startswith("upstep."):
        return next(iter(found), None)
    # A task that the plan does not know is inside a role or file that the step includes.
    including = [entry for entry in entries if entry["includes"]]
    return including[0] if len(including) == 1 else None


def _details(result: Mapping[str, Any]) -> dict[str, Any]:
    failed = [
        item for item in result.get("results") or () if isinstance(item, Mapping) and item.get("failed")
    ]
    source = failed[0] if failed else result
    command, status = source.get("cmd") or "", source.get("rc")
    words = list(map(str, command)) if isinstance(command, list) else []
    command = shlex.join(words) or str(command)

    def joined(separator: str, *keys: str) -> str:
        parts = (str(source.get(key) or "").strip() for key in keys)
        return without_passwords(separator.join(filter(None, parts)), command, *words)

    return {
        "message": joined(" ", "msg", "stderr")[:_MESSAGE_LENGTH],
        "command": without_passwords(command.strip())[:_OUTPUT_LENGTH],
        "exit_status": status if isinstance(status, int) else None,
        "output": joined("\n", "stdout", "stderr")[-_OUTPUT_LENGTH:],
    }
