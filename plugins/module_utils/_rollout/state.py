"""What the processes of one ansible-playbook share: files in a private temporary folder.

Nothing here outlives the run. What must outlive it is in the hosts' journals.
"""

from __future__ import annotations

import os
import pickle
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from .._model.manifest import Manifest, RoleEntry
from .._model.workflows import CONVERGE, FINALIZE, WORKFLOWS, Workflow
from .host.journal import Journal
from .options import Options
from .tags import Selection
from .variables import Agreed

if TYPE_CHECKING:
    from .._model.drivers import Driver
    from .host.prefetch import Download

LOCKSTEP, BATCHED, SINGLY, ROLLING = "lockstep", "batched", "singly", "rolling"
READY, FINISH = "ready", "finish"
FINISHED = ("done", "already-done")


@dataclass
class Settings:
    """What holds for the whole run."""

    workflow: str
    id: str
    hosts: dict[str, str]
    """The hosts of this run, in order, with their roles."""
    holder: dict[str, Any]
    started: float
    command: list[str]
    report: str
    check_mode: bool
    take_over: bool
    stop_file: str
    deadline: float | None
    selection: Selection
    phases: list[str]
    limit: list[str]
    """The hosts that the tasks see as ansible_limit."""
    agreed: Agreed = field(default_factory=dict)
    digest: str = ""
    folder: str = ""
    """Holds the step files and run.json."""
    config_dir: str = ""
    max_failures: int = 0
    start_over: bool = False
    accept_changed_plan: bool = False
    id_is_named: bool = False
    only_prefetch: bool = False
    validating: bool = False
    limited: bool = False
    """Whether the command has --limit."""
    provided: list[str] = field(default_factory=list)
    members: dict[str, list[str]] = field(default_factory=dict)
    """Each role's hosts in the whole inventory, whatever --limit says."""
    bootstrap: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    """In the whole inventory."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """The excluded hosts that the run would otherwise have had, with their roles."""
    groups: dict[str, list[str]] = field(default_factory=dict)
    """What is added to the inventory."""
    warnings: list[str] = field(default_factory=list)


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
    file: str = ""
    role: str = ""
    """With a role, the file is one of that role's tasks."""

    @property
    def only_asks(self) -> bool:
        return bool(self.role) and self.file == READY

    @property
    def converges_from_folder(self) -> bool:
        return self.phase == CONVERGE and self.id != CONVERGE


@dataclass
class Host:
    """One host, as far as this run has got with it."""

    name: str
    role: str
    state: str = "untouched"
    options: Options = field(default_factory=Options)
    journal: Journal = field(default_factory=lambda: Journal("", "", "", "", []))
    surveyed: bool = False
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stored: str | None = None
    """The journal as pre-flight read it."""
    digest: str = ""
    finished_under: str = ""
    """How the plan that it has finished under this id compares with this run's."""
    locked: bool = False
    stages: list[Stage] = field(default_factory=list)
    pending: list[Stage] = field(default_factory=list)
    """Those that this run has yet to take it through."""
    carried: list[str] = field(default_factory=list)
    batch: int | None = None
    stop: str = ""
    """A request to stop that was found on it."""
    resumed: bool = False
    """An earlier run took it past its drivers' questions."""
    held: str = ""
    """Why a driver would not let it go."""
    drivers: list[Driver] = field(default_factory=list)
    memory: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each driver keeps from one task to the next."""
    downloads: list[Download] = field(default_factory=list)
    prefetchers: list[str] = field(default_factory=list)
    """The drivers' roles that have downloads of their own."""

    def drop_driver(self, name: str) -> None:
        roles = [driver.role for driver in self.drivers if driver.name == name]
        self.drivers = [driver for driver in self.drivers if driver.role not in roles]
        self.stages = [stage for stage in self.stages if stage.role not in roles]
        kept = [stage for stage in self.pending if stage.role not in roles]
        self.pending = kept or [replace(stage, id=FINISH, file="", role="") for stage in self.pending[-1:]]

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def step(self) -> str:
        return self.pending[0].id if self.pending else self.state

    def fail(self, cause: Mapping[str, Any]) -> None:
        journal = self.journal
        journal.failure = {"step": journal.current or self.step, **cause}
        journal.state, journal.current, self.state, self.pending = "failed", None, "failed", []
        journal.finished.pop(journal.id, None)


def write_atomically(path: Path, content: bytes) -> None:
    descriptor, staged = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
        Path(staged).replace(path)
    finally:
        Path(staged).unlink(missing_ok=True)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, name: str, default: Any = None) -> Any:
        path = self.folder / f"{name}.pickle"
        return pickle.loads(path.read_bytes()) if path.exists() else default

    def store(self, name: str, value: Any) -> None:
        write_atomically(self.folder / f"{name}.pickle", pickle.dumps(value))

    @cached_property
    def settings(self) -> Settings:
        return cast(Settings, self.load("settings"))

    @cached_property
    def manifest(self) -> Manifest:
        return cast(Manifest, self.load("manifest"))

    @property
    def workflow(self) -> Workflow:
        return WORKFLOWS.get(self.settings.workflow, FINALIZE)

    @property
    def under_way(self) -> list[str]:
        """In the order in which they started."""
        return cast(list[str], self.load("under-way", ([], False))[0])

    @property
    def is_sliding(self) -> bool:
        return bool(self.load("under-way", ([], False))[1])

    def role(self, name: str) -> RoleEntry:
        return next(role for role in self.manifest["roles"] if role["name"] == name)

    def host(self, name: str) -> Host:
        return cast(Host, self.load(f"host-{name.encode().hex()}") or Host(name, self.settings.hosts[name]))

    def hosts(self) -> list[Host]:
        return [self.host(name) for name in self.settings.hosts]

    def save(self, host: Host) -> None:
        self.store(f"host-{host.name.encode().hex()}", host)
