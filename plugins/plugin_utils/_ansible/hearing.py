"""Turn what Ansible tells its callbacks into events. Callbacks themselves get nothing of a no_log task."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from ...module_utils._model.manifest import ORIGIN_VARIABLE
from ...module_utils._model.stages import STAGE_VARIABLE
from ...module_utils._rollout import events
from ...module_utils._rollout.events import Event, Job
from ...module_utils._rollout.host.failure import output_of

OUTCOMES = {
    "v2_runner_on_ok": events.OK,
    "v2_runner_on_skipped": events.SKIPPED,
    "v2_runner_on_failed": events.FAILED,
    "v2_runner_on_unreachable": events.LOST,
}


def event_of(callback: str, result: Any, *, ignore_errors: bool = False) -> tuple[str, Event]:
    """With the host's name."""
    host, task = (getattr(result, name, None) or getattr(result, f"_{name}") for name in ("host", "task"))
    values, outcome, action = _values(result), OUTCOMES[callback], _text(task.action).rpartition(".")[2]
    if outcome == events.OK and values.get("changed"):
        outcome = events.CHANGED
    elif (outcome == events.FAILED and ignore_errors) or (outcome == events.LOST and task.ignore_unreachable):
        outcome = events.IGNORED
    looped = values.get("results") if task.loop or task.loop_with else None
    items = [item for item in looped or [values] if isinstance(item, Mapping)]
    notified = [task.notify] if isinstance(task.notify, str) else task.notify or ()
    sets_facts = outcome != events.SKIPPED and action not in ("setup", "gather_facts", "debug")
    lost = next((item for item in items if item.get("unreachable")), values)
    hidden = task.no_log not in (None, False)
    return _text(host.name), Event(
        _text(task.name or task.action),
        outcome,
        stage=stage_of(task),
        action=action,
        file=_text(task.get_path()).rpartition(":")[0],
        origin=_text((task.vars or {}).get(ORIGIN_VARIABLE, "")),
        hidden=hidden,
        said="" if hidden or values.get("_ansible_no_log") else _said(outcome, action, items),
        once=task.run_once is True,
        delegate="" if (delegate := _delegate(task, lost)) == host.name else delegate,
        # The newest cores make it a map, which may have several names.
        registers=tuple(
            map(_text, [task.register] if isinstance(task.register, str) else task.register or ())
        ),
        facts=tuple(
            {_text(name): None for item in items if sets_facts for name in item.get("ansible_facts") or ()}
        ),
        notified=tuple(map(_text, notified)) if outcome == events.CHANGED else (),
        jobs=tuple(_jobs(task, host.name, items)) if task.async_val and not task.poll else (),
        awaited=tuple(
            _text(item.get("ansible_job_id"))
            for item in items
            if action == "async_status" and (item.get("finished") or item.get("erased"))
        ),
    )


def stage_of(task: Any) -> str:
    return _text(task.get_vars().get(STAGE_VARIABLE, ""))


def _text(value: object) -> str:
    """Without Ansible's marks."""
    return "".join(str(value))


def _said(outcome: str, action: str, items: list[Mapping[str, Any]]) -> str:
    """The output of a task that went well may hold a password that the task has looked up."""
    if outcome in (events.FAILED, events.IGNORED, events.LOST):
        items = [item for item in items if item.get("failed") or item.get("unreachable")] or items
    elif action != "debug" or outcome == events.SKIPPED:
        return ""
    shown = (item for item in items if not item.get("_ansible_no_log"))
    return "\n".join(filter(None, map(output_of, shown)))


def _values(result: Any) -> Mapping[str, Any]:
    if hasattr(result, "utr"):  # From 2.21 on.
        return dict(result.utr.as_result_dict(for_callback=True))
    return dict(result._return_data if hasattr(result, "_return_data") else result._result)


def _delegate(task: Any, item: Mapping[str, Any]) -> str:
    named = (item.get("_ansible_delegated_vars") or {}).get("ansible_delegated_host")
    return _text(named or task.delegate_to or "")


def _jobs(task: Any, host: str, items: list[Mapping[str, Any]]) -> Iterator[Job]:
    excused = task.failed_when in ([False], ["false"], ["False"])
    for item in items:
        if item.get("ansible_job_id") and not item.get("finished"):
            yield Job(
                _text(item["ansible_job_id"]),
                _delegate(task, item) or _text(host),
                str(PurePosixPath(_text(item.get("results_file", "~/.ansible_async/job"))).parent),
                int(task.async_val) if str(task.async_val).isdecimal() else 3600,
                task.become is True,
                _text(task.become_user or "root"),
                may_fail=task.ignore_errors is True or excused,
            )
