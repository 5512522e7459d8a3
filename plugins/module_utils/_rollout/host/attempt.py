"""Run a step again so that the host ends as if it had not failed.

A plain repeat would see the step's own changes: a probe gives another answer, and `x is changed` is false.
So the answers from before a change are kept, and only what a failed check went by is asked afresh.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._model.manifest import TaskEntry
from ..events import CHANGED, FAILED, IGNORED, LOST, SKIPPED, Event
from .journal import Attempt

_MAY_CHANGE = ("state", "command", "include")


@dataclass(frozen=True)
class Amendment:
    """How a stage's tasks differ for one host. Tasks go by their ids."""

    first: dict[str, Any] = field(default_factory=dict)
    """Variables to set before its first task."""
    left_out: frozenset[str] = frozenset()
    after: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Variables to set after a task."""
    pinned: dict[str, Any] = field(default_factory=dict)
    """Results that the roles and files that it includes must not overwrite."""
    notified: tuple[str, ...] = ()

    @property
    def edits_tasks(self) -> bool:
        return bool(self.first or self.left_out or self.after)

    @property
    def kept(self) -> list[str]:
        return sorted(
            {*self.first, *self.pinned, *(name for values in self.after.values() for name in values)}
        )


def attempt_of(
    stage: str,
    heard: Sequence[tuple[Event, TaskEntry | None]],
    value_of: Callable[[Iterable[str]], dict[str, Any]],
    earlier: Attempt | None,
    kept: Collection[str],
) -> Attempt:
    """What a stage got done before it ended early. ``kept`` are the answers taken from an ``earlier`` try."""
    ends = [index for index, (event, _) in enumerate(heard) if event.outcome in (FAILED, LOST)]
    end = ends[-1] if ends else len(heard)
    before, (failed, *after) = heard[:end], heard[end:] or [(Event("", FAILED), None)]
    done = [(event, entry) for event, entry in before if entry and event.outcome not in (FAILED, LOST)]
    included = [event for event, entry in before if entry is None]
    changing = [index for index, event in enumerate(included) if event.outcome == CHANGED]
    answering = [event for event in included[: max(changing, default=-1) + 1] if event.registers]
    pins = [event for event in answering if event.outcome == CHANGED and _can_be_pinned(event)]
    old = earlier or Attempt(stage)
    ended = {entry["id"]: event.outcome for event, entry in done if entry}
    return Attempt(
        stage,
        ended=ended
        | {task: outcome for task, outcome in old.ended.items() if outcome == CHANGED or task not in ended},
        failed=failed[1]["id"] if failed[1] else "",
        undone=any(event.outcome == CHANGED for event, _ in after),
        included_changed=old.included_changed or bool(changing),
        values=old.values
        | value_of(name for _, entry in done if entry for name in entry["sets"] if name not in kept),
        pinned=value_of(name for event in pins for name in event.registers) | old.pinned,
        notified=_owed(old.notified, [event for event, _ in before]),
        unkept=[event.name for event in answering if event not in pins and event.outcome != SKIPPED],
    )


def _owed(handlers: Iterable[str], events: Iterable[Event]) -> list[str]:
    owed = set(handlers)
    for event in events:
        owed = owed - {event.name} | set(event.notified)
    return sorted(owed)


def _can_be_pinned(event: Event) -> bool:
    """A command is always changed, and a name that its role uses twice must take the second result too."""
    if event.action in ("command", "shell", "raw", "script"):
        return False
    name = re.escape(event.registers[0])
    own = Path(event.file)
    role = next((folder for folder in own.parents if folder.name == "tasks"), None)
    texts = [path.read_text(errors="replace") for path in (role.rglob("*.y*ml") if role else [own])]
    return sum(len(re.findall(rf"register\W+{name}\b", text)) for text in texts) == 1


def amendment_for(attempt: Attempt, tasks: Sequence[TaskEntry], read_later: Collection[str]) -> Amendment:
    ended = [task for task in tasks if task["id"] in attempt.ended]
    ran = [task for task in ended if attempt.ended[task["id"]] != SKIPPED]
    failed = next((task for task in tasks if task["id"] == attempt.failed), None)
    asked = _sources(_doubted(attempt, failed, ran), ran)
    askers = [task for task in ran if asked.intersection(task["sets"])]
    changers = [
        task
        for task in tasks
        if _has_changed(attempt, task) and not (task in askers and task["kind"] == "command")
        if task in ended or (failed and tasks.index(task) < tasks.index(failed))
    ]
    # A task that fails may have done a part of its work.
    if failed is None or (failed["kind"] in _MAY_CHANGE and not failed["checks"]):
        early = ran
    else:
        early = [task for task in ran if changers and tasks.index(task) <= tasks.index(changers[-1])]
    acted_on = _sources({name for task in changers for name in (*task["reads"], *task["sets"])}, ran)
    fresh = _derived(asked - acted_on, ran) - acted_on
    read = {*read_later, *(name for task in tasks for name in task["reads"] if name not in task["sets"])}
    # A job is started again, since nobody saw it end.
    answers = {name for task in early if not task["background"] for name in task["sets"]}
    kept = answers & read & attempt.values.keys() - fresh
    # The check must see these afresh, and the tasks after it as they first were.
    both = kept.intersection(name for task in askers for name in task["sets"])
    counts = Counter(name for task in ended for name in task["sets"])
    reused = {name for name in kept if counts[name] > 1}

    def values(names: Iterable[str]) -> dict[str, Any]:
        return {name: attempt.values[name] for name in names if name in attempt.values}

    def is_left_out(task: TaskEntry) -> bool:
        sets, reads = set(task["sets"]), set(task["reads"])
        if not task["plain"] or task["kind"] == "include" or task["background"] or task in askers:
            return False
        if reads & both or (sets | reads) & reused:
            return True
        if task not in ran or task["kind"] == "state" or (task["kind"] == "command" and attempt.undone):
            return False
        return bool(sets & kept or (task["kind"] == "command" and reads & kept))

    left_out = [task for task in ended if is_left_out(task)]
    after = {task["id"]: values((kept - both).intersection(task["sets"])) for task in ended}
    after |= {task["id"]: values(task["sets"]) if task in ran else {} for task in left_out}
    after |= {failed["id"]: values(both)} if failed else {}
    return Amendment(
        values(kept - both),
        frozenset(task["id"] for task in left_out),
        {task: names for task, names in after.items() if names},
        attempt.pinned,
        tuple(attempt.notified),
    )


def _has_changed(attempt: Attempt, task: TaskEntry) -> bool:
    if task["kind"] == "include" or task["nested"]:
        return attempt.included_changed
    return task["kind"] in _MAY_CHANGE and attempt.ended.get(task["id"]) == CHANGED


def _doubted(attempt: Attempt, failed: TaskEntry | None, ran: Sequence[TaskEntry]) -> set[str]:
    """The answers by which the task failed."""
    if failed is None:
        return set()
    errors = {name for task in ran if attempt.ended[task["id"]] == IGNORED for name in task["sets"]}
    wholly = failed["kind"] in ("look", "fact")
    return {*failed["checks"], *(name for name in failed["reads"] if wholly or name in errors)}


def _sources(names: Iterable[str], ran: Sequence[TaskEntry]) -> set[str]:
    """With the names from which facts among them were made."""
    found = set(names)
    for task in reversed(ran):
        if task["kind"] == "fact" and found.intersection(task["sets"]):
            found.update(task["reads"])
    return found


def _derived(names: Iterable[str], ran: Sequence[TaskEntry]) -> set[str]:
    """With the facts that were made from them."""
    found = set(names)
    for task in ran:
        if task["kind"] == "fact" and found.intersection(task["reads"]):
            found.update(task["sets"])
    return found


def probes_before_changes(tasks: Sequence[TaskEntry], read_later: Collection[str]) -> list[str]:
    """The names of the tasks whose answers a repeat of the step could change."""
    read = {*read_later, *(name for task in tasks for name in task["reads"] if name not in task["sets"])}
    last = max((index for index, task in enumerate(tasks) if task["kind"] in _MAY_CHANGE), default=-1)
    probes = (
        task for task in tasks[: last + 1] if task["kind"] != "fact" and read.intersection(task["sets"])
    )
    return list(dict.fromkeys(task["name"] for task in probes))
