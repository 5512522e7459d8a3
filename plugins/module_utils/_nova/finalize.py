"""Whether the whole fleet is upgraded, so that the pin may go."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import releases
from .fleet import short_name
from .host import KINDS, service_name
from .preflight import HOW_TO_REACH
from .verdict import Verdict

Facts = Mapping[str, Any]

_BINARY_KINDS = {"nova-osapi_compute": "api", **{f"nova-{kind}": kind for kind in KINDS}}
_FINISH = "Finish the upgrade there with upstep.openstack.upgrade."


def restart_order(hosts: Mapping[str, Facts], fleet: Facts) -> list[str]:
    """The hosts with something to restart: conductors first, then schedulers, APIs and computes."""
    kinds = {name: _kinds(host, fleet) for name, host in hosts.items()}
    return sorted((name for name in hosts if kinds[name]), key=lambda name: KINDS.index(kinds[name][0]))


def check(
    hosts: Mapping[str, Facts], fleet: Facts, *, inventory: Sequence[str], accept_untouched: bool
) -> Verdict:
    """`hosts` are those that the run can see. nova's records tell which others there are."""
    verdict = Verdict()
    if "error" in fleet:
        verdict.refuse(
            f"Cannot read nova's service records on {fleet['control']}:\n{fleet['error']}\n", fix=HOW_TO_REACH
        )
        return verdict
    chosen = {name: hosts[name] for name in restart_order(hosts, fleet)}
    for name, host in chosen.items():
        _check_journal(verdict, name, host["journal"], accept_untouched=accept_untouched)
        _check_code(verdict, name, host, fleet)
    if len(ids := upgrade_ids(chosen)) > 1:
        verdict.refuse(
            f"The hosts last finished different upgrades: {', '.join(ids)}.",
            fix="Set upstep_id to the one to finalize.",
        )
    seen = {service_name(host["names"], fleet["services"]) for host in hosts.values()}
    known = {short_name(name) for name in inventory}
    for record in _records(fleet):
        about = f"{record['binary']} on {record['host']}"
        old = not _is_current(record, fleet)
        # An API sends no heartbeat, so only its version shows that it has run since the upgrade.
        matters = record["binary"] == "nova-compute" or record["up"] or not old
        if record["host"] not in seen:
            verdict.refuse(
                f"{about} (service version {record['version']}) is not among this run's hosts.",
                fix="Finalize the whole cloud in one job, with no --limit and no slices. If that host is "
                "gone, delete its record or force it down.",
                accepted=not matters and short_name(record["host"]) not in known,
            )
        elif old and matters:
            verdict.refuse(
                f"{about} still reports service version {record['version']}, not {fleet['service_version']}.",
                fix=_FINISH,
            )
    return verdict


def upgrade_ids(hosts: Mapping[str, Facts]) -> list[str]:
    return sorted({host["journal"]["id"] for host in hosts.values() if host["journal"]["state"] == "done"})


def _records(fleet: Facts) -> Iterator[Facts]:
    return (r for r in fleet["services"] if r["binary"] in _BINARY_KINDS and not r["forced_down"])


def _kinds(host: Facts, fleet: Facts) -> list[str]:
    """What its units say that it runs, and what nova says."""
    name = service_name(host["names"], fleet["services"])
    recorded = {
        _BINARY_KINDS[record["binary"]]
        for record in _records(fleet)
        if record["host"] == name
        and (record["up"] or (record["binary"] == "nova-osapi_compute" and _is_current(record, fleet)))
    }
    return [kind for kind in KINDS if kind in recorded or kind in host["kinds"]]


def _is_current(record: Facts, fleet: Facts) -> bool:
    return bool(record["version"] >= fleet["service_version"])


def _check_journal(verdict: Verdict, name: str, journal: Facts, *, accept_untouched: bool) -> None:
    if journal["state"] == "untouched":
        verdict.refuse(
            f"{name} has no journal of this upgrade.",
            fix=f"{_FINISH} If it was installed new, set upstep_nova_accept_untouched.",
            accepted=accept_untouched,
        )
    elif journal["state"] != "done":
        verdict.refuse(f"{name} is not upgraded: its journal says {journal['state']}.", fix=_FINISH)


def _check_code(verdict: Verdict, name: str, host: Facts, fleet: Facts) -> None:
    code = host["code"]
    if unitless := [kind for kind in _kinds(host, fleet) if kind not in host["kinds"]]:
        verdict.refuse(
            f"{name} runs nova's {' and '.join(unitless)} under no unit that Upstep knows, so it cannot restart it.",
            fix="If it is the API, name its unit, such as httpd, in upstep_nova_api_unit for that host.",
        )
    elif "error" in code:
        verdict.refuse(f"Cannot ask the nova on {name} about itself:\n{code['error']}\n", fix=HOW_TO_REACH)
    # Some releases share a service version, and only the installed code tells them apart.
    elif releases.major(code["release"]) != releases.major(fleet["release"]):
        verdict.refuse(
            f"{name} has nova {code['release']}, and {fleet['control']} has {fleet['release']}.", fix=_FINISH
        )
