"""Which of nova's services a host has, and how to run nova's commands there."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from .commands import output

# In the order in which nova wants them restarted.
KINDS = ("conductor", "scheduler", "api", "compute")
_UNIT_STYLES = ("openstack-nova-{}.service", "nova-{}.service", "tripleo_nova_{}.service")
# Pike to Rocky run their containers under no unit.
_CONTAINER_STYLES = ("docker:nova_{}", "podman:nova_{}")


def describe(
    printed: str, role_services: Iterable[str] = (), prefix: str = "", api_unit: str = ""
) -> dict[str, Any]:
    """The facts that the nova roles decide on, from what roles/nova_host/files/services.sh has printed."""
    shown = [
        dict(line.partition("=")[::2] for line in block.splitlines())
        for block in printed.strip().split("\n\n")
    ]
    # TripleO's images carry every unit on every node, so being installed says nothing.
    running = {
        unit["Id"]: unit.get("ActiveState") in ("active", "activating")
        for unit in shown
        if unit.get("ActiveState") in ("active", "activating") or unit.get("UnitFileState") == "enabled"
    }
    units = {name: kind for kind in KINDS for name in _services_of(kind, running, api_unit)}
    present = {f"nova_{kind}" for kind in units.values()}.union(role_services)
    kinds = [kind for kind in KINDS if f"nova_{kind}" in present]
    contained = sorted((name for name in units if "nova_" in name), key=lambda name: not running[name])
    return {
        "kinds": kinds,
        # An API sends no heartbeat.
        "binaries": [f"nova-{kind}" for kind in kinds if kind != "api"],
        "units": units,
        "running_units": [unit for unit in units if running[unit]],
        "silent_engines": [entry["Silent"] for entry in shown if "Silent" in entry],
        "prefix": shlex.split(prefix) or (_exec(contained[0], units[contained[0]]) if contained else []),
        # Such a container holds the old code until converge has replaced it.
        "in_service_container": bool(contained) and not prefix.strip(),
    }


def _services_of(kind: str, running: Mapping[str, bool], api_unit: str) -> list[str]:
    """Its units, and its container unless a unit runs that. A stopped one may be an upgrade's leftover."""
    named = [f"{api_unit.removesuffix('.service')}.service"] if kind == "api" else []
    units = [name for name in (*(style.format(kind) for style in _UNIT_STYLES), *named) if name in running]
    containers = [name for style in _CONTAINER_STYLES if (name := style.format(kind)) in running]
    if any(name.startswith("tripleo_") for name in units):
        return units
    # podman's docker command lists the same container twice.
    return [*units, *([name for name in containers if running[name]] or ([] if units else containers))[:1]]


def _exec(service: str, kind: str) -> list[str]:
    engine = service.partition(":")[0] if ":" in service else "podman"
    return [engine, "exec", "-i", "-u", "root", f"nova_{kind}"]


def may_sync(host: Mapping[str, Any]) -> bool:
    """A cell's conductor has no API database, and so cannot reach the other cells."""
    is_control = any(kind != "compute" for kind in host["kinds"])
    return is_control and bool(host["code"].get("api_database", not host["in_service_container"]))


def read_probe(result: Mapping[str, Any]) -> dict[str, Any]:
    """What roles/nova_host/files/probe.py printed, or {"error": why it did not}."""
    if result.get("rc") != 0 or not result.get("stdout"):
        return {"error": output(result)}
    # nova may log to standard output before the probe's one line.
    return dict(json.loads(result["stdout"].splitlines()[-1]))


def service_name(names: Iterable[str], records: Iterable[Mapping[str, Any]]) -> str | None:
    """The first of a host's names under which nova has a record."""
    known = {record["host"] for record in records}
    return next((name for name in names if name in known), None)
