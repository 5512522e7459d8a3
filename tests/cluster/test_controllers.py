"""Pacemaker runs a VIP, HAProxy, Galera and RabbitMQ. The tests build on each other."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from support.clusters import API_TASKS, CORE, cloud, failed, of_kind
from support.containers import run
from support.cores import VENVS, program
from support.shared import SHARED, needs_shared

pytestmark = [pytest.mark.long, needs_shared]
TRAINS_PACEMAKER = {
    "Pacemaker": SHARED / "corpus/train/tree/deployment/pacemaker/pacemaker-baremetal-puppet.yaml"
}
SERVICES = {"haproxy": [], "mysql": [], "rabbitmq": [], "api": API_TASKS}
WRITES = ("row", "quorum_message", "mirrored_message")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with cloud(tmp_path_factory.mktemp("controllers")) as site:
        first, *rest = site.hosts
        site.vip = site.addresses[first].rpartition(".")[0] + ".200"
        site.environment["ANSIBLE_LIBRARY"] = str(Path(__file__).with_name("library"))
        for host in site.hosts:
            run(
                "podman",
                "cp",
                VENVS / "tripleo/templates/container_config_scripts",
                f"{host}:/var/lib/container-config-scripts",
            )
        site.on_each(
            f"chmod +x /var/lib/container-config-scripts/*; /opt/lab/controller {' '.join(site.hosts)}"
        )
        site.on_each("systemctl start corosync pacemaker")
        site.shell(first, "galera_new_cluster; systemctl start rabbitmq-server")
        for host in rest:
            site.shell(host, "systemctl start mariadb rabbitmq-server")
        site.shell(first, f"/opt/lab/resources {site.vip}")
        yield site


@pytest.fixture(autouse=True)
def whole(site):
    site.role("Controller", SERVICES, registry=TRAINS_PACEMAKER, haproxy_node_names=site.hosts)
    for host in site.hosts:
        servers = "echo show stat | socat - /var/lib/haproxy/stats | grep -c internalapi.*,UP,"
        site.wait_for(host, f'[ "$({servers})" = 9 ]')


def figures(title, requests):
    """A failure is put down to the VIP only if its request was open while the VIP moved."""
    answered = [request for request in of_kind(requests, "holder") if "error" not in request]
    moves = [
        (old["ended"], new["ended"]) for old, new in pairwise(answered) if old["answer"] != new["answer"]
    ]
    work = of_kind(requests, "call", *WRITES)
    other = [
        it
        for it in failed(work)
        if not any(it["started"] <= to and since <= it["ended"] for since, to in moves)
    ]
    views = [request["answer"] for request in of_kind(requests, "quorum") if "error" not in request]
    found = {
        "seconds": round(requests[-1]["ended"] - requests[0]["started"]),
        "requests": dict(Counter(request["kind"] for request in work)),
        "acknowledged and lost": sum(not (it["kept"] or "error" in it) for it in of_kind(work, *WRITES)),
        "fewest in quorum": {name: min(view[name] for view in views) for name in views[0]},
        "gaps of the VIP": [round(to - since, 1) for since, to in moves],
        "failed in a gap": len(failed(work)) - len(other),
        "failed otherwise": dict(Counter(request["kind"] for request in other)),
        "slowest": round(max(it["ended"] - it["started"] for it in work), 1),
    }
    print(title, json.dumps(found, indent=1), *other[:5], sep="\n")
    return found


def test_an_update_fails_no_request(site):
    with site.under_load("controllers", site.vip, *site.hosts) as requests:
        result = site.start(upstep_id="one").result(succeeds=True)
    found = figures("Upstep", requests)
    assert site.versions() == ["one"] * 3 and min(found["requests"].values()) > 50
    assert (found["acknowledged and lost"], found["failed otherwise"]) == (0, {})
    assert found["fewest in quorum"] == {"galera": 2, "corosync": 2} and found["gaps of the VIP"]
    for host in result.hosts.values():
        assert {"haproxy leave", "rabbitmq leave", "galera verify"} < {step["id"] for step in host["steps"]}
    # Train's tasks stop the cluster, so the driver has no use for standby.
    assert "standby" not in site.shell(site.hosts[0], "cibadmin --query --scope nodes")


def test_each_driver_holds_the_run_for_a_member_that_is_down(site):
    down = site.hosts[2]
    site.shell(down, "pcs cluster stop")
    try:
        for driver in ("pacemaker", "galera", "rabbitmq", "haproxy"):
            site.assert_held(driver, down)
    finally:
        site.shell(down, "pcs cluster start")


def test_the_operators_standby_stays_and_upsteps_does_not(site):
    _, ours, theirs = site.hosts
    ask = "crm_standby --query --quiet --node"
    note = {"when": "step|int == 1", "shell": f"{ask} {{{{ inventory_hostname }}}} >/srv/standby"}
    site.role("Controller", {"pacemaker": [note]})
    site.shell(theirs, "pcs node standby --wait=120")
    try:
        site.start("upstep.openstack.update", "--limit", f"{ours},{theirs}", upstep_id="two").result(
            succeeds=True
        )
        assert site.on_each("cat /srv/standby", [ours, theirs]) == ["on", "on"]
        assert [site.shell(ours, f"{ask} {host}") for host in (ours, theirs)] == ["off", "on"]
    finally:
        site.shell(theirs, "pcs node unstandby")


def test_a_plain_playbook_with_the_same_tasks_fails_requests(site):
    source = ["-r", site.variables["upstep_roles_file"], "-e", *site.variables["upstep_environments"]]
    extracted = run("sh", "-c", '"$@" 2>/dev/null', "sh", program(CORE, "upstep"), "extract", *source).stdout
    tasks = site.files.write("tasks.yml", json.loads(extracted)["Controller"]["update_tasks"])
    steps = {"include_tasks": tasks, "loop": list("012345"), "loop_control": {"loop_var": "step"}}
    playbook = site.files.write("plain.yml", [{"hosts": "Controller", "serial": 1, "tasks": [steps]}])
    with site.under_load("controllers", site.vip, *site.hosts) as requests:
        site.start(playbook, upstep_id="plain").result(succeeds=True)
        for host in site.hosts:
            site.wait_for(
                host, "systemctl is-active --quiet mariadb && systemctl is-active --quiet rabbitmq-server"
            )
    assert site.versions() == ["plain"] * 3
    assert figures("A plain playbook", requests)["failed otherwise"], "the clients would see no outage"
