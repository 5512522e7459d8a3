"""What the workers of one ansible-playbook share: files in its private temporary folder.

Nothing here outlives the process. What must outlive it is in the hosts' journals.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ansible import constants

from ...module_utils._plan.workflows import WORKFLOWS, Workflow
from ...module_utils._render.manifest_format import Manifest, RoleEntry
from .journal import Journal


@dataclass
class Settings:
    """What holds for the whole run."""

    workflow: str
    id: str
    digest: str
    folder: str
    """Holds the step files and run.json."""
    holder: dict[str, Any]
    started: float
    command: list[str]
    report: str
    check_mode: bool
    phases: list[str]
    max_failures: int
    take_over: bool
    start_over: bool
    accept_changed_plan: bool
    provided: list[str]
    members: dict[str, list[str]]
    """Each role's hosts in the whole inventory, whatever --limit says."""
    hosts: dict[str, str]
    """The hosts of this run, in order, with their roles."""
    id_is_named: bool
    limited: bool
    """Whether the command has --limit."""
    config_dir: str
    excluded: list[str]
    """In the whole inventory."""
    passed_over: dict[str, str]
    """The excluded hosts that the run would otherwise have had, with their roles."""
    limit: list[str]
    """The hosts that the tasks see as ansible_limit."""
    warnings: list[str] = field(default_factory=list)


@dataclass
class Host:
    """One host, as far as this run has got with it."""

    name: str
    role: str
    state: str = "untouched"
    surveyed: bool = False
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    state_dir: str = ""
    stored: str = ""
    """The journal as pre-flight read it."""
    journal: Journal | None = None
    locked: bool = False
    strategy: str = "rolling"
    batch_size: str = "1"
    canary: str = "1"
    batch: int | None = None
    way: list[str] = field(default_factory=list)
    """The ids of all its stages."""
    pending: dict[str, list[str]] = field(default_factory=dict)
    """The stages that this run has yet to take it through, by wave."""
    files: dict[str, str] = field(default_factory=dict)
    """The task file of each stage and hook."""
    health: dict[str, Any] = field(default_factory=dict)
    carried: list[str] = field(default_factory=list)
    failed_its_batch: bool = False
    digest: str = ""
    finished_under: str = ""
    """How the plan that it has finished under this id compares with this run's."""

    @property
    def surveyed_journal(self) -> Journal:
        if self.journal is None:
            raise AssertionError("pre-flight gives each host that it lets pass a journal")
        return self.journal

    def fail(self, stage: str, cause: Mapping[str, Any]) -> None:
        journal = self.surveyed_journal
        journal.failure = {"step": journal.current or stage, **cause}
        journal.state, journal.current, self.state, self.pending = "failed", None, "failed", {}
        journal.finished.pop(journal.id, None)


def write_atomically(path: Path, text: str) -> None:
    descriptor, staged = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(text)
        Path(staged).replace(path)
    finally:
        Path(staged).unlink(missing_ok=True)


def _pointer() -> Path:
    return Path(constants.DEFAULT_LOCAL_TMP, "upstep")


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def begin(cls) -> Run:
        # Ansible caches an included file by its path, so each run in a playbook gets a folder of its own.
        folder = tempfile.mkdtemp(prefix="upstep-", dir=constants.DEFAULT_LOCAL_TMP)
        write_atomically(_pointer(), folder)
        return cls(Path(folder))

    @classmethod
    def current(cls) -> Run:
        return cls(Path(_pointer().read_text(encoding="utf-8")))

    @staticmethod
    def has_begun() -> bool:
        return _pointer().exists()

    def load(self, name: str, default: Any = None) -> Any:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else default

    def store(self, name: str, value: Any) -> None:
        write_atomically(self.folder / f"{name}.json", json.dumps(value))

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.load("settings"))

    @cached_property
    def manifest(self) -> Manifest:
        stored: Manifest = self.load("manifest")
        return stored

    @property
    def workflow(self) -> Workflow:
        return WORKFLOWS[self.settings.workflow]

    def role(self, name: str) -> RoleEntry:
        return next(role for role in self.manifest["roles"] if role["name"] == name)

    def host_file(self, name: str, kind: str = "host") -> str:
        return f"{kind}-{name.encode().hex()}"

    def host(self, name: str) -> Host:
        stored = self.load(self.host_file(name))
        if stored is None:
            return Host(name, self.settings.hosts[name])
        return Host(**{**stored, "journal": stored["journal"] and Journal.from_data(stored["journal"])})

    def hosts(self) -> list[Host]:
        return [self.host(name) for name in self.settings.hosts]

    def save(self, host: Host) -> None:
        self.store(self.host_file(host.name), asdict(host))

    @property
    def halted(self) -> str:
        """Why no further batch may start."""
        return str(self.load("halted", ""))

    def halt(self, reason: str) -> None:
        if not self.halted:
            self.store("halted", reason)
