"""What a host runs at one instant, and what differs between two of its snapshots."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict, cast

SNAPSHOT_VERSION = 1
KINDS = ("packages", "images", "files", "units", "containers", "ports", "kernel")


@dataclass(frozen=True)
class Unit:
    """A systemd service, in systemd's words."""

    name: str
    load: str = "not-found"
    active: str = "inactive"
    sub: str = "dead"
    file_state: str = ""
    """enabled, disabled, static, masked and so on."""
    type: str = "simple"
    result: str = "success"
    has_ended: bool = False
    """Its main process has run and ended since the host booted."""
    started: str = ""
    """A mark that changes with each start."""
    age: float = 0
    restarts: int = 0
    """By itself, since it was last started by hand. systemd counts them from version 235 on."""
    transient: bool = False
    on_demand: bool = False
    """A socket, timer, path or D-Bus call starts it."""
    clustered: bool = False
    needed_by: tuple[str, ...] = ()

    @property
    def is_enabled(self) -> bool:
        return self.file_state.startswith("enabled")

    @property
    def is_up(self) -> bool:
        return self.active in ("active", "reloading")


@dataclass(frozen=True)
class Container:
    name: str
    engine: str
    image: str
    digest: str
    state: str
    exit_code: int = 0
    health: str = ""
    """healthy, failing, unhealthy or starting; empty if it has no check."""
    started: str = ""
    age: float = 0
    restarts: int = 0
    policy: str = ""
    """When the engine restarts it; empty for never."""
    unit: str = ""
    """The unit that runs it."""

    @property
    def is_up(self) -> bool:
        return self.state == "running"


@dataclass(frozen=True)
class Image:
    engine: str
    id: str
    names: tuple[str, ...]
    sources: tuple[str, ...]
    """Its names by digest, under which a registry has these very bytes."""


@dataclass(frozen=True)
class WayBack:
    """What only an undo needs of a snapshot."""

    folder: str
    """The digest of the config-download folder that the host is about to converge on."""
    manager: str
    transaction: int
    """The last in the history of that package manager; 0 if there is none."""
    images: tuple[Image, ...]
    data: Mapping[str, str]
    """The version of each schema and format of data files, by its name in words."""


@dataclass(frozen=True)
class Snapshot:
    """Packages and checksums are not here: they stay on the host, which tells only how they differ."""

    boot: str = ""
    booting: bool = False
    kernel: str = ""
    newest_kernel: str = ""
    asks_for_reboot: bool = False
    units: Mapping[str, Unit] = field(default_factory=dict)
    """By each of their names, without .service."""
    containers: Mapping[str, Container] = field(default_factory=dict)
    ports: frozenset[str] = frozenset()
    silent: frozenset[str] = frozenset()
    """The programs that are installed and gave no answer."""
    way_back: WayBack | None = None

    def unit(self, name: str) -> Unit:
        return self.units.get(name) or Unit(name)


class Change(TypedDict):
    """A side on which the thing was absent is None. A file's sides are only words, never checksums."""

    name: str
    before: str | None
    after: str | None


class Changes(TypedDict):
    packages: list[Change]
    images: list[Change]
    files: list[Change]
    units: list[Change]
    containers: list[Change]
    ports: list[Change]
    kernel: list[Change]
    unlisted_files: int
    """How many more files changed. The host's history has them all."""


def changes_of(changes: Mapping[str, Any], kind: str) -> list[Change]:
    return cast(list[Change], changes[kind])
