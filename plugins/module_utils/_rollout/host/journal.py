"""The journal that each host keeps of a workflow."""

from __future__ import annotations

import json
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from ..._base.errors import UpstepError, too_new
from .migrations import JOURNAL_VERSION, migrated

_STATES = ("running", "failed", "paused", "done")


class DamagedJournalError(UpstepError):
    """The file is no journal."""


@dataclass
class Unit:
    """A systemd unit that the plan stops or starts."""

    was_running: bool
    was_enabled: bool = False
    stopped: bool = False
    """A step that has begun stops it."""
    stays_down: bool = False
    """The plan disabled or removed it, or stopped it after the restart."""
    started: bool = False
    activation: str = ""
    """systemd's mark of its last start, which shows a stop and a start within one step."""
    outages: list[list[Any]] = field(default_factory=list)
    """From and to; to is None while it is down."""

    @property
    def is_down(self) -> bool:
        return bool(self.outages) and self.outages[-1][1] is None


@dataclass(frozen=True)
class Attempt:
    """What a stage got done before it ended early. Tasks go by their ids."""

    stage: str
    ended: dict[str, str] = field(default_factory=dict)
    """Each task's outcome."""
    failed: str = ""
    undone: bool = False
    """A `rescue` or an `always` changed the host after the failure."""
    included_changed: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    """The first answers."""
    pinned: dict[str, Any] = field(default_factory=dict)
    """The results of the changes that included roles and files made."""
    notified: list[str] = field(default_factory=list)
    """The handlers that are still owed."""
    unkept: list[str] = field(default_factory=list)
    """The included tasks that will be asked again, though a change came after them."""


@dataclass(frozen=True)
class Skip:
    """A task that was left out or, with no task, a whole stage."""

    stage: str
    task: str
    name: str
    reason: str


@dataclass
class Journal:
    workflow: str
    id: str
    digest: str
    role: str
    tags: list[str]
    version: int = JOURNAL_VERSION
    state: str = "running"
    updated: float = 0
    steps: list[dict[str, Any]] = field(default_factory=list)
    """The finished stages, each with id, started and ended."""
    current: str | None = None
    """The stage that has begun, or is about to."""
    failure: dict[str, Any] | None = None
    running: list[str] | None = None
    """The units that were active before the first step; None until the host has been probed."""
    units: dict[str, Unit] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """What the plan says to keep of its steps, for the playbooks that have no plan."""
    before: dict[str, list[str]] | None = None
    """The containers that ran, and the cluster that it was in, as far as the host could tell."""
    down: dict[str, list[str]] = field(default_factory=dict)
    """The containers, cluster resources and clusters that the plan has taken down, by kind."""
    changes: dict[str, dict[str, str]] = field(default_factory=dict)
    """What each driver has changed and not yet put back: its own keys, with words for the operator."""
    finished: dict[str, str] = field(default_factory=dict)
    """The digest of the plan under each id that the host has finished."""
    host: str = ""
    """The inventory's name for it."""
    run: str = ""
    """The token of the run that last took it, with which that run's commands are marked."""
    attempt: Attempt | None = None
    skipped: list[Skip] = field(default_factory=list)
    snapshot: str | None = None
    """The mark in the host's first snapshot. None until that is taken; empty if its time is past."""
    stopped_by_hook: list[str] = field(default_factory=list)
    """What the operator's tasks before the host stopped, for those after it to start."""

    @classmethod
    def parse(cls, text: str, *, path: str) -> Journal:
        try:
            data = json.loads(text)
            if data["version"] > JOURNAL_VERSION:
                raise too_new(path, data["version"])
            data = migrated(data)
            parts = {
                "units": {name: Unit(**unit) for name, unit in data["units"].items()},
                "attempt": data["attempt"] and Attempt(**data["attempt"]),
                "skipped": [Skip(**skip) for skip in data["skipped"]],
            }
            journal = cls(**{**data, **parts})
            if data.keys() == asdict(journal).keys() and journal._is_sound():
                return journal
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise DamagedJournalError(
            f"{path} is damaged, so what has run here is unknown.",
            fix="Restore it, or check the host and set upstep_start_over=true to run every step again.",
        )

    def _is_sound(self) -> bool:
        return (
            self.state in _STATES
            and all(isinstance(text, str) for text in (self.id, self.digest, self.host, self.run, *self.done))
            and all(
                isinstance(mapping, dict)
                for mapping in (
                    self.variables,
                    self.facts,
                    self.finished,
                    self.notes,
                    self.down,
                    self.changes,
                )
            )
            and isinstance(self.snapshot, (str, type(None)))
            and all(
                isinstance(step[key], (int, float)) for step in self.steps for key in ("started", "ended")
            )
        )

    def text(self) -> str:
        return json.dumps(asdict(self), indent=1)

    def note_change(self, driver: str, key: str, words: str) -> None:
        self.changes.setdefault(driver, {})[key] = words

    def forget_change(self, driver: str, key: str) -> None:
        del self.changes[driver][key]
        self.changes = {name: changes for name, changes in self.changes.items() if changes}

    @property
    def left_changed(self) -> list[str]:
        return list(dict.fromkeys(words for changes in self.changes.values() for words in changes.values()))

    @property
    def done(self) -> list[str]:
        return [step["id"] for step in self.steps]

    @property
    def is_half_done(self) -> bool:
        return self.state != "done" and bool(self.steps or self.current or self.failure)

    @property
    def left_stopped(self) -> list[str]:
        return sorted(name for name, unit in self.units.items() if unit.is_down and not unit.stays_down)

    @property
    def may_be_stopped(self) -> list[str]:
        unseen = (
            name
            for name, unit in self.units.items()
            if unit.stopped and unit.was_running and not unit.outages
        )
        return sorted({*self.left_stopped, *unseen})

    @property
    def stopped_in(self) -> str | None:
        return str(self.failure["step"]) if self.failure else self.current

    @property
    def resumption(self) -> str:
        if self.stopped_in:
            how = "failed" if self.failure else "interrupted"
            return f"{how} in '{self.stopped_in}', which runs again."
        return f"resumes after '{self.done[-1]}'."

    def downtime(self) -> float:
        """Seconds in which some unit that should run did not."""
        now = time.time() if self.state != "done" else self.updated
        spans = [
            (start, end or now)
            for unit in self.units.values()
            if not unit.stays_down
            for start, end in unit.outages
        ]
        total, reached = 0.0, 0.0
        for start, end in sorted(spans):
            total += max(0.0, end - max(start, reached))
            reached = max(reached, end)
        return round(total, 1)
