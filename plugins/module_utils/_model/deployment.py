"""What a source knows of the site as a whole, beside its roles' tasks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._base.errors import Origin


@dataclass(frozen=True)
class FolderWork:
    """Work of a workflow that TripleO does, and that only a config-download folder has resolved."""

    service: str
    origin: Origin
    tags: tuple[str, ...] = ()
    """Those of a task that does it, with its blocks'."""


@dataclass(frozen=True)
class Deployment:
    environments: tuple[str, ...] = ()
    """Every environment file that was read, in order."""
    ignored_options: tuple[str, ...] = ()
    """The deploy command's options that change no task, without their values."""
    excluded_hosts: tuple[str, ...] = ()
    """DeploymentServerBlacklist."""
    roles: tuple[str, ...] = ()
    """Every role of the site, read or not."""
    images: Mapping[str, Any] = field(default_factory=dict)
    """What the site's environments say of container images, by parameter."""
    folder_work: Mapping[str, tuple[FolderWork, ...]] = field(default_factory=dict)
    """By workflow; empty once a folder supplies it."""
    config_dir: str = ""
    folder_digest: str = ""
    """Of the data that the folder gives Puppet and the containers."""
    folder_variables: frozenset[str] = frozenset()
    """The names that its files of variables define."""
    secret_variables: frozenset[str] = frozenset()
    """Those of them that hold a password or a key."""
    secret_files: frozenset[str] = frozenset()
    """The names of its roles' data files that hold one."""
    folder_files: frozenset[str] = frozenset()
    """The roles and task files that it brings along."""
    folder_images: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By role: the images that its converge starts."""
