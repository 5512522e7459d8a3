"""What to read: the options that the command, the modules and the playbooks share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._hot.session import Session
from .._model.settings import OF_SOURCE


@dataclass
class Readings:
    """What several readings of one source share, so that they cost and report as one."""

    session: Session | None = None
    last_checks: list[Callable[[], None]] = field(default_factory=list)

    def finish(self) -> None:
        for check in self.last_checks:
            check()


@dataclass(frozen=True)
class Source:
    templates: tuple[str, ...] = ()
    """Template trees; each lies over the ones before it."""
    services: tuple[str, ...] = ()
    """Templates given by name. With none, the roles of the roles file are read."""
    environments: tuple[str, ...] = ()
    roles_file: str | None = None
    networks_file: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """These beat every other value, in nested templates too. Strings, or already typed."""
    map_paths: Mapping[str, str] = field(default_factory=dict)
    roles: tuple[str, ...] = ()
    """Read only these roles."""
    config_dir: str | None = None
    """A config-download folder: alone it is the source, and beside templates it completes them."""
    plan_environment_file: str | None = None
    environment_directories: tuple[str, ...] = ()
    answers_file: str | None = None
    ignored_options: tuple[str, ...] = ()
    """The names of the deploy command's options that change no task."""
    lifecycle: str | None = None
    """The environment that a workflow's prepare command adds, if the tree has it."""
    readings: Readings | None = field(default=None, compare=False, repr=False)

    @property
    def has_templates(self) -> bool:
        return bool(self.templates or self.services or self.roles_file or self.answers_file)


def source_of(options: Mapping[str, Any], ignored_options: Sequence[str] = ()) -> Source:
    """``options`` has the settings by name, as the table has read them."""
    given: dict[str, Any] = {
        setting.name: tuple(value) if isinstance(value, list) else value
        for setting in OF_SOURCE
        if (value := options[setting.name])
    }
    return Source(**given, ignored_options=tuple(ignored_options))
