"""Which of nova's services a host has, and how to run nova's commands there."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from .commands import output

# In the order in which nova wants them restarted.
KINDS = ("conductor", "scheduler", "api", "compute")
_CONTAINER_UNIT = "tripleo_nova_{}.service"
_UNIT_STYLES = ("openstack-nova-{}.service", "nova-{}.service", _CONTAINER_UNIT)
_UNIT_KINDS = {style.format(kind): kind for kind in KINDS for style in _UNIT_STYLES}


def describe(
    systemctl_show: str, role_services: Iterable[str] = (), prefix: str = "", api_unit: str = ""
) -> dict[str, Any]:
    """The facts that the nova roles decide on, from `systemctl show` of the units that mention nova."""
    shown = (
        dict(line.partition("=")[::2] for line in block.splitlines())
        for block in systemctl_show.strip().split("\n\n")
    )
    # TripleO's images carry every unit on every node, so being installed says nothing.
    running = {
        unit["Id"]: unit.get("ActiveState") in ("active", "activating")
        for unit in shown
        if unit.get("ActiveState") in ("active", "activating") or unit.get("UnitFileState") == "enabled"
    }
    possible = {**_UNIT_KINDS, f"{api_unit.removesuffix('.service')}.service": "api"}
    units = {unit: kind for kind in KINDS for unit in possible if possible[unit] == kind and unit in running}
    present = {f"nova_{kind}" for kind in units.values()}.union(role_services)
    kinds = [kind for kind in KINDS if f"nova_{kind}" in present]
    containers = [f"nova_{kind}" for kind in KINDS if _CONTAINER_UNIT.format(kind) in units]
    default_prefix = ["podman", "exec", "-i", "-u", "root", containers[0]] if containers else []
    return {
        "kinds": kinds,
        # An API sends no heartbeat.
        "binaries": [f"nova-{kind}" for kind in kinds if kind != "api"],
        "units": units,
        "running_units": [unit for unit in units if running[unit]],
        "prefix": shlex.split(prefix) or default_prefix,
        # Such a container holds the old code until converge has replaced it.
        "in_service_container": bool(containers) and not prefix.strip(),
    }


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
