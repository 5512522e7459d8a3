"""Checks of [upgrade_levels] compute against the nova that is installed, and the one that is to come."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..._model import nova_releases as releases
from ..._model.nova_releases import numbers
from .verdict import Verdict

Facts = Mapping[str, Any]

SOURCES = "upstep_nova_pin, or UpgradeLevelNovaCompute if a template writes the pin"


@dataclass(frozen=True)
class _Nova:
    """The code that will read the pin."""

    version: str
    newest: str
    aliases: Mapping[str, str]
    guessed: bool = False

    @property
    def oldest(self) -> str:
        return releases.oldest_rpc_sent(releases.find(self.version), self.newest)

    def can_send(self, cap: str) -> bool:
        return bool(re.fullmatch(r"\d+\.\d+", cap)) and (
            numbers(self.oldest) <= numbers(cap) <= numbers(self.newest)
        )


def check(
    pins: Iterable[str],
    host: Facts,
    fleet: Facts,
    *,
    upgrading: bool,
    new_code: bool,
    accept_empty: bool,
    target: str = "",
) -> Verdict:
    """Checks every value that the run will write on one host."""
    verdict = Verdict()
    versions = {record["version"] for record in computes(fleet)}
    for pin in dict.fromkeys(pin.strip() for pin in pins):
        if not pin and (upgrading or len(versions) > 1):
            verdict.refuse(
                "The compute RPC pin is empty, so new services would send messages that old computes reject.",
                fix=f"Set a pin ({SOURCES}), or add pin-empty to upstep_accept if no old compute "
                "will be running.",
                accepted=accept_empty,
            )
        elif pin and "error" not in host["code"]:
            spoken = fleet["rpc_versions"].get(str(min(versions))) if versions else None
            readers = _readers(host["code"], fleet, target, to_come=upgrading and not new_code)
            verdict += _check_pin(pin, host, readers, spoken)
    return verdict


def computes(fleet: Facts) -> list[Facts]:
    """The compute records that count for `auto`: disabled and dead ones do, forced-down ones do not."""
    return [r for r in fleet.get("services", ()) if r["binary"] == "nova-compute" and not r["forced_down"]]


def _readers(code: Facts, fleet: Facts, target: str, *, to_come: bool) -> list[_Nova]:
    """The installed nova, then the one that will replace it."""
    installed, release = (
        _Nova(code["release"], code["rpc_version"], code["aliases"]),
        releases.find(code["release"]),
    )
    if not to_come or release is None:
        return [installed]
    # Some releases lack their own name as an alias. The next one has it, and is checked in its turn.
    readers = [replace(installed, aliases={release.name: installed.newest, **installed.aliases})]
    version = target or fleet.get("release", "")
    coming = releases.find(version)
    if coming and coming.major > release.major:
        readers.append(_Nova(version, coming.rpc_version, releases.aliases(coming)))
    elif not target and (coming := releases.following(release)):
        readers.append(_Nova(coming.name, coming.rpc_version, releases.aliases(coming), guessed=True))
    return readers


def _check_pin(pin: str, host: Facts, readers: list[_Nova], spoken: str | None) -> Verdict:
    """``spoken`` is the newest version that every compute understands."""
    verdict, works = Verdict(), _static_pin(readers, spoken or readers[0].newest)
    for nova in readers:
        if not (fault := _auto_fault(host, nova) if pin == "auto" else _static_fault(pin, nova, spoken)):
            continue
        if nova.guessed:
            fault = f"If this upgrade is to {nova.version}: {fault} {works} Set upstep_nova_target_release."
        other = " Or remove that option from this compute's nova.conf." if pin == "auto" else ""
        verdict.refuse(fault, fix=works + other, accepted=nova.guessed)
        break
    return verdict


def _auto_fault(host: Facts, nova: _Nova) -> str:
    if (
        "compute" in host["kinds"]
        and host["code"]["api_database"]
        and releases.auto_reads_api_database(nova.version)
    ):
        return (
            f"With the pin auto and [api_database] connection set, the nova-compute of nova {nova.version} "
            "fails with DBNotAllowed."
        )
    return ""


def _static_fault(pin: str, nova: _Nova, spoken: str | None) -> str:
    cap = nova.aliases.get(pin, pin)
    if not nova.can_send(cap):
        return (
            f"nova {nova.version} cannot use the compute RPC pin {pin!r}: "
            f"it sends the versions {nova.oldest} to {nova.newest}."
        )
    if spoken and numbers(cap) > numbers(spoken):
        return f"The pin {pin!r} allows compute RPC {cap}, but the oldest compute speaks only {spoken}."
    return ""


def _static_pin(readers: list[_Nova], spoken: str) -> str:
    """By number, which the old code also reads if it is restarted first."""
    known = [nova for nova in readers if not nova.guessed]
    if not all(nova.can_send(spoken) for nova in known):
        return f"No pin works, since the oldest compute speaks only {spoken}. Upgrade one release at a time."
    names = [name for name, version in readers[-1].aliases.items() if version == spoken]
    called = f", which {' and '.join(names)} {'speak' if names[1:] else 'speaks'}" if names else ""
    return f'Use the static pin "{spoken}"{called} ({SOURCES}).'
