"""A driver is a role that knows one kind of cluster. The engine knows only the names of its task files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .._base.errors import Origin, UpstepError
from .._base.lists import listed
from .._model.manifest import RoleEntry
from .controller import Controller
from .variables import Variables

OWN_ROLES = Path(__file__).parents[3] / "roles"
ENTRY_POINTS = (
    "preflight",
    "prefetch",
    "ready",
    "leave",
    "prepare",
    "converged",
    "restore",
    "verify",
    "rejoin",
)
_SUFFIX = "_driver"


@dataclass(frozen=True)
class Driver:
    name: str
    role: str
    folder: Path

    def has(self, entry_point: str) -> bool:
        return any(
            (self.folder / "tasks" / f"{entry_point}.{ending}").is_file() for ending in ("yml", "yaml")
        )

    def guards(self, service: str) -> bool:
        """A site's driver that verifies is taken to guard all, unless it says what."""
        return service in self.facts.get("guards", [service] * self.has("verify"))

    @property
    def facts(self) -> dict[str, Any]:
        """Its driver.yml: the `switch` that calls for it, its `variables`, and what it `guards`."""
        return _facts(self.folder / "driver.yml")


@cache
def _facts(path: Path) -> dict[str, Any]:
    try:
        facts = dict(yaml.safe_load(path.read_bytes()) or {}) if path.is_file() else {}
    except (yaml.YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UpstepError(
            "It is not a YAML map.",
            origin=Origin(str(path), mark.line + 1 if mark else 1),
            fix="Mend or remove it.",
        ) from None
    return facts | {key: listed(facts[key]) for key in ("variables", "guards") if key in facts}


@cache
def own_drivers() -> dict[str, Driver]:
    folders = sorted(OWN_ROLES.glob(f"*{_SUFFIX}"))
    drivers = (
        Driver(path.name.removesuffix(_SUFFIX), f"upstep.openstack.{path.name}", path) for path in folders
    )
    return {driver.name: driver for driver in drivers}


def drivers_for(
    role: RoleEntry, variables: Variables, controller: Controller, *, rolls: bool
) -> Iterator[Driver]:
    own, called_for = own_drivers(), role["drivers"] if rolls else []
    switched_on = [name for name, driver in own.items() if variables.flag(driver.facts.get("switch", ""))]
    given = variables.get("upstep_drivers", role=role["name"]) is not None
    chosen = variables.items("upstep_drivers", role=role["name"]) if given else called_for
    for name in dict.fromkeys([*chosen, *switched_on]):
        if name in own and not rolls and "switch" not in own[name].facts:
            continue  # In lockstep the tasks stop whole clusters on purpose.
        if name in own:
            yield own[name]
        elif name != "none":
            folder = controller.role_folder(name)
            if folder is None or not any(map(Driver(name, name, folder).has, ENTRY_POINTS)):
                raise UpstepError(
                    f"upstep_drivers has '{name}', which is no role with a task file such as leave.yml.",
                    fix=f"Name a role on Ansible's roles path, or one of: {', '.join(own)}, none.",
                )
            yield Driver(name, name, folder)
