"""What the processes of one ansible-playbook share. What must outlive them is in the hosts' journals."""

from __future__ import annotations

import errno
import pickle
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from .._base.digest import digest_of
from .._base.files import write_atomically
from .._model.manifest import Manifest, RoleEntry
from .._model.minor_update import Outline
from .._model.snapshot import Changes
from .._model.workflows import RUNS, Workflow
from .events import Log
from .host.model import Host
from .schedule.groups import Group
from .tags import Selection
from .variables import Agreed

_BALLAST = 4 * 2**20


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What is asked of a run. The plan knows this much too."""

    workflow: str
    id: str
    folder: str
    """Holds the turns' files, the step files and run.json."""
    check_mode: bool
    selection: Selection
    phases: list[str]
    provided: list[str]
    members: dict[str, list[str]]
    """Each role's hosts in the whole inventory, whatever --limit says."""
    bootstrap: list[str]
    excluded: list[str]
    """In the whole inventory."""
    given: dict[str, list[str]] | None = None
    """Each host's stages, in a run that has no plan."""


@dataclass(frozen=True, kw_only=True)
class Settings(Terms):
    """What holds for the whole run."""

    hosts: dict[str, str]
    """The hosts of this run, in order, with their roles."""
    holder: dict[str, Any]
    started: float
    command: list[str]
    report: str
    record: str
    """The folder in which this run's own report, page and log stay."""
    limit: list[str]
    """The hosts that the tasks see as ansible_limit."""
    agreed: Agreed
    take_over: bool
    stop_file: str
    stop_after: str
    deadline: float | None
    max_failures: int
    start_over: bool
    accept_changed_plan: bool
    id_is_named: bool
    limited: bool
    """Whether the command has --limit."""
    passed_over: dict[str, str]
    """The excluded hosts that the run would otherwise have had, with their roles."""
    left_out: list[str]
    """The other hosts of its roles that the run does not have."""
    owed: list[str]
    """Those of them that are dead."""
    groups: dict[str, list[str]]
    """What is added to the inventory."""
    warnings: list[str]
    peers: list[str] = field(default_factory=list)
    """The hosts outside the run whose facts a task may read."""
    needs_peers: str = ""
    """The task that is sure to."""
    part: str = ""
    """Of a minor update."""
    only_prefetch: bool = False
    validating: bool = False


@dataclass(frozen=True)
class Approval:
    """Pre-flight's verdict on the run as a whole. Each host has its own problems."""

    problems: list[str]
    schedule: tuple[Group, ...]
    notes: list[str]


class Prospect:
    """A run that has not begun, and may never: enough to tell its stages and what would refuse it."""

    def __init__(self, terms: Terms, manifest: Manifest) -> None:
        self._plan = (terms, manifest)

    @property
    def settings(self) -> Terms:
        return self._plan[0]

    @property
    def manifest(self) -> Manifest:
        return self._plan[1]

    @property
    def workflow(self) -> Workflow:
        return RUNS[self.settings.workflow]

    @property
    def journal_name(self) -> str:
        return self.settings.selection.journal_name(self.workflow.recorded_as)

    @property
    def snapshot_name(self) -> str:
        return "snapshot" + self.journal_name.removeprefix("journal").removesuffix(".json")

    def role(self, name: str) -> RoleEntry:
        return next(role for role in self.manifest["roles"] if role["name"] == name)

    def short_names(self, role: str, service: str, find: Callable[[], list[str]]) -> list[str]:
        return find()


class Run(Prospect):
    """Ansible forks a process for each task, which writes what it learns to the run's private folder.

    The plain attributes go the other way: the main process sets them, and each fork inherits them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.task_file = ""
        self.admitted: Collection[str] = ()
        """The hosts that may run the task file now."""
        self.log = Log()
        self.is_interrupted = False

    def begin(self, settings: Settings, manifest: Manifest) -> None:
        self._store("plan", (settings, manifest))
        (self.folder / "ballast").write_bytes(bytes(_BALLAST))

    @cached_property
    def _plan(self) -> tuple[Settings, Manifest]:  # type: ignore[override]
        return cast(tuple[Settings, Manifest], self._load("plan"))

    @property
    def settings(self) -> Settings:
        return self._plan[0]

    @property
    def approval(self) -> Approval | None:
        return cast("Approval | None", self._load("approval"))

    @property
    def outline(self) -> Outline | None:
        """Set if this run only checks the nodes for a minor update, whose parts are the runs within it."""
        return cast("Outline | None", self._load("outline"))

    def head(self, outline: Outline) -> None:
        self._store("outline", outline)

    def part(self, name: str) -> Run:
        (self.folder / name).mkdir(exist_ok=True)
        return Run(self.folder / name)

    def approve(self, approval: Approval) -> None:
        self._store("approval", approval)

    def hand_over(self, task_file: str | Path, hosts: Collection[str]) -> None:
        self.task_file, self.admitted = str(task_file), frozenset(hosts)

    def set_under_way(self, hosts: Sequence[str], *, sliding: bool) -> None:
        """Stored too, since a driver that waits must see it change."""
        self.admitted = frozenset(hosts)
        self._store("under-way", (list(hosts), sliding))

    @property
    def under_way(self) -> list[str]:
        """In the order in which they started."""
        return cast(list[str], (self._load("under-way") or ([], False))[0])

    @property
    def is_sliding(self) -> bool:
        return bool((self._load("under-way") or ([], False))[1])

    def host(self, name: str) -> Host:
        return cast(Host, self._load(f"host-{name.encode().hex()}") or Host(name, self.settings.hosts[name]))

    def hosts(self) -> list[Host]:
        return [self.host(name) for name in self.settings.hosts]

    def save(self, host: Host) -> None:
        self._store(f"host-{host.name.encode().hex()}", host)

    def note_sound(self, member: str) -> None:
        """A host outside the run, which no other run has left half-way."""
        self._store(f"sound-{member.encode().hex()}", True)

    def is_sound(self, member: str) -> bool:
        return bool(self._load(f"sound-{member.encode().hex()}"))

    def changes(self, host: str) -> Changes | None:
        return cast("Changes | None", self._load(f"changes-{host.encode().hex()}"))

    def save_changes(self, host: str, changes: Changes | None) -> None:
        self._store(f"changes-{host.encode().hex()}", changes)

    def short_names(self, role: str, service: str, find: Callable[[], list[str]]) -> list[str]:
        """The role's first host works them out for the rest."""
        name = f"short-names-{digest_of([role, service])}"
        if (names := self._load(name)) is None:
            self._store(name, names := find())
        return list(names)

    def write(self, name: str, content: bytes) -> Path:
        path = self.folder / name
        try:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT) or not self.make_room():
                raise
            return self.write(name, content)
        return path

    def make_room(self) -> bool:
        """Space is set aside, so that a run that has filled the folder can still end in order."""
        had = (self.folder / "ballast").exists()
        (self.folder / "ballast").unlink(missing_ok=True)
        return had

    def _load(self, name: str) -> Any:
        path = self.folder / f"{name}.pickle"
        return pickle.loads(path.read_bytes()) if path.exists() else None

    def _store(self, name: str, value: Any) -> None:
        self.write(f"{name}.pickle", pickle.dumps(value))
