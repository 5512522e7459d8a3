"""Three hosts, each with a Ceph monitor, an OSD, HAProxy and the API. The tests build on each other."""

import json
import uuid
from collections import Counter

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.ceph import Ceph
from support.answers import record
from support.clusters import API_TASKS, cloud, failed, of_kind

pytestmark = pytest.mark.long
DAEMONS = ["ceph-osd@{{ osds[inventory_hostname] }}", "ceph-mon@{{ inventory_hostname }}"]
CEPH_TASKS = [
    {"name": f"Have Ceph {state}", "when": f"step|int == {step}", "service": {"name": unit, "state": state}}
    for step, state in ((1, "stopped"), (4, "started"))
    for unit in DAEMONS
]
# As a package update would, this keeps an OSD away for long enough to show in Ceph's reports.
SLOW_UPDATE = {"name": "Take some time", "when": "step|int == 3", "command": "sleep 20"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with cloud(tmp_path_factory.mktemp("ceph")) as site:
        hosts = " ".join(site.hosts)
        ceph = f"/opt/lab/ceph {{}} {uuid.uuid4()} {hosts}".format
        site.on_each(f"{ceph('monitor')}; /opt/lab/proxy api {hosts}; systemctl start haproxy")
        site.shell(site.client, ceph("client"))
        site.osds = dict(zip(site.hosts, site.on_each(ceph("osd")), strict=True))
        site.shell(site.client, "ceph osd pool create lab 8; ceph osd pool application enable lab rbd")
        site.ceph = ceph
        yield site


@pytest.fixture(autouse=True)
def whole(site):
    services = {"haproxy": [], "ceph_mon": [], "ceph_osd": [*CEPH_TASKS, SLOW_UPDATE], "api": API_TASKS}
    site.role("Storage", services, osds=site.osds)
    site.on_each("systemctl reset-failed")
    wait_until_clean(site)


def wait_until_clean(site):
    site.wait_for(site.client, r"ceph pg stat | grep -qE '^([0-9]+) pgs: \1 active\+clean;'")


def with_noout(site):
    osds = json.loads(site.shell(site.client, "ceph osd dump --format json"))["osds"]
    numbers = {str(osd["osd"]) for osd in osds if "noout" in osd["state"]}
    return [host for host in site.hosts if site.osds[host] in numbers]


def drained(site):
    script = "echo show stat | socat - /var/lib/haproxy/stats | grep internalapi | grep -c ,UP, || true"
    return [3 - int(count) for count in site.on_each(script)]


def test_an_update_under_writes(site):
    """The health command fails on any noout, as an operator's would."""
    healthy = "! ceph health | grep -qiE 'noout|flags'"
    with site.under_load("ceph") as requests:
        site.start(upstep_id="one", upstep_health_commands=[healthy]).result(succeeds=True)
    objects = of_kind(requests, "object")
    samples = [request["answer"] for request in of_kind(requests, "states") if "error" not in request]
    states = Counter(state for sample in samples for state in sample)
    slowest = max(request["ended"] - request["started"] for request in objects)
    print(f"{len(objects)} objects, the slowest in {slowest:.1f} s; {len(samples)} samples: {states}")
    assert site.versions() == ["one"] * 3 and len(objects) > 100
    assert failed(objects) == [] and all(request["kept"] for request in objects)
    assert any("undersized" in state for state in states), "the OSDs were never missed"
    # A group changes hands whenever an OSD comes or goes.
    assert {state for state in states if "active" not in state.split("+")} <= {"peering"}
    assert with_noout(site) == []


def test_the_driver_holds_the_run_for_an_osd_that_is_down(site):
    record(site, Ceph, "whole")
    down = site.hosts[2]
    site.shell(down, f"systemctl stop ceph-osd@{site.osds[down]}")
    try:
        site.wait_for(site.client, "ceph osd stat | grep -q '2 up'")
        record(site, Ceph, "osd-down")
        site.assert_held("ceph", f"osd.{site.osds[down]} on {down} is down")
    finally:
        site.shell(down, f"systemctl start ceph-osd@{site.osds[down]}")


def test_what_a_killed_run_has_changed_is_named_and_put_back_and_the_operators_noout_stays(site):
    victim, theirs, _ = site.hosts
    site.shell(site.client, f"ceph osd add-noout {site.osds[theirs]}; ceph osd set noout")
    site.shell(victim, "touch /srv/hold")
    command = ("upstep.openstack.update", "--limit", f"{victim},{theirs}")
    running = site.start(*command, upstep_id="two")
    site.wait_for(victim, "[ -e /srv/held ]")
    running.kill()
    site.shell(victim, "rm /srv/hold")
    assert with_noout(site) == [victim, theirs] and drained(site) == [1, 1, 1]

    status = site.start("upstep.openstack.status").result(succeeds=True)
    assert status.says(f"not put back: drained from HAProxy, noout is set on osd.{site.osds[victim]}")

    site.start(*command, upstep_id="two", upstep_take_over=True).result(succeeds=True)
    assert with_noout(site) == [theirs] and drained(site) == [0, 0, 0]
    assert "noout" in json.loads(site.shell(site.client, "ceph osd dump --format json"))["flags"]
    site.shell(site.client, f"ceph osd rm-noout {site.osds[theirs]}; ceph osd unset noout")


def test_an_error_holds_the_run_also_in_a_cluster_of_another_name(site):
    asked = site.hosts[1]
    site.shell(site.client, "ceph osd set-nearfull-ratio 0.99")
    site.wait_for(site.client, "ceph health | grep -q HEALTH_ERR")
    record(site, Ceph, "error")
    site.shell(
        asked, f"mv /etc/ceph/ceph.conf /etc/ceph/far-site.conf; mkdir /var/lib/ceph/mon/far-site-{asked}"
    )
    try:
        site.assert_held("ceph", "its health is HEALTH_ERR: full ratio(s) out of order")
    finally:
        site.shell(
            asked, f"mv /etc/ceph/far-site.conf /etc/ceph/ceph.conf; rmdir /var/lib/ceph/mon/far-site-{asked}"
        )
        site.shell(site.client, "ceph osd set-nearfull-ratio 0.85")


def test_no_manager_holds_the_run(site):
    first = site.hosts[0]
    site.shell(first, f"systemctl stop ceph-mgr@{first}; ceph mgr fail")
    try:
        record(site, Ceph, "no-manager")
        site.assert_held("ceph", "no manager is active")
    finally:
        site.shell(first, f"systemctl start ceph-mgr@{first}")


def test_a_metadata_server_goes_only_if_another_stands_by(site):
    first, second, _ = site.hosts
    site.shell(first, site.ceph("mds"))
    site.shell(first, "ceph osd pool create meta 2; ceph osd pool create files 2; ceph fs new lab meta files")
    site.wait_for(first, "ceph mds stat | grep -q up:active")
    wait_until_clean(site)
    site.role("Storage", {"ceph_mon": [], "ceph_mds": [], "api": API_TASKS})
    record(site, Ceph, "lone-mds")
    site.assert_held("ceph", f"no metadata server stands by to take over from {first}")
    site.shell(second, site.ceph("mds"))
    site.wait_for(first, "ceph mds stat | grep -q up:standby")
    record(site, Ceph, "two-mds")


def test_a_monitor_that_cephadm_has_adopted_is_asked_through_cephadm(site):
    first, asked, _ = site.hosts
    site.shell(asked, site.ceph("adopt"))
    site.wait_for(asked, "podman ps | grep -q 'ceph-.*-mon' && ceph mon stat | grep -q 'quorum 0,1,2'")
    # Only cephadm's container has a ceph that works.
    site.shell(asked, "sed -i 's,/usr:/usr,/mnt:/usr,' /etc/containers/containers.conf")
    site.shell(
        asked, "mount --bind /usr /mnt; mount --make-private /mnt; mount --bind /bin/false /usr/bin/ceph"
    )
    note = {"when": "step|int == 1", "shell": "ceph osd dump | grep -c noout >/srv/noout"}
    site.role("Storage", {"ceph_mon": [], "ceph_osd": [note]})
    site.start("upstep.openstack.update", "--limit", first, upstep_id="adopted").result(succeeds=True)
    assert site.shell(first, "cat /srv/noout") == "1" and with_noout(site) == []
