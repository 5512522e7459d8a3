"""What Ansible's main process hears of each task. A task's own process is a fork, and so knows it too."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from .._model.manifest import TaskEntry

OK, CHANGED, SKIPPED, IGNORED, FAILED, LOST = "ok", "changed", "skipped", "ignored", "failed", "lost"


@dataclass(frozen=True)
class Job:
    """Started with `async` and `poll: 0`."""

    id: str
    host: str
    folder: str
    seconds: int
    become: bool
    become_user: str
    may_fail: bool


@dataclass(frozen=True)
class Event:
    """The end of one task on one host."""

    name: str
    outcome: str
    stage: str = ""
    action: str = ""
    file: str = ""
    origin: str = ""
    """Given only where the name does not tell the task."""
    hidden: bool = False
    once: bool = False
    delegate: str = ""
    registers: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """The names that it has set or loaded."""
    notified: tuple[str, ...] = ()
    jobs: tuple[Job, ...] = ()
    awaited: tuple[str, ...] = ()
    """The jobs whose end it saw."""
    said: str = ""
    """What Ansible prints of it by default: a failure's cause, or a message."""

    @property
    def is_record(self) -> bool:
        return self.action == "host_journal" and self.outcome == OK


class Log:
    """Each host's events since its journal was last written, after those of its jobs that still run."""

    def __init__(self) -> None:
        self._events: dict[str, list[Event]] = {}

    def of(self, host: str) -> list[Event]:
        return self._events.get(host, [])

    def add(self, host: str, event: Event, *, together: Collection[str]) -> None:
        """With no host, or with run_once, it counts for all those that take the task ``together``."""
        for name in together if event.once or not host else [host]:
            own = self._events.setdefault(name, [])
            if event.is_record:
                own[:] = [replace(starter, stage="", jobs=(job,)) for starter, job in unawaited(own)]
            elif name == host or event.outcome != LOST:
                # A handler belongs to the stage that has notified it.
                stage = event.stage or (own[-1].stage if own else "")
                own.append(replace(event, stage=stage, jobs=event.jobs if name == host else ()))


def entry_index(entries: Sequence[TaskEntry], name: str, origin: str, start: int = 0) -> int | None:
    """The first task from ``start`` on that has this origin or, with none, this name."""
    for index in range(start, len(entries)):
        entry = entries[index]
        if not entry["nested"] and (entry["origin"] == origin if origin else entry["name"] == name):
            return index
    return None


def unawaited(events: Sequence[Event]) -> list[tuple[Event, Job]]:
    """The jobs that no task has seen end, oldest first."""
    seen: set[str] = set()
    found: list[tuple[Event, Job]] = []
    for event in reversed(events):
        waited_for_host = event.action == "wait_for_connection" or (
            event.action == "wait_for" and event.delegate
        )
        if waited_for_host and event.outcome != SKIPPED:
            break  # The jobs before it took the host away, and may have ended with it.
        found += [(event, job) for job in reversed(event.jobs) if job.id not in seen]
        seen.update(event.awaited)
    return found[::-1]
