"""The checks before a host changes, and again once its new code is installed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..._model import nova_releases as releases
from . import fleet as records
from . import pins as pin_rules
from .host import may_sync, service_name
from .verdict import Verdict

Facts = Mapping[str, Any]

HOW_TO_REACH = "upstep_nova_manage, upstep_nova_python and upstep_nova_exec say how nova is called."


def check_host(
    *,
    host: Facts,
    fleet: Facts,
    pins: Sequence[str],
    upgrading: bool,
    syncs: bool,
    accept_empty_pin: bool,
    target: str = "",
) -> Verdict:
    verdict = Verdict()
    if "error" in host["code"]:
        verdict.refuse(
            f"Cannot ask the installed nova about itself:\n{host['code']['error']}\n",
            fix=HOW_TO_REACH,
            accepted=host["interrupted"],
        )
    if upgrading and syncs and may_sync(host) and host["in_service_container"]:
        verdict.refuse(
            "The database steps need the new nova-manage, but until converge this host's containers hold "
            "the old one.",
            fix="Set upstep_nova_exec to a `podman run -i` or `docker run -i` of the new image, or "
            "upstep_nova_db_sync to false if converge syncs the databases.",
        )
    if "services" in fleet and "compute" in host["kinds"]:
        listed = [record for record in fleet["services"] if record["binary"] == "nova-compute"]
        if service_name(host["names"], listed) is None:
            verdict.refuse(
                f"nova has no compute record under the name {' or '.join(host['names'])}.",
                fix="Set upstep_nova_host to this host's name in `openstack compute service list`.",
            )
    return verdict + pin_rules.check(
        pins, host, fleet, upgrading=upgrading, new_code=False, accept_empty=accept_empty_pin, target=target
    )


def check_fleet(
    *,
    fleet: Facts,
    hosts: Sequence[Facts],
    inventory: Sequence[str],
    target: str,
    accept_down: Sequence[str],
    accept_gap: bool,
) -> Verdict:
    wanted = releases.named(target).name if target else ""
    verdict = Verdict()
    if "error" in fleet:
        verdict.refuse(
            f"Cannot read nova's service records on {fleet['control']}:\n{fleet['error']}\n",
            fix=f"upstep_nova_control_host names a host where nova-manage works. {HOW_TO_REACH}",
            # The interrupted run has passed this check, and may have left the database stopped.
            accepted=records.control_interrupted(hosts),
        )
        return verdict
    verdict += records.check_reach(fleet)
    verdict += records.check_records(fleet, hosts, inventory=inventory, accept_down=accept_down)
    return verdict + records.check_gap(fleet, wanted or fleet["release"], accept=accept_gap)


def check_installed(
    *,
    host: Facts,
    fleet: Facts,
    target: str,
    syncs: bool,
    started: bool,
    accept_gap: bool,
    accept_empty_pin: bool,
) -> Verdict:
    """Before the schema changes, and again once the services have `started` on what converge left."""
    verdict = Verdict()
    code = host["code"]
    # Until then, converge may still bring the new code.
    must_be_new = started or (syncs and may_sync(host))
    if "error" in code:
        verdict.refuse(
            f"Cannot ask the new nova about itself:\n{code['error']}\n",
            fix=HOW_TO_REACH,
            accepted=not must_be_new,
        )
        return verdict
    if must_be_new and target and releases.find(code["release"]) != releases.named(target):
        verdict.refuse(
            f"This host has nova {code['release']}, not {releases.named(target)}.",
            fix="Install the new nova in a step. If converge does that, have it sync the databases too, "
            "and set upstep_nova_db_sync to false.",
        )
    verdict += records.check_gap(fleet, code["release"], accept=accept_gap)
    # Until converge, a container holds the file from before the pin was set.
    pins = [code["pin"]] if started or not host["in_service_container"] else []
    return verdict + pin_rules.check(
        pins, host, fleet, upgrading=True, new_code=must_be_new, accept_empty=accept_empty_pin, target=target
    )
