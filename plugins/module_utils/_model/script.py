"""What a config-download folder's own playbooks run around the task lists, as one role meets them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._base.errors import Origin

OVERCLOUD, UNDERCLOUD = "overcloud", "undercloud"


@dataclass(frozen=True)
class Include:
    """What a block stands for, if its tasks were read in from another file."""

    file: str
    dynamic: bool = False
    """It decides its condition, loop and tags once, so it must be rendered as an include again."""
    per_step: bool = False
    """The playbook names a file with only one step's tasks of this list."""


@dataclass(frozen=True)
class Slot:
    """The place at which a playbook runs one step of one of the role's lists."""

    key: str
    number: int | None
    release: str
    origin: Origin
    variables: Mapping[str, Any] = field(default_factory=dict)
    when: tuple[Any, ...] = ()
    """The conditions around it that only the run can decide."""


@dataclass(frozen=True)
class Stage:
    """A play, or a part of one, with the files that it includes read into it."""

    name: str
    tasks: tuple[Any, ...]
    origin: Origin
    variables: Mapping[str, Any] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    """The play's."""


@dataclass(frozen=True)
class Script:
    parts: tuple[Slot | Stage, ...] = ()
    setup: Mapping[str, Stage] = field(default_factory=dict)
    """The plays that only set variables, for the OVERCLOUD's hosts and for the UNDERCLOUD."""
    elsewhere: tuple[Stage, ...] = ()
    """The undercloud's plays in a playbook that is run for the overcloud."""
