"""How each driver reads its cluster. The answers are recorded ones, some with a word changed."""

import json
import re
import subprocess

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.ceph import Ceph
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.cluster import Member, Turn
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.galera import Galera
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.haproxy import HAProxy
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.pacemaker import Pacemaker
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.patience import (
    Patience,
    read,
)
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.rabbitmq import RabbitMQ
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.swift import Swift
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.tool import (
    Absent,
    NotRunning,
    NotYet,
    Place,
    Tool,
)
from support.answers import SETTINGS, question_in, recorded
from support.shared import SHARED, needs_shared

HOSTS = ["a", "b", "c"]
B = Member(frozenset("b"))
KINDS = {kind.title.lower(): kind for kind in (Pacemaker, Galera, RabbitMQ, HAProxy, Ceph)}
SUSPEND = {"settings": {"fencing": "suspend"}}


def driver(kind, answers, asked="a", host="a", **turn):
    """`answers` has the output, or the status and output, for a command or else for a part of it."""

    def execute(argv, _):
        orders.append(command := question_in(argv))
        parts = (answer for part, answer in answers.items() if part in " ".join(argv[7:]))
        found = answers.get(command) or next(parts, "")
        status, output = found if isinstance(found, tuple) else (0, found)
        text = output if isinstance(output, str) else json.dumps(output)
        return {"stdout": f"Welcome!\nupstep-output\n{text}\n{status}\n"}

    orders = []
    turn = {"members": HOSTS, "settings": SETTINGS, "memory": {"own": "a"}, **turn}
    made = kind(Tool(execute, asked, kind.place), Turn(Member(frozenset([host])), **turn))
    made.orders = orders
    return made


def replayed(name, edits=(), **turn):
    """`edits` replaces regular expressions in the answers. A pair is a command's whole answer."""
    kind = name.partition("-")[0]
    # A driver that says no asks no further.
    answers = recorded(f"{kind}-whole") | recorded(name)
    for old, new in dict(edits).items():
        if isinstance(new, tuple):
            answers = {old: new} | {key: new if old in key else it for key, it in answers.items()}
        else:
            assert any(re.search(old, text) for _, text in answers.values()), old
            answers = {key: (status, re.sub(old, new, text)) for key, (status, text) in answers.items()}
    return driver(KINDS[kind], answers, **turn)


def verdict(question):
    try:
        read(question)
    except NotYet as reason:
        return str(reason)
    return "yes"


def node(name, attribute):
    return {f'(<node name="{name}" [^>]*? {attribute}=)"false"': r'\1"true"'}


def server(name, status, backend="api"):
    return {rf"(?m)^({backend},{name}\.[^A-Z]*),UP,": rf"\1,{status},"}


def with_hosts(service):
    return {"services": [service], "hosts_of": lambda name: HOSTS * (name == service)}


ONE_BROKER = {r"\{(all|running),\[[^\]]*\]": r"{\1,['rabbit@a']"}
OLD_BROKER = {"3.10.8": "3.6.15"}
NO_OWN_OSD = {r'"a":\[\d\],?': ""}
GROUPS = '"state_name":"active.clean"'
NO_OTHER_PROXY = {r'(podman" role=)"Started"([^>]*>\s*<node name="[bc]")': r'\1"Stopped"\2'}


@pytest.mark.parametrize(
    ("name", "edits", "turn", "expected"),
    [
        ("pacemaker-whole", {}, {}, "yes"),
        ("pacemaker-whole", {"Promoted": "Master"}, {}, "yes"),
        ("pacemaker-whole", {"Promoted": "Unpromoted"}, {}, "no copy of galera-bundle is promoted"),
        ("pacemaker-whole", {}, {"settings": {"fencing": ""}}, "fencing is on"),
        ("pacemaker-standby", {}, {}, "yes"),
        ("pacemaker-standby", node("b", "standby"), {}, "b, c are in standby"),
        ("pacemaker-member-down", {}, {}, "c is down"),
        ("pacemaker-whole", node("c", "unclean"), {}, "c is down"),
        ("pacemaker-whole", {}, {"members": [*HOSTS, "x"]}, "x is down"),
        ("pacemaker-member-down", {}, {"members": HOSTS[:2], "excluded": ["c"]}, "only 1 of its 3"),
        ("pacemaker-whole", {}, {"earlier": [B]}, "only 1 of its 3"),
        ("pacemaker-whole", {'with_quorum="true"': 'with_quorum="false"'}, {}, "no quorum"),
        ("pacemaker-whole", {"S_IDLE": "S_TRANSITION_ENGINE"}, {}, "in the state S_TRANSITION_ENGINE"),
        (
            "pacemaker-whole",
            {'(id="fence" .*role=)"Started"': r'\1"Starting"', "S_IDLE": "S_POLICY_ENGINE"},
            {},
            "fence is starting",
        ),
        ("pacemaker-replica-stopped", {}, {}, "rabbitmq-bundle is stopped on c"),
        ("pacemaker-replica-stopped", {}, {"host": "c", "resumed": True}, "yes"),
        ("pacemaker-whole", NO_OTHER_PROXY, {}, "no other replica of galera-bundle"),
        ("pacemaker-maintenance", {}, {}, "the cluster is in maintenance mode"),
        ("pacemaker-whole", node("a", "maintenance"), {}, "a is in maintenance mode"),
        ("pacemaker-locked", {}, {}, "b holds TripleO's shutdown lock"),
        ("pacemaker-locked", {'"b:': '"a:'}, {}, "yes"),
        ("pacemaker-locked", {r'"b:\d+': '"b:1'}, {}, "yes"),
        ("pacemaker-remote-dead", {}, {}, "the remote node d is down"),
        ("pacemaker-remote-dead", {}, {"all_excluded": ["d"]}, "yes"),
        ("pacemaker-remote-dead", {}, {"host": "d"}, "d is down"),
        ("pacemaker-replica-stopped", {}, {"host": "d"}, "yes"),
        ("pacemaker-whole", {}, {"host": "x"}, "it knows no node called x"),
        ("galera-whole", {}, {"asked": "c"}, "yes"),
        ("galera-whole", {"Synced": "Donor/Desynced"}, {"asked": "b"}, "b is Donor/Desynced"),
        ("galera-whole", {"Primary": "non-Primary"}, {}, "a is not in the primary"),
        ("galera-member-down", {}, {"asked": "c"}, "c sees 2 of 3"),
        (
            "galera-member-down",
            {},
            {"asked": "b", "members": HOSTS[:2], "excluded": ["c"]},
            "only 1 of its 3",
        ),
        ("galera-whole", {"mysql": (1, "ERROR 2002 (HY000)")}, {"asked": "c"}, "not running on c"),
        ("galera-whole", {"name\tGalera": "name\t", "Primary": "Disconnected"}, {"members": ["a"]}, "yes"),
        ("rabbitmq-whole", {}, {}, "yes"),
        ("rabbitmq-whole", {"eval": (70, "Error: {:noproc, ...}")}, {}, "not running on a"),
        ("rabbitmq-forgotten", {}, {}, "c is down"),
        ("rabbitmq-forgotten", {}, {"members": ["x", "y", "z"]}, "of the inventory's 3 members"),
        ("rabbitmq-forgotten", {}, {"members": HOSTS[:2], "excluded": ["c"]}, "only 1 of its 3"),
        ("rabbitmq-whole", ONE_BROKER, {}, "b, c are down"),
        ("rabbitmq-whole", ONE_BROKER, {"members": ["a"]}, "yes"),
        ("rabbitmq-whole", {r"parted,\[": "parted,[rabbit@b"}, {}, "rabbit@b is in another partition"),
        ("rabbitmq-whole", {r"drained,\[": "drained,[rabbit@b"}, {}, "rabbit@b is in maintenance"),
        ("rabbitmq-whole", {r"critical,\[": 'critical,["2"'}, {}, "2 quorum queue(s) would lose"),
        ("haproxy-whole", {}, {}, "yes"),
        ("haproxy-member-down", {}, {}, "c.internalapi.localdomain is down in the backend"),
        ("haproxy-whole", server("c", "UP 1/5"), {}, "is down in the backend api on a"),
        ("haproxy-whole", server("c", "MAINT"), {}, "yes"),
        ("haproxy-whole", server("c", "MAINT"), {"earlier": [B]}, "drained or leaving"),
        ("haproxy-whole", server("[bc]", "DOWN") | {"(?m)^api,": "redis,"}, {}, "yes"),
        ("haproxy-whole", server("[abc]", "DOWN"), {}, "yes"),
        ("haproxy-whole", server("a", "DOWN"), {"resumed": True}, "yes"),
        ("haproxy-whole", {"show stat": (3, "")}, {"asked": "c"}, "no proxy runs on b, c"),
        ("ceph-whole", {}, {}, "yes"),
        ("ceph-osd-down", {}, {}, "on c is down"),
        ("ceph-osd-down", {}, {"host": "c", "resumed": True}, "yes"),
        ("ceph-whole", {r'("quorum_names":)\[.*?\]': r'\1["a","b"]'}, {}, "c is down"),
        ("ceph-whole", {GROUPS: '"state_name":"active+recovering"'}, {}, "groups are active+recovering"),
        ("ceph-whole", NO_OWN_OSD | {GROUPS: '"state_name":"active+recovering"'}, {}, "yes"),
        ("ceph-whole", NO_OWN_OSD | {GROUPS: '"state_name":"down"'}, {}, "placement groups are down"),
        ("ceph-no-manager", NO_OWN_OSD, {}, "no manager"),
        ("ceph-no-manager", NO_OWN_OSD, {"resumed": True, "services": ["ceph_mgr"]}, "yes"),
        ("ceph-error", {}, {}, "its health is HEALTH_ERR: full ratio(s) out of order"),
        ("ceph-whole", {"ok-to-stop": (16, "unsafe")}, {}, "not ok to stop: unsafe"),
        ("ceph-whole", NO_OWN_OSD, {"services": ["ceph_osd"]}, "knows no OSD on a host called a"),
        ("ceph-whole", {}, with_hosts("ceph_mgr"), "no manager stands by to take over from a"),
        ("ceph-lone-mds", {}, with_hosts("ceph_mds"), "no metadata server stands by to take over from a"),
        (
            "ceph-lone-mds",
            {'"name":"a","rank"': '"name":"mds.a.xyz","rank"'},
            with_hosts("ceph_mds"),
            "mds.a.xyz",
        ),
        ("ceph-two-mds", {}, with_hosts("ceph_mds"), "yes"),
        ("ceph-two-mds", {"up:active": "up:replay"}, {}, "the file system lab lacks an active"),
    ],
)
def test_whether_a_host_may_go(name, edits, turn, expected):
    assert expected in verdict(replayed(name, edits, **turn).ready)


@pytest.mark.parametrize(
    ("name", "edits", "turn", "expected"),
    [
        *((f"{kind}-whole", {}, {}, "yes") for kind in KINDS),
        ("pacemaker-replica-stopped", {}, {"host": "c"}, "rabbitmq-bundle is stopped on c"),
        ("pacemaker-maintenance", {}, {}, "maintenance mode"),
        ("pacemaker-locked", {}, {}, "b holds TripleO's shutdown lock"),
        ("pacemaker-locked", {}, {"host": "b"}, "b holds TripleO's shutdown lock"),
        ("pacemaker-locked", {}, {"later": [B]}, "yes"),
        (
            "pacemaker-whole",
            {'(id="vip" .*role=)"Started"': r'\1"Stopped"'},
            {"memory": {"ran": {"vip"}}},
            "vip is",
        ),
        ("pacemaker-remote-dead", {}, {"host": "d"}, "d is not online"),
        ("pacemaker-remote-dead", {}, {"all_excluded": ["d"]}, "yes"),
        ("rabbitmq-forgotten", {}, {}, "c is down"),
        ("rabbitmq-forgotten", {}, {"later": [Member(frozenset("c"))]}, "yes"),
        ("haproxy-whole", {"show": (3, "")}, {}, "it is not running on a"),
        ("haproxy-whole", {"show": (3, "")}, {"memory": {"had_no_proxy": True}}, "yes"),
        ("ceph-error", {}, {}, "HEALTH_ERR"),
        ("ceph-lone-mds", {}, {"host": "b", "services": ["ceph_mds"]}, "metadata server is not back"),
    ],
)
def test_whether_a_host_is_whole(name, edits, turn, expected):
    assert expected in verdict(replayed(name, edits, **turn).whole)


@needs_shared
@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("2.1.2-bundles", "yes"),
        ("2.1.2-bundle-replica-stopped", "httpd-bundle is stopped on cluster01"),
        ("2.1.7-maintenance-mode", "the cluster is in maintenance mode"),
        ("2.1.7-failed-monitor", "failed, until"),
    ],
)
def test_pacemakers_own_samples(sample, expected):
    """Also where crm_mon has lost its old option."""
    text = (SHARED / f"samples/pacemaker/crm_mon-{sample}.xml").read_text()
    edits = {"--as-xml": (64, "unknown option"), "--output-as": (0, text), "crmadmin": (0, "S_IDLE")}
    turn = {"host": "cluster01", "members": ["cluster01", "cluster02"]}
    cluster = replayed("pacemaker-whole", edits, **turn)
    assert expected in verdict(cluster.ready) and expected in verdict(cluster.whole)


@pytest.mark.parametrize("kind", KINDS.values())
@pytest.mark.parametrize("answer", ["", "<html/>", "{}", "[]", "null", "OK", (1, ""), (124, ""), (127, "")])
def test_an_answer_that_cannot_be_read_is_never_a_yes(kind, answer):
    cluster = driver(kind, {"": answer})
    assert "yes" not in (verdict(cluster.ready), verdict(cluster.whole))


def vip_on(host):
    return {r'(id="vip" .*\s*<node name=)"."': rf'\1"{host}"'}


FENCING_OFF = vip_on("b") | {'stonith-enabled="true"': 'stonith-enabled="false"'}
SERVERS = [f'["a", "{backend}", "a.internalapi.localdomain"]' for backend in ("api", "mysql", "rabbitmq")]


@pytest.mark.parametrize(
    ("name", "edits", "turn", "keys"),
    [
        ("pacemaker-whole", vip_on("b"), {}, ["a"]),
        ("pacemaker-whole", vip_on("b"), {"plan_leaves_cluster": True}, []),
        ("pacemaker-whole", vip_on("a"), {"plan_leaves_cluster": True}, ["upstep-ban vip a"]),
        ("pacemaker-standby", {}, {"host": "c"}, []),
        ("pacemaker-whole", vip_on("b"), SUSPEND, ["stonith-enabled", "a"]),
        ("pacemaker-whole", {}, {**SUSPEND, "host": "d"}, ["stonith-enabled"]),
        ("pacemaker-whole", FENCING_OFF, SUSPEND, ["a"]),
        ("pacemaker-whole", FENCING_OFF, {**SUSPEND, "is_shared": bool}, ["stonith-enabled", "a"]),
        ("rabbitmq-whole", OLD_BROKER, {}, []),
        ("rabbitmq-whole", {}, {}, ["rabbit@a"]),
        ("rabbitmq-whole", {r"drained,\[": "drained,['rabbit@a'"}, {}, []),
        ("galera-whole", {}, {}, ["tripleo_clustercheck"]),
        ("galera-whole", {}, {"is_drained": True}, []),
        ("galera-whole", {"is-active": (3, "")}, {}, []),
        ("haproxy-whole", {}, {}, SERVERS),
        ("haproxy-whole", server("a", "DRAIN"), {}, SERVERS[1:]),
        ("haproxy-whole", {"set server": (0, "Permission denied.")}, {}, []),
        ("ceph-whole", {r'"exists",': '"exists","noout",'}, {}, []),
    ],
)
def test_only_what_is_not_so_already_is_changed(name, edits, turn, keys):
    assert list(replayed(name, edits, **turn).changes_to_make()) == keys


@pytest.mark.parametrize(("host", "released"), [("a", False), ("b", True)])
def test_a_host_releases_only_its_own_shutdown_lock(host, released):
    cluster = replayed("pacemaker-locked", host=host, plan_leaves_cluster=True)
    verdict(cluster.whole)
    assert any("--delete" in order for order in cluster.orders) == released


def test_osds_that_go_together_are_asked_about_together():
    cluster = replayed("ceph-whole", {r'"mons":\[': '"mons":[],"were":['}, earlier=[B])
    cluster.ready()
    assert re.search(r"ok-to-stop \d \d$", cluster.orders[-1])


def test_a_server_that_someone_has_put_in_maintenance_since_stays_there():
    cluster = replayed("haproxy-whole", server("a", "MAINT"))
    cluster.undo(SERVERS[:1])
    assert not any("set server" in order for order in cluster.orders)


def test_the_wait_says_each_reason_once_and_counts_no_excused_time():
    now, said = [0], []

    def question():
        raise NotYet("early" if now[0] < 30 else "late")

    def sleep(seconds):
        now[0] += seconds

    with pytest.raises(NotYet, match="late"):
        Patience(0, 20, said.append, lambda: now[0] <= 40, lambda: now[0], sleep).until(question)
    assert (said, now) == (["early", "late"], [60])


@pytest.mark.parametrize(
    ("engine", "running", "marked", "installed", "expected"),
    [
        ("podman", "db-bundle-podman-0", True, False, "podman exec --user root db-bundle-podman-0 echo host"),
        ("docker", "db-bundle-docker-1", True, True, "docker exec --user root db-bundle-docker-1 echo host"),
        ("podman", "other", False, True, "host"),
        ("podman", "other", True, True, NotRunning),
        ("none", "", True, True, NotYet),
        ("none", "", False, False, Absent),
    ],
)
def test_where_the_tool_runs(tmp_path, engine, running, marked, installed, expected):
    for name in ("podman", "docker"):
        works = f'[ "$1" = ps ] && echo {running} || echo {name} "$@"' if name == engine else "exit 1"
        (tmp_path / name).write_text(f"#!/bin/sh\n{works}\n")
        (tmp_path / name).chmod(0o755)

    def execute(argv, stdin):
        path = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
        return {"stdout": subprocess.run(argv, input=stdin, env=path, capture_output=True, text=True).stdout}

    tool = Tool(execute, "a", Place("db-bundle-.*", str(tmp_path) * marked, str(installed).lower()))
    if isinstance(expected, str):
        assert tool.text("echo", "host") == expected
    else:
        with pytest.raises(NotYet) as raised:
            tool.text("echo", "host")
        assert raised.type is expected


SWIFT = {
    "for folder": "[account]\nbind_ip = fd00::1\nbind_port = 6002\n"
    "[object]\nbind_ip = 0.0.0.0\nbind_port = 6000",
    "[fd00::1]:6002/healthcheck": "OK",
    "127.0.0.1:6000/healthcheck": "OK",
    "6000/recon/unmounted": [{"device": "d1", "mounted": False}],
}


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({}, "yes"),
        ({"[fd00::1]:6002/healthcheck": (7, "")}, "its account server is not running on a"),
        (
            {"127.0.0.1:6000/healthcheck": "DISABLED BY FILE"},
            "its object server on a says 'DISABLED BY FILE', and not OK",
        ),
        ({"6000/recon/unmounted": [{"device": "d1"}, {"device": "sdb"}]}, "sdb is no longer mounted on a"),
        ({"for folder": ""}, "no storage server is configured on a"),
    ],
)
def test_swift_is_whole_when_its_servers_answer_and_have_lost_no_drive(answers, expected):
    memory = {}
    assert verdict(driver(Swift, SWIFT, memory=memory).ready) == "yes"
    assert verdict(driver(Swift, {**SWIFT, **answers}, memory=memory).whole) == expected


def test_swift_keeps_a_majority_of_its_hosts():
    assert verdict(driver(Swift, SWIFT, earlier=[B]).ready) == "only 1 of its 3 members would be left"
