"""Checks of nova's service records before an upgrade."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..._model import nova_releases as releases
from .host import service_name
from .pins import computes
from .service import is_ours
from .verdict import Verdict

_WILL_NOT_START = " Its services then start only with [workarounds] disable_compute_service_check_for_ffu."


def control_interrupted(hosts: Iterable[Mapping[str, Any]]) -> bool:
    """Whether an earlier run stopped half-way on a host that is not a compute, so that nova may be down."""
    return any(host["interrupted"] and host["kinds"] != ["compute"] for host in hosts)


def check_reach(fleet: Mapping[str, Any]) -> Verdict:
    verdict = Verdict()
    if not fleet.get("api_database", True):
        verdict.refuse(
            f"{fleet['control']} has no [api_database] connection, so it sees only its own cell's computes.",
            fix="Set upstep_nova_control_host to a host that runs nova's API.",
        )
    return verdict


def check_records(
    fleet: Mapping[str, Any],
    hosts: Sequence[Mapping[str, Any]],
    *,
    inventory: Iterable[str],
    accept_down: Sequence[str],
) -> Verdict:
    """Finds the compute records that would hold `auto` at the old version for ever."""
    verdict = Verdict()
    records = computes(fleet)
    in_run = {service_name(host["names"], records): host for host in hosts}
    known = {short_name(name) for name in inventory}
    for record in records:
        name = record["host"]
        orphan = name not in in_run and short_name(name) not in known
        being_upgraded = is_ours(record) or (name in in_run and in_run[name]["interrupted"])
        if not record["up"] and not being_upgraded:
            verdict.refuse(
                f"The compute record of {name} is {'orphaned' if orphan else 'dead'} (last seen: "
                f"{record['last_seen'] or 'never'}), and would hold the pin auto at service version "
                f"{record['version']}.",
                fix="Start that service, delete its record (openstack compute service delete), force it "
                "down (openstack compute service set --down), or name it in upstep_nova_accept_down.",
                # No heartbeat arrives while the conductors are stopped.
                accepted=control_interrupted(hosts) or name in accept_down,
            )
        elif orphan:
            verdict.warnings.append(
                f"The compute {name} matches no inventory name. finalize refuses until it is upgraded too."
            )
    return verdict


def check_gap(fleet: Mapping[str, Any], target: str, *, accept: bool) -> Verdict:
    """Checks that the oldest compute may run beside `target`, a release's name or a version of nova."""
    verdict = Verdict()
    release = releases.find(target)
    if release is None:
        verdict.warnings.append(f"Upstep does not know nova {target}, and cannot check the version gap.")
        return verdict
    peer = releases.oldest_peer(release)
    too_old = [r for r in computes(fleet) if r["version"] < peer.first_service_version]
    if too_old:
        starts = _WILL_NOT_START if release.major >= releases.WALLABY else ""
        listed = ", ".join(f"{r['host']} (service version {r['version']})" for r in too_old)
        verdict.refuse(
            f"The version gap is too wide: {release} runs only beside computes of {peer} or later, "
            f"and these are older: {listed}.",
            fix=f"Upgrade to {peer.name} first, "
            f"or set upstep_nova_accept_gap for an upgrade that is not live.{starts}",
            accepted=accept,
        )
    return verdict


def short_name(name: str) -> str:
    return name.split(".")[0].lower()
