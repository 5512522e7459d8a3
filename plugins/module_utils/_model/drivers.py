"""A driver is a role that knows one kind of cluster. Upstep knows only its task files and its driver.yml.

docs/writing-a-driver.md has the keys that any driver.yml may have. Upstep's own drivers have these too:

services       The TripleO services that call for the driver.
switch         A setting that adds the driver to a host's.
order          The lowest leaves first, and comes back last.
lockstep       Whether it also runs in a lockstep role.
in_cluster     By a cluster's title, the unit that runs while a host is in it.
runs_units     A script that prints the units that the cluster runs. The gate leaves those to the driver.
data_versions  A script that prints the name and version of each schema or data format, with a tab between.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .._base.errors import Origin, UpstepError
from .._base.lists import listed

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
_FOR_MODULES = "UPSTEP_OWN_DRIVERS"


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
        """Its driver.yml."""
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
            fix="Correct or remove it.",
        ) from None
    return facts | {key: listed(facts[key]) for key in ("variables", "guards") if key in facts}


@cache
def own_drivers() -> dict[str, Driver]:
    """In the order of leaving."""
    drivers = [
        Driver(path.name.removesuffix(_SUFFIX), f"upstep.openstack.{path.name}", path)
        for path in OWN_ROLES.glob(f"*{_SUFFIX}")
    ]
    return {driver.name: driver for driver in sorted(drivers, key=lambda driver: driver.facts["order"])}


def drivers_of(services: Iterable[str], *, having: str = "") -> list[str]:
    """The drivers that these services call for, in a role that rolls. ``having`` is an entry point."""
    names = [service.replace("-", "_") for service in services]
    return [
        driver
        for driver, outline in _outlines().items()
        if any(name in outline["services"] for name in names) and having in ("", *outline["entry_points"])
    ]


def cluster_units() -> dict[str, str]:
    """By a cluster's title, the systemd unit that runs while a host is in it."""
    drivers = own_drivers().values()
    return {title: unit for driver in drivers for title, unit in driver.facts.get("in_cluster", {}).items()}


def drivers_script(key: str) -> str:
    """What all of them have under that key of driver.yml."""
    return "\n".join(driver.facts.get(key, "") for driver in own_drivers().values())


def module_environment() -> dict[str, str]:
    """A module is sent only Python files, so its action plugin must tell it what the folders say."""
    return {_FOR_MODULES: json.dumps(_outlines())}


def _outlines() -> dict[str, dict[str, list[str]]]:
    if own_drivers():
        return {
            name: {
                "services": it.facts.get("services", []),
                "entry_points": list(filter(it.has, ENTRY_POINTS)),
            }
            for name, it in own_drivers().items()
        }
    if _FOR_MODULES not in os.environ:
        raise UpstepError("Upstep's own drivers are missing.", fix="Install the collection again.")
    return dict(json.loads(os.environ[_FOR_MODULES]))
