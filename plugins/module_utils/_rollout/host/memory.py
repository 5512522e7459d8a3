"""What a journal keeps of a stage's tasks, so that a resumed run goes on as this one would have."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..._model.drivers import OWN_ROLES
from ..._model.manifest import TaskEntry
from ..._model.tripleo import MODULE_FACTS
from ..events import Event, entry_index
from ..state import Run
from ..variables import UnreadableError, Variables, plain
from .amended_file import KEEPING
from .attempt import Amendment, amendment_for, attempt_of, probes_before_changes
from .model import Host, Stage

_LARGEST_RESULT = 64 * 1024


def entries_of(run: Run, host: Host, stage: str | None) -> list[TaskEntry]:
    step = run.role(host.role)["steps"].get(stage or "")
    return step["tasks"] if step else []


def heard(run: Run, host: Host, stage: Stage) -> Iterator[tuple[Event, TaskEntry | None]]:
    """The stage's events, each with its task's entry. A task of a role or file that it includes has none."""
    entries, start = entries_of(run, host, stage.id), 0
    left_out = host.amendments.get(stage.id, Amendment()).left_out
    for event in run.log.of(host.name):
        path = Path(event.file)
        if event.stage != stage.id or event.name == KEEPING or path.parent.name == run.folder.name:
            continue
        in_step = path.name == Path(stage.file).name and _is_rendered(run, path)
        index = entry_index(entries, event.name, event.origin, start) if in_step else None
        if index is None:
            yield event, None
        elif entries[(start := index + 1) - 1]["id"] not in left_out:
            yield event, entries[index]


def _is_rendered(run: Run, path: Path) -> bool:
    return any(path.resolve().is_relative_to(Path(it).resolve()) for it in (run.settings.folder, run.folder))


def keep_values(run: Run, host: Host, stage: Stage, variables: Variables) -> None:
    """Of a stage that has finished."""
    journal, values, role = host.journal, variables.values, run.role(host.role)
    facts = values.get("ansible_facts") or {}
    for name in host.carried:
        if name.startswith(MODULE_FACTS) and name in facts:
            journal.facts[name] = plain(facts[name])
        elif name in values:
            journal.variables[name] = plain(values[name])
    # The plan cannot see into roles and hooks, so any of their variables may be read later.
    events = [event for event, _ in heard(run, host, stage)] if stage.is_the_sites else []
    files = {Path(event.file) for event in events}
    unseen = {
        str(path)
        for path in files
        if not _is_rendered(run, path) and not path.resolve().is_relative_to(OWN_ROLES.resolve())
    }
    for event in (event for event in events if event.file in unseen):
        for name in event.facts:
            if event.action == "include_vars":
                with suppress(UnreadableError):
                    journal.variables[name] = plain(variables.get(name, values.get(name)))
            elif event.action == "set_fact" and name in values:
                journal.variables[name] = plain(values[name])
            elif name in facts:
                journal.facts[name] = plain(facts[name])
        for name, result in _values_of(variables, event.registers).items():
            journal.variables.pop(name, None)
            journal.variables |= {name: result} if len(json.dumps(result)) <= _LARGEST_RESULT else {}
    for name, texts in role["steps"][stage.id]["notes"].items() if stage.id in role["steps"] else ():
        journal.notes[name] = sorted({*journal.notes.get(name, ()), *filter(None, variables.render(texts))})
    if journal.attempt and journal.attempt.stage == stage.id:
        journal.attempt = None


def forget_values(host: Host) -> None:
    """Of a host that is done. Other hosts' tasks may still read what the plan knows of."""
    journal = host.journal
    journal.variables = {name: value for name, value in journal.variables.items() if name in host.carried}
    journal.facts = {name: value for name, value in journal.facts.items() if name in host.carried}


def note_attempt(run: Run, host: Host, variables: Variables) -> None:
    """Of the stage in which the host's turn has ended early."""
    journal, stage = host.journal, host.stage(host.journal.stopped_in)
    if stage and stage.is_the_sites and not host.attempt_is_noted:
        earlier = journal.attempt if journal.attempt and journal.attempt.stage == stage.id else None
        if events := list(heard(run, host, stage)):
            kept = host.amendments.get(stage.id, Amendment()).kept
            journal.attempt = attempt_of(
                stage.id, events, lambda it: _values_of(variables, it), earlier, kept
            )
    host.attempt_is_noted = True


def recall_attempt(run: Run, host: Host) -> None:
    """In pre-flight: amend the stage that runs again, and say which of its answers cannot be kept."""
    journal, read_later = host.journal, run.role(host.role)["carried"]
    attempt = journal.attempt
    name = attempt.stage if attempt else journal.stopped_in
    if name not in [stage.id for stage in host.pending]:
        return
    entries = entries_of(run, host, name)
    if attempt:
        host.amendments[attempt.stage] = amendment_for(attempt, entries, read_later)
    if lost := attempt.unkept if attempt else probes_before_changes(entries, read_later):
        names = ", ".join(f"'{task}'" for task in dict.fromkeys(lost))
        host.warnings.append(
            f"'{name}' runs again without the first answer of {names}, which may now see the stage's own "
            "changes. Check what the later tasks should have done by it."
        )


def _values_of(variables: Variables, names: Iterable[str]) -> dict[str, Any]:
    return {name: plain(variables.values[name]) for name in names if name in variables.values}
