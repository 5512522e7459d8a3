"""Checks of [upgrade_levels] compute against the nova that is installed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from . import releases
from .verdict import Verdict

_SOURCES = "upstep_nova_pin, and UpgradeLevelNovaCompute if a template writes the pin"


def check(
    pins: Iterable[str],
    host: Mapping[str, Any],
    fleet: Mapping[str, Any],
    *,
    upgrading: bool,
    new_code: bool,
    accept_empty: bool,
) -> Verdict:
    """Checks every value that the run will write on one host."""
    verdict = Verdict()
    versions = {record["version"] for record in computes(fleet)}
    code = host["code"]
    for pin in dict.fromkeys(pin.strip() for pin in pins):
        if not pin:
            if upgrading or len(versions) > 1:
                verdict.refuse(
                    "The compute RPC pin is empty, so new services would send messages that old computes "
                    "reject.",
                    fix=f"Use auto ({_SOURCES}), or add pin-empty to upstep_accept if no old compute "
                    "will be running.",
                    accepted=accept_empty,
                )
        elif "error" in code:
            continue
        elif pin == "auto":
            _check_auto(verdict, host, code)
        else:
            oldest = fleet["rpc_versions"].get(str(min(versions))) if versions else None
            _check_static(verdict, pin, code, oldest, new_code=new_code)
    return verdict


def computes(fleet: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """The compute records that count for `auto`: disabled and dead ones do, forced-down ones do not."""
    return [r for r in fleet.get("services", ()) if r["binary"] == "nova-compute" and not r["forced_down"]]


def _check_auto(verdict: Verdict, host: Mapping[str, Any], code: Mapping[str, Any]) -> None:
    if "compute" in host["kinds"] and code["api_database"]:
        release = releases.find(code["release"])
        verdict.refuse(
            "With the pin auto and [api_database] connection set, nova-compute can fail with DBNotAllowed.",
            fix="Remove that option from this compute's nova.conf, or pin it to the old release's name.",
            # Older releases find the lowest version without the API database.
            accepted=release is not None and release.major < releases.named("queens").major,
        )


def _check_static(
    verdict: Verdict, pin: str, code: Mapping[str, Any], oldest: str | None, *, new_code: bool
) -> None:
    installed = releases.find(code["release"])
    # Some releases lack their own name as an alias. The next one has it, and is checked in its turn.
    own_name = not new_code and installed is not None and pin == installed.name
    cap = code["aliases"].get(pin, code["rpc_version"] if own_name else pin)
    newest = _numbers(code["rpc_version"])
    if not re.fullmatch(r"\d+\.\d+", cap) or not (newest[0] - 1, 0) <= _numbers(cap) <= newest:
        known = [name for name, number in code["aliases"].items() if _numbers(number)[0] >= newest[0] - 1]
        verdict.refuse(
            f"nova {code['release']} cannot use the compute RPC pin {pin!r}.",
            fix=f"Use auto, a version up to {code['rpc_version']}, "
            f"or one of {', '.join(known)} ({_SOURCES}).",
        )
    elif oldest and _numbers(cap) > _numbers(oldest):
        verdict.refuse(
            f"The pin {pin!r} allows compute RPC {cap}, but the oldest compute speaks only {oldest}.",
            fix=f"Use auto or {oldest} ({_SOURCES}).",
        )


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))
