"""What to read: the options that the command, the modules and the playbooks share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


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

    @property
    def has_templates(self) -> bool:
        return bool(self.templates or self.services or self.roles_file)
