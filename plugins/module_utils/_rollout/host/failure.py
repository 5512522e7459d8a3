"""Tell which task failed, at which line of which template, and why."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from ..._base.passwords import without_passwords
from ..._model.manifest import ORIGIN_VARIABLE, TaskEntry
from ..events import FAILED, LOST, Event, entry_index, unawaited

_MESSAGE_LENGTH, _OUTPUT_LENGTH = 1000, 4000
_LINK_LOST = "The link to it was lost during that task, which may have run."
_NO_PYTHON = (
    "The Python that Ansible used on this host is gone, as after an upgrade that removes it. "
    "Run again; if ansible_python_interpreter is set, point it at one that is there."
)
_FAILED_WITH_BATCH = {
    "task": "",
    "origin": None,
    "message": "Ansible ended its turn early, as when a task with run_once fails on another host.",
}


def describe_failure(
    values: Mapping[str, Any], entries: Sequence[TaskEntry] = (), events: Sequence[Event] = ()
) -> dict[str, Any]:
    """``entries`` are the tasks of the step that was running."""
    task: Mapping[str, Any] = values.get("ansible_failed_task") or {}
    if not task:
        return describe_end(entries, events)
    result: Mapping[str, Any] = values.get("ansible_failed_result") or {}
    entry = _entry_of(task, entries)
    secret = task.get("no_log") or result.get("_ansible_no_log") or (entry and entry["secret"])
    blame = {"task": str(task.get("name") or task.get("action") or ""), "origin": entry and entry["origin"]}
    if "__upstep_job_status" in (task.get("register") or ()) and (jobs := unawaited(events[:-1])):
        blame, secret = _blame(jobs[0][0], entries), jobs[0][0].hidden
    if secret:
        return {**blame, "message": "The task hides its output."}
    # The gate's message has the services' logs.
    is_ours = str(task.get("action")).startswith("upstep.")
    return {**blame, **_details(result, _OUTPUT_LENGTH if is_ours else _MESSAGE_LENGTH)}


def describe_end(entries: Sequence[TaskEntry], events: Sequence[Event]) -> dict[str, Any]:
    """For a turn that Ansible has ended with no failure of the host's own."""
    last = events[-1] if events else Event("", "")
    if last.outcome == LOST:
        lost = f"Its delegate, {last.delegate}, cannot be reached." if last.delegate else _LINK_LOST
        return {**_blame(last, entries), "message": lost}
    if last.outcome == FAILED and last.once:
        return {**_FAILED_WITH_BATCH, **_blame(last, entries)}
    if metas := [event for event in events if event.action.startswith("meta")]:
        cause = f"`{metas[-1].action}` ended its turn, and the stages after it have not run."
        return {
            **_blame(metas[-1], entries),
            "message": f"{cause} Put a condition on the later tasks instead.",
        }
    return dict(_FAILED_WITH_BATCH)


def _blame(event: Event, entries: Sequence[TaskEntry]) -> dict[str, Any]:
    index = entry_index(entries, event.name, event.origin)
    return {"task": event.name, "origin": None if index is None else entries[index]["origin"]}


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
    including = [entry for entry in entries if entry["kind"] == "include"]
    return including[0] if len(including) == 1 else None


def output_of(result: Mapping[str, Any]) -> str:
    details = _details(result, _OUTPUT_LENGTH)
    return "\n".join(dict.fromkeys(f"{details['message']}\n{details.get('output', '')}".strip().splitlines()))


def _details(result: Mapping[str, Any], length: int) -> dict[str, Any]:
    failed = [
        item for item in result.get("results") or () if isinstance(item, Mapping) and item.get("failed")
    ]
    source = failed[0] if failed else result
    command, status = source.get("cmd") or "", source.get("rc")
    words = list(map(str, command)) if isinstance(command, list) else []
    command = shlex.join(words) or str(command)

    def joined(separator: str, *keys: str) -> str:
        parts = (_text(source.get(key) or "") for key in keys)
        return without_passwords(separator.join(filter(None, parts)), command, *words)

    if status == 127 and "interpreter" in str(source.get("msg")):
        said = joined(" ", "module_stderr") or joined(" ", "module_stdout") or joined(" ", "msg")
        return {"message": f"{_NO_PYTHON} {said}"[:length]}
    return {
        "message": _ends(joined(" ", "msg", "failures", "stderr"), length),
        "command": without_passwords(command.strip())[:_OUTPUT_LENGTH],
        "exit_status": status if isinstance(status, int) else None,
        "output": joined("\n", "stdout", "stderr", "module_stdout", "module_stderr")[-_OUTPUT_LENGTH:],
    }


def _text(value: Any) -> str:
    """The package modules give their failures as lists."""
    return " ".join(map(_text, value)) if isinstance(value, list) else str(value).strip()


def _ends(text: str, length: int) -> str:
    """A program prints its error last."""
    head = length // 5
    return text if len(text) <= length else f"{text[:head]} ... {text[head - length + 5 :]}"
