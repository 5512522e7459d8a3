"""Whether the whole fleet is upgraded, so that the pin may go."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._model import nova_releases as releases
from .fleet import check_reach
from .host import KINDS, service_name
from .preflight import HOW_TO_REACH
from .verdict import Verdict

Facts = Mapping[str, Any]

_BINARY_KINDS = {"nova-osapi_compute": "api", **{f"nova-{kind}": kind for kind in KINDS}}
_FINISH = "Finish the upgrade there with upstep.openstack.upgrade."
_WHERE_IS_IT = (
    "Upstep looks for the units openstack-nova-*, nova-* and tripleo_nova_*, and the containers nova_*. "
    "Name any other unit in upstep_nova_api_unit, or remove the pin and restart it yourself."
)


def check_journals(hosts: Mapping[str, Facts], *, accept_untouched: bool) -> Verdict:
    """All that can be told without a real nova."""
    verdict = Verdict()
    # Where no upgraded host shows a unit of nova's, the lack of one does not show that a host has no nova.
    units_tell = any(host["kinds"] for host in hosts.values() if host["journal"]["state"] == "done")
    for name, host in hosts.items():
        journal = host["journal"]
        if journal["state"] not in ("done", "untouched"):
            verdict.refuse(f"{name} is not upgraded: its journal says {journal['state']}.", fix=_FINISH)
        elif journal["state"] == "untouched" and (host["kinds"] or host["pins"] or not units_tell):
            verdict.refuse(
                f"{name} is not upgraded: it has no journal of this upgrade.",
                fix=f"{_FINISH} If it was installed new, set upstep_nova_accept_untouched. If it is no "
                "part of this cloud, leave it out of upstep_hosts.",
                accepted=accept_untouched,
            )
    if len(ids := upgrade_ids(hosts)) > 1:
        verdict.refuse(
            f"The hosts last finished different upgrades: {', '.join(ids)}.",
            fix="Set upstep_id to the one to finalize.",
        )
    return verdict


def check_restarts(hosts: Mapping[str, Facts]) -> Verdict:
    """A service keeps its pin, and the version that `auto` chose, until it restarts."""
    verdict = Verdict()
    for name, host in hosts.items():
        if host["units"] or host["pending"]:
            stopped = [
                unit for unit in host["units"] if unit not in host["running_units"] + list(host["pending"])
            ]
            verdict.warnings += [f"{unit} on {name} does not run, and is left stopped." for unit in stopped]
        elif host["silent_engines"]:
            verdict.refuse(
                f"Cannot list nova's containers on {name}: {host['silent_engines'][0]} does not answer.",
                fix="Start it, and run again.",
            )
        elif host["pins"] or host["kinds"]:
            has = f"a static pin in {host['pins'][0]}" if host["pins"] else "nova"
            verdict.refuse(f"{name} has {has}, but no service of nova's to restart.", fix=_WHERE_IS_IT)
    if not verdict.refusals and not any(host["pending"] or host["begun"] for host in hosts.values()):
        verdict.refuse("No host has a running service of nova's to restart.", fix=_WHERE_IS_IT)
    return verdict


def upgrade_ids(hosts: Mapping[str, Facts]) -> list[str]:
    with_nova = [host for host in hosts.values() if host["kinds"] or host["pins"]] or hosts.values()
    return sorted({host["journal"]["id"] for host in with_nova if host["journal"]["state"] == "done"})


def check_unseen(unseen: Sequence[str], *, accept_down: Sequence[str]) -> Verdict:
    verdict = Verdict()
    for name in unseen:
        verdict.refuse(
            f"{name} may still be old: this run leaves it out, or could not read it.",
            fix="Finalize the whole cloud in one job, with no --limit. If that host is down for good, "
            "name it in upstep_nova_accept_down.",
            accepted=name in accept_down,
        )
    return verdict


def check_records(hosts: Mapping[str, Facts], fleet: Facts) -> Verdict:
    """nova's records show what the services really run, and the hosts that the inventory lacks."""
    verdict = Verdict()
    if "error" in fleet:
        verdict.refuse(
            f"Cannot read nova's service records on {fleet['control']}:\n{fleet['error']}\n", fix=HOW_TO_REACH
        )
        return verdict
    verdict += check_reach(fleet)
    for name, host in hosts.items():
        _check_code(verdict, name, host, fleet)
    seen = {service_name(host["names"], fleet["services"]) for host in hosts.values()}
    for record in _records(fleet):
        about = f"{record['binary']} on {record['host']}"
        # Clouds keep records of control services that are long gone, and those do not hold the pin.
        matters = record["binary"] == "nova-compute" or _runs(record, fleet)
        if record["host"] not in seen:
            verdict.refuse(
                f"{about} (service version {record['version']}) is not among this run's hosts.",
                fix="Finalize the whole cloud in one job, with no --limit and no slices. If that host is "
                "gone, delete its record or force it down.",
                accepted=not matters or record["binary"] == "nova-osapi_compute",
            )
        elif matters and record["version"] < fleet["service_version"]:
            verdict.refuse(
                f"{about} still reports service version {record['version']}, not {fleet['service_version']}.",
                fix=_FINISH,
            )
    return verdict


def _records(fleet: Facts) -> Iterator[Facts]:
    return (r for r in fleet["services"] if r["binary"] in _BINARY_KINDS and not r["forced_down"])


def _runs(record: Facts, fleet: Facts) -> bool:
    """An API sends no heartbeat, so only its version shows that it has run since the upgrade."""
    if record["binary"] == "nova-osapi_compute":
        return bool(record["version"] >= fleet["service_version"])
    return bool(record["up"])


def _check_code(verdict: Verdict, name: str, host: Facts, fleet: Facts) -> None:
    known_as = service_name(host["names"], fleet["services"])
    running = {
        _BINARY_KINDS[r["binary"]] for r in _records(fleet) if r["host"] == known_as and _runs(r, fleet)
    }
    code = host["code"]
    if unitless := sorted(running - set(host["kinds"])):
        verdict.refuse(
            f"{name} runs nova's {' and '.join(unitless)} under no unit or container that Upstep knows.",
            fix="If it is the API, name its unit, such as httpd, in upstep_nova_api_unit for that host.",
        )
    elif not host["kinds"]:
        return
    elif "error" in code:
        verdict.refuse(f"Cannot ask the nova on {name} about itself:\n{code['error']}\n", fix=HOW_TO_REACH)
    # Some releases share a service version, and only the installed code tells them apart.
    elif releases.major(code["release"]) != releases.major(fleet["release"]):
        verdict.refuse(
            f"{name} has nova {code['release']}, and {fleet['control']} has {fleet['release']}.", fix=_FINISH
        )
