"""What the template layers hand to the plan: resolved task lists that know where they came from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .._base.errors import Origin
from .._base.secrets import Secrets
from .deployment import Deployment
from .script import Include, Script


@dataclass(frozen=True)
class Input:
    """A parameter that was read, and who set it."""

    name: str
    value: Any = field(hash=False)
    source: Literal["default", "environment", "option", "placeholder", "folder"]
    origin: Origin | None
    """The line of the default or of the environment file; None for an option."""


NoticeKind = Literal[
    "repeated-key",
    "unused-replacement",
    "unknown-function",
    "blank-endpoint",
    "placeholder",
    "unprepared-image",
    "hidden-services",
    "folder-differs",
    "folder-overridden",
    "folder-of-another-workflow",
]


@dataclass(frozen=True)
class Notice:
    """Something that Heat passes over in silence, and that lint reports."""

    kind: NoticeKind
    origin: Origin
    subject: str
    """The key, function or parameter concerned."""
    detail: str = ""


class Located(dict[Any, Any]):
    """A resolved map with its origin, and all that was read and noticed in resolving it, at any depth."""

    origin: Origin
    inputs: tuple[Input, ...] = ()
    notices: tuple[Notice, ...] = ()
    include: Include | None = None


@dataclass(frozen=True)
class SourceTask:
    """A top-level item of a flattened task list."""

    service: str
    body: Any
    """Located, as are the tasks in its blocks, unless the template holds something that is no task."""
    origin: Origin
    repeats: SourceTask | None = None
    """The earlier, equal task into which TripleO collapses this one."""


@dataclass(frozen=True)
class PackageUpdate:
    """A node template's request to update packages."""

    identifier: str
    origin: Origin
    inputs: tuple[Input, ...] = ()


@dataclass(frozen=True)
class SourceRole:
    name: str
    """The name in the roles file, or "" for templates given by name."""
    services: tuple[str, ...]
    lists: Mapping[str, tuple[SourceTask, ...]]
    """By key, such as upgrade_tasks; in service order, then template order."""
    group_vars: Mapping[str, Any] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    update_serial: int | str | None = None
    upgrade_batch_size: int | None = None
    package_update: PackageUpdate | None = None
    notices: tuple[Notice, ...] = ()
    """Those that belong to no one task, such as a task list's key written twice."""


@dataclass(frozen=True)
class Extraction:
    roles: tuple[SourceRole, ...]
    secrets: Secrets = field(default_factory=Secrets)
    skipped_tags: tuple[str, ...] = ()
    """SkipUpgradeConfigTags."""
    releases: tuple[str, ...] = ()
    """FastForwardUpgradeReleases, oldest first."""
    wrapper_vars: Mapping[str, Any] = field(default_factory=dict)
    """Variables that TripleO's own playbooks take from parameters, such as container_cli."""
    deployment: Deployment = field(default_factory=Deployment)
    scripts: Mapping[tuple[str, str], Script] = field(default_factory=dict)
    """From a config-download folder, by workflow and role. The external workflows' role is UNDERCLOUD."""
    differences: Mapping[tuple[str, str], Notice] = field(default_factory=dict)
    """Between the templates and the folder, by role and list. The external lists' role is UNDERCLOUD."""
    as_released: Callable[[], Extraction] | None = None
    """The same with only what 0.2.0 hid, for the digests in its journals. None if that is no less."""
