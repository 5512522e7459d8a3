"""Pacemaker runs a VIP and the bundles of HAProxy, Galera and RabbitMQ. The tests build on each other."""

import json
import time
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.galera import Galera
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.haproxy import HAProxy
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.pacemaker import Pacemaker
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.rabbitmq import RabbitMQ
from support import clusters
from support.answers import record
from support.clusters import API_TASKS, CORE, failed, of_kind
from support.containers import run
from support.cores import program
from support.faults import wait_until
from support.shared import SHARED, needs_shared
from support.small_folder import write_folder

pytestmark = [pytest.mark.long, needs_shared]
TRAINS_PACEMAKER = {
    "Pacemaker": SHARED / "corpus/train/tree/deployment/pacemaker/pacemaker-baremetal-puppet.yaml"
}
SERVICES = {"haproxy": [], "mysql": [], "rabbitmq": [], "api": API_TASKS}
WRITES = ("row", "message")
UPDATE, UNDO = "upstep.openstack.update", "upstep.openstack.undo"
MYSQL = "mysql --socket=/var/lib/mysql/mysql.sock -e"
FENCING = "crm_attribute --query --quiet --name stonith-enabled"
# `crm_resource --wait` can wait for ever on an idle cluster that has a remote node.
IDLE = "sleep 2; until crmadmin --status $(crmadmin --dc_lookup --quiet) | grep -q S_IDLE; do sleep 1; done"
LOCK = "/var/lib/container-config-scripts/pacemaker_mutex_shutdown.sh"
FREE_THE_LOCK = (
    "lock=/var/lib/container-config-scripts/pacemaker_resource_lock.sh; name=tripleo-shutdown-lock; "
    "if owner=$($lock --owner $name); then $lock --release $name $owner && echo $owner >>/srv/freed; fi"
)


def at_step(number, script):
    return {"when": f"step|int == {number}", "shell": script}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with clusters.controllers(tmp_path_factory.mktemp("controllers")) as site:
        site.environment["ANSIBLE_LIBRARY"] = str(Path(__file__).with_name("library"))
        yield site


@pytest.fixture(autouse=True)
def whole(site):
    controller(site)
    wait_until_whole(site)


def controller(site, **services):
    site.role("Controller", SERVICES | services, registry=TRAINS_PACEMAKER, haproxy_node_names=site.hosts)
    site.variables["upstep_fencing"] = "keep"


def wait_until_whole(site):
    for host in site.hosts:
        servers = "echo show stat | socat - /var/lib/haproxy/stats | grep -c internalapi.*,UP,"
        site.wait_for(host, f'[ "$({servers})" = 9 ]', seconds=400)
    site.shell(site.hosts[0], IDLE)


@contextmanager
def staged(site, order, undo):
    site.shell(site.hosts[0], f"{order}; {IDLE}")
    try:
        yield
    finally:
        site.shell(site.hosts[0], undo)


def banned(site, bundle, host):
    return staged(site, f"pcs resource ban {bundle} {host}", f"pcs resource clear {bundle}")


def update_under_load(site, title, run_id, **variables):
    with site.under_load("controllers", site.vip, *site.hosts) as requests:
        running, stages = site.start(upstep_id=run_id, **variables), set()

        def note_progress():
            time.sleep(0.5)
            progress = running.report.exists() and json.loads(running.report.read_text())["progress"]
            stages.update(progress["under_way"].values() if progress else ())
            return running.process.poll() is not None

        began = time.time()
        wait_until(note_progress, 900)
        result, seconds = running.result(succeeds=True), time.time() - began
    found, hosts = figures(title, requests), result.hosts.values()
    steps = [step for host in hosts for step in host["steps"]]
    tasks = sum(it["ended"] - it["started"] for it in steps if it["id"].startswith("update_tasks"))
    waiting = sum(host["waited_seconds"] for host in hosts)
    own = seconds - tasks - waiting
    print(f"{seconds:.0f} s: {tasks:.0f} in tasks, {waiting:.0f} waiting, {own:.0f} our own")
    assert site.versions() == [run_id] * 3 and min(found["requests"].values()) > 50
    assert (found["acknowledged and lost"], site.fenced) == (0, [])
    assert found["fewest in quorum"] == {"galera": 2, "corosync": 2} and found["gaps of the VIP"]
    assert "update_tasks step 1" in stages, "the report's progress does not follow the stages"
    assert not any(host["left_changed"] for host in hosts)
    return found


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
    lost = [it["kind"] for it in of_kind(work, *WRITES) if not (it["kept"] or "error" in it)]
    found = {
        "seconds": round(requests[-1]["ended"] - requests[0]["started"]),
        "requests": dict(Counter(request["kind"] for request in work)),
        "acknowledged and lost": len(lost),
        "lost, by kind": dict(Counter(lost)),
        "fewest in quorum": {name: min(view[name] for view in views) for name in views[0]},
        "gaps of the VIP": [round(to - since, 1) for since, to in moves],
        "failed in a gap": len(failed(work)) - len(other),
        "failed otherwise": dict(Counter(request["kind"] for request in other)),
        "slowest": round(max(it["ended"] - it["started"] for it in work), 1),
    }
    print(title, json.dumps(found, indent=1), *other[:5], sep="\n")
    return found


def test_fencing_that_is_on_refuses_the_run(site):
    report = site.start(upstep_id="one", upstep_fencing="").result(succeeds=False).report
    assert report["outcome"] == "refused" and "Set upstep_fencing to suspend" in report["message"]
    for kind in (Pacemaker, Galera, RabbitMQ, HAProxy):
        record(site, kind, "whole")


def test_with_the_admin_socket_an_update_fails_no_request(site):
    """The last task leaves the lock as Train's release does when it comes too early."""
    controller(site, probe=[at_step(0, f"{FENCING} >/srv/fencing"), at_step(5, f"{LOCK} --acquire")])
    assert (
        update_under_load(site, "The admin socket", "one", upstep_fencing="suspend")["failed otherwise"] == {}
    )
    assert site.on_each("cat /srv/fencing") == ["false"] * 3 and site.shell(site.hosts[0], FENCING) == "true"
    # Train's tasks stop the cluster, so the driver has no use for standby.
    configuration = site.shell(site.hosts[0], "cibadmin --query --scope configuration")
    assert not any(word in configuration for word in ("standby", "shutdown-lock", "upstep-ban"))


def folder_of(site, month):
    """As in TripleO, the bundles start a fixed name, which the update gives to the new image."""
    image = f"localhost/lab:{month}"
    files = {
        "Controller/service_names.yaml": ["pacemaker", "haproxy", "mysql", "rabbitmq"],
        "Controller/docker_config.yaml": {"step_2": {"init_bundle": {"image": image}}},
        "Controller/update_tasks.yaml": [
            at_step(1, "pcs cluster stop"),
            at_step(2, f"podman tag {image} localhost/lab:latest; test ! -e /srv/fault"),
            at_step(4, "pcs cluster start"),
        ],
        "Controller/host_prep_tasks.yaml": [{"copy": {"content": str(month), "dest": "/etc/lab-month"}}],
        "group_vars/Controller": {"tripleo_role_name": "Controller"},
    }
    return str(write_folder(site.folder / f"month-{month}", files, roles=["Controller"]))


def test_a_controller_goes_back_under_load_unless_its_schema_has_moved_on(site):
    host, old, new = site.hosts[0], folder_of(site, 1), folder_of(site, 2)
    site.shell(
        host,
        "printf 1 >/etc/lab-month; podman tag localhost/lab:latest localhost/lab:1; "
        "podman commit --quiet $(podman create --name new localhost/lab:1 true) localhost/lab:2; "
        "podman rm new",
    )
    site.variables = {"upstep_config_dir": new, "upstep_previous_config_dir": old, "upstep_id": "back"}
    site.variables |= {"upstep_fencing": "suspend", "upstep_health_settle": 1}
    state = "cat /etc/lab-month; echo; podman inspect --format '{{.Image}}' $(podman ps -qf name=bundle)"
    before = site.shell(host, state).split()

    with site.under_load("controllers", site.vip, *site.hosts) as requests:
        site.start(UPDATE, "--limit", host).result(succeeds=True)
        assert len(before) == 4 and not set(before) & set(site.shell(host, state).split())
        undone = site.start(UNDO).result(succeeds=True)
        assert undone.says(f"Undone on {host}: nothing differs")
        assert list(undone.states.values()) == ["done", "untouched", "untouched"]
        assert site.shell(host, state).split() == before
        site.shell(host, "touch /srv/fault")
        assert site.start(UPDATE, "--limit", host).result(succeeds=False).says("it has left its cluster")
        site.shell(host, "rm /srv/fault")
        undone = site.start(UNDO).result(succeeds=True)
    found = figures("An update and its undo, twice", requests)
    assert (found["acknowledged and lost"], site.fenced) == (0, []) and min(found["requests"].values()) > 50
    assert site.shell(host, state).split() == before and site.shell(host, FENCING) == "true"
    assert not undone.hosts[host]["left_changed"]

    files = {
        "Controller/update_tasks.yaml": [at_step(1, f"{MYSQL} 'ALTER TABLE lab.rows_written ADD n INT'")]
    }
    schema = write_folder(site.folder / "schema", files, roles=["Controller"])
    (schema / "group_vars/Controller").write_text("tripleo_role_name: Controller")
    site.start(UPDATE, "--limit", host, upstep_config_dir=str(schema)).result(succeeds=True)
    try:
        assert site.start(UNDO).result(succeeds=False).says("Changed: the schema of the database lab.")
        assert site.shell(host, state).split() == before
    finally:
        site.shell(host, f"{MYSQL} 'ALTER TABLE lab.rows_written DROP n'")


def test_with_the_stock_socket_and_fencing_on_no_write_is_lost_and_no_node_fenced(site):
    config = "/var/lib/config-data/puppet-generated/haproxy/etc/haproxy/haproxy.cfg"
    site.on_each(f"sed -i 's/level admin/level user/' {config}")
    for order in ("disable", "enable"):
        site.shell(site.hosts[0], f"pcs resource {order} haproxy-bundle; {IDLE}")
    wait_until_whole(site)
    update_under_load(site, "The stock socket", "stock")
    assert site.on_each("systemctl is-active tripleo_clustercheck") == ["active"] * 3


def test_a_broker_that_the_agent_has_forgotten_is_down(site):
    down = site.hosts[2]
    with banned(site, "rabbitmq-bundle", down):
        record(site, RabbitMQ, "forgotten")
        record(site, Pacemaker, "replica-stopped")
        site.assert_held("rabbitmq", f"{down} is down")
        site.assert_held("pacemaker", f"rabbitmq-bundle is stopped on {down}")


def test_maintenance_mode_holds_the_run(site):
    mode = "crm_attribute --name maintenance-mode"
    with staged(site, f"{mode} --update true", f"{mode} --delete"):
        record(site, Pacemaker, "maintenance")
        site.assert_held("pacemaker", "the cluster is in maintenance mode")


def test_another_nodes_shutdown_lock_holds_the_run(site):
    owner = site.hosts[1]
    site.shell(owner, f"{LOCK} --acquire")
    try:
        record(site, Pacemaker, "locked")
        site.assert_held("pacemaker", f"{owner} holds TripleO's shutdown lock")
    finally:
        site.shell(owner, f"{LOCK} --release")


def test_a_host_whose_own_proxy_stays_down_is_not_whole(site):
    host = site.hosts[0]
    site.role(
        "Controller",
        {"pacemaker": [], "haproxy": [at_step(1, f"pcs resource ban haproxy-bundle {host}; {IDLE}")]},
    )
    site.variables |= {"upstep_id": "proxy", "upstep_driver_timeout": 6, "upstep_drivers": "haproxy"}
    try:
        failure = site.start(UPDATE, "--limit", host).result(succeeds=False).hosts[host]
        assert failure["failed_step"] == "haproxy verify" and f"not running on {host}" in failure["message"]
        others = site.start(UPDATE, "--limit", f"Controller:!{host}", upstep_drivers="none")
        assert f"would lose its quorum: {host} is not back" in others.result(succeeds=False).report["message"]
    finally:
        site.shell(host, "pcs resource clear haproxy-bundle")
    site.start(UPDATE, "--limit", host, upstep_driver_timeout=60).result(succeeds=True)


def test_each_driver_holds_the_run_for_a_member_that_is_down(site):
    down = site.hosts[2]
    site.shell(down, "pcs cluster stop")
    try:
        for kind in (Pacemaker, Galera, HAProxy):
            site.assert_held(kind.title.lower(), down)
            record(site, kind, "member-down")
    finally:
        site.shell(down, "pcs cluster start")


def test_the_operators_standby_stays_and_upsteps_does_not(site):
    _, ours, theirs = site.hosts
    ask = "crm_standby --query --quiet --node"
    site.role("Controller", {"pacemaker": [at_step(1, f"{ask} {{{{ inventory_hostname }}}} >/srv/standby")]})
    with staged(site, f"pcs node standby {theirs}", f"pcs node unstandby {theirs}"):
        record(site, Pacemaker, "standby")
        running = site.start(UPDATE, "--limit", f"{ours},{theirs}", upstep_id="two", upstep_fencing="keep")
        running.result(succeeds=True)
        assert site.on_each("cat /srv/standby", [ours, theirs]) == ["on", "on"]
        assert [site.shell(ours, f"{ask} {host}") for host in (ours, theirs)] == ["off", "on"]


def test_a_remote_node_is_guarded(site):
    first, remote = site.hosts[0], site.remote
    restart = at_step(1, f"{FENCING} >/srv/fencing; systemctl restart pacemaker_remote")
    site.role("Compute", {"pacemaker_remote": [restart]}, hosts=[remote], groups={"pacemaker": site.hosts})
    assert site.start(upstep_id="remote").result(succeeds=False).says("fencing is on")
    site.start(upstep_id="remote", upstep_fencing="suspend").result(succeeds=True)
    assert [site.shell(remote, "cat /srv/fencing"), site.shell(first, FENCING)] == ["false", "true"]


def test_a_dead_remote_node_is_fenced_and_holds_the_controllers_unless_it_is_excluded(site):
    first, remote = site.hosts[0], site.remote
    site.shell(remote, "systemctl mask pacemaker_remote; pkill -KILL pacemaker-remot")
    wait_until(lambda: site.fenced == [remote])
    site.wait_for(first, f"crm_mon -1 | grep -q '{remote} start on'")
    record(site, Pacemaker, "remote-dead")
    try:
        site.assert_held("pacemaker", f"the remote node {remote} is down")
        # A plan that may stop the cluster gets no standby, which takes minutes.
        site.role(
            "Controller",
            {"pacemaker": [at_step(1, "true || pcs cluster stop")]},
            groups={"excluded_overcloud": [remote]},
        )
        site.start(UPDATE, "--limit", first, upstep_id="three", upstep_fencing="keep").result(succeeds=True)
    finally:
        site.shell(first, f"pcs resource disable {remote}")


def test_a_plain_playbook_with_the_same_tasks_fails_requests(site):
    """With fencing off, as TripleO's procedure has it. It comes last, since it can take the services down."""
    site.shell(site.hosts[0], f"pcs property set stonith-enabled=false; pcs resource cleanup; {IDLE}")
    source = ["-r", site.variables["upstep_roles_file"], "-e", *site.variables["upstep_environments"]]
    extracted = run("sh", "-c", '"$@" 2>/dev/null', "sh", program(CORE, "upstep"), "extract", *source).stdout
    tasks = site.files.write("tasks.yml", json.loads(extracted)["Controller"]["update_tasks"])
    steps = {"include_tasks": tasks, "loop": list("012345"), "loop_control": {"loop_var": "step"}}
    # A node that has not rejoined yet fails to release the lock, and the next would wait ten minutes for it.
    play = {"hosts": "Controller", "serial": 1, "tasks": [{"shell": FREE_THE_LOCK}, steps]}
    playbook = site.files.write("plain.yml", [play])
    with site.under_load("controllers", site.vip, *site.hosts) as requests:
        began = time.time()
        site.start(playbook, upstep_id="plain").result(succeeds=True)
        print(f"{time.time() - began:.0f} s for the playbook")
        print("Locks left behind:", *filter(None, site.on_each("cat /srv/freed 2>/dev/null || true")))
        site.shell(site.hosts[0], f"{IDLE}; pcs resource cleanup")
        wait_until_whole(site)
    assert site.versions() == ["plain"] * 3
    assert figures("A plain playbook", requests)["failed otherwise"], "the clients would see no outage"
