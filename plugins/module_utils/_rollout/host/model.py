"""A host as far as this run has got with it, and its stages."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..._model.drivers import Driver
from ..._model.snapshot import Change, Image
from ..._model.stages import FINISH, FINISHED, READY
from ..._model.workflows import CONVERGE
from ..look.fleet import Past
from ..options import Options
from .attempt import Amendment
from .journal import Journal


@dataclass(frozen=True)
class Round:
    """Stages that a host takes at one go. Every host is through a round before any begins the next."""

    name: str
    style: str
    position: int


@dataclass(frozen=True)
class Stage:
    id: str
    phase: str
    round: Round
    place: str = FINISH
    """Its entry in the turn's file. Each of a host's drivers has a stage at the same place."""
    kind: str = "own"
    file: str = ""
    """A step's or a hook's."""
    role: str = ""
    """A driver's."""

    @property
    def only_asks(self) -> bool:
        return self.place == READY

    @property
    def converges_from_folder(self) -> bool:
        return self.phase == CONVERGE and self.kind == "step"

    @property
    def is_the_sites(self) -> bool:
        """Its tasks are the templates' or the operator's."""
        return self.kind in ("step", "hook")


@dataclass(frozen=True)
class Download:
    kind: str
    name: str
    how: Mapping[str, Any]
    certain: bool
    """The run itself would fail without it."""


@dataclass(frozen=True)
class PutBack:
    """What an undo promises a host. The gate holds it to that."""

    packages: list[Change]
    """From the version before the update to the present one."""
    manager: str
    transaction: int
    images: list[Image]
    """Each with the names that it is to have again."""
    containers: dict[str, str]
    """The image that each is to run."""
    lacks_last: bool
    """The update was killed before its last snapshot."""


@dataclass
class Sight:
    """What this run has seen of a host. Its changes are large, and the run keeps them apart."""

    past: Past | None = None
    reboot_reasons: list[str] | None = None
    boot: str = ""
    outdated: list[str] = field(default_factory=list)
    """The packages that have changed since that boot, and want another."""
    began: float = 0
    """The start of its turn, until its history has the end."""
    is_fresh: bool = False
    """No stage has begun since its last snapshot."""


@dataclass
class Host:
    name: str
    role: str
    state: str = "untouched"
    options: Options = field(default_factory=Options)
    journal: Journal = field(default_factory=lambda: Journal("", "", "", "", []))
    surveyed: bool = False
    machine: str = ""
    """Equal for two names of one machine."""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stored: str | None = None
    """The journal as pre-flight read it."""
    digest: str = ""
    finished_under: str = ""
    """How the plan that it has finished under this id compares with this run's."""
    dead_token: str = ""
    """Of the run whose lock this one may take."""
    locked: bool = False
    stages: list[Stage] = field(default_factory=list)
    pending: list[Stage] = field(default_factory=list)
    """Those that this run has yet to take it through."""
    amendments: dict[str, Amendment] = field(default_factory=dict)
    """By stage."""
    attempt_is_noted: bool = False
    carried: list[str] = field(default_factory=list)
    batch: int | None = None
    stop: str = ""
    """A request to stop that was found on it."""
    resumed: bool = False
    """An earlier run took it past its drivers' questions."""
    held: str = ""
    """Why a driver would not let it go."""
    waited: float = 0
    """Seconds in which a cluster said no."""
    drivers: list[Driver] = field(default_factory=list)
    memory: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each driver keeps from one task to the next."""
    downloads: list[Download] = field(default_factory=list)
    prefetchers: list[str] = field(default_factory=list)
    """The drivers' roles that have downloads of their own."""
    sight: Sight = field(default_factory=Sight)
    foreword: list[str] = field(default_factory=list)
    """What the operator is told before any host changes."""
    put_back: PutBack | None = None
    has_no_part: bool = False
    """The update that this run undoes has not reached it."""

    def drop_driver(self, name: str) -> None:
        roles = [driver.role for driver in self.drivers if driver.name == name]
        self.drivers = [driver for driver in self.drivers if driver.role not in roles]
        self.stages = [stage for stage in self.stages if stage.role not in roles]
        kept = [stage for stage in self.pending if stage.role not in roles]
        self.pending = kept or [
            replace(stage, id=FINISH, place=FINISH, kind="own", role="") for stage in self.pending[-1:]
        ]

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def converges_from_folder(self) -> bool:
        return any(stage.converges_from_folder for stage in self.stages)

    @property
    def step(self) -> str:
        return self.pending[0].id if self.pending else self.state

    def stage(self, name: str | None) -> Stage | None:
        return next((stage for stage in self.stages if stage.id == name), None)

    def fail(self, cause: Mapping[str, Any]) -> None:
        journal = self.journal
        journal.failure = {"step": journal.current or self.step, **cause}
        journal.failure |= {"started": journal.updated or time.time(), "ended": time.time()}
        journal.state, journal.current, self.state, self.pending = "failed", None, "failed", []
        journal.finished.pop(journal.id, None)
