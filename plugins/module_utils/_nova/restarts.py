"""The restarts that drop the pin: what each host still needs, and their order."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._errors import UpstepError
from .._plan.batches import batches
from .host import KINDS

RECORD_VERSION = 1


def pending_units(
    stored: str, host: Mapping[str, Any], *, upgrade_id: str, pinned: bool, path: str
) -> dict[str, str]:
    """Units and their kinds. `stored` is the record of an earlier finalize, or empty."""
    running = {unit: host["units"][unit] for unit in host["running_units"]}
    if not stored:
        return running
    try:
        record = json.loads(stored)
        if record["version"] != RECORD_VERSION:
            raise UpstepError(
                f"{path} has format {record['version']}; this Upstep reads format {RECORD_VERSION}.",
                fix="Use the Upstep that wrote it.",
            )
        left, same = dict(record["pending"]), record["id"] == upgrade_id
    except (ValueError, LookupError, TypeError):
        raise UpstepError(
            f"{path} is damaged.", fix="Delete it, and every unit there restarts again."
        ) from None
    if not same:
        return running
    # A unit that died in its restart no longer runs, and only the record knows that it should.
    return {**running, **left} if pinned else left


def waves(hosts: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, list[Any]]]:
    """For each kind that has restarts, a play's `hosts` and `serial`."""
    planned: dict[str, dict[str, list[Any]]] = {}
    for kind in KINDS:
        roles: dict[str, list[str]] = {}
        for name, host in hosts.items():
            if kind in host["pending"].values():
                roles.setdefault(host["journal"]["role"], []).append(name)
        cut: list[list[str]] = []
        for names in roles.values():
            first = hosts[names[0]]
            # Whatever the computes' batch is, the other control services must go on serving.
            size, canary = (first["batch"], first["canary"]) if kind == "compute" else (1, 0)
            cut += batches(names, size=size, canary=canary)
        if cut:
            planned[kind] = {
                "hosts": [name for batch in cut for name in batch],
                "serial": list(map(len, cut)),
            }
    return planned
