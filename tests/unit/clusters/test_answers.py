"""How each driver reads its cluster. The answers are made up in the tools' formats, older ones included."""

import json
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

HOSTS = ["a", "b", "c"]
B = Member(frozenset("b"))


def driver(kind, answers, asked="a", **turn):
    """For the turn of a. `answers` has the output, or the status and output, for a part of each command."""

    def execute(argv, _):
        orders.append(command := " ".join(argv[6:]))
        found = next((answer for part, answer in answers.items() if part in command), "")
        status, output = found if isinstance(found, tuple) else (0, found)
        text = output if isinstance(output, str) else json.dumps(output)
        return {"stdout": f"Welcome!\nupstep-output\n{text}\n{status}\n"}

    orders = []
    turn = {"members": HOSTS, "settings": {"single_backends": "redis"}, "memory": {"own": "a"}, **turn}
    made = kind(
        Tool(execute, asked, kind.place), Turn(Member(frozenset("a"), frozenset(["192.0.2.1"])), **turn)
    )
    made.orders = orders
    return made


def verdict(question):
    try:
        read(question)
    except NotYet as reason:
        return str(reason)
    return "yes"


def pacemaker(quorum="true", rest="", **nodes):
    listed = "".join(
        f'<node name="{name}" type="member" {nodes.get(name, "online=_true_")}/>'.replace("_", '"')
        for name in HOSTS
    )
    xml = (
        f'<crm_mon><summary><current_dc with_quorum="{quorum}"/></summary><nodes>{listed}'
        f'<node name="galera-bundle-0" type="remote" online="false"/></nodes>{rest}</crm_mon>'
    )
    return {"crm_mon": xml, "crm_node": "a"}


STANDBY = "online=_true_ standby=_true_"
FAILED = (
    '<resources><clone><resource id="redis" failed="true"><node name="b"/></resource></clone></resources>'
)


def galera(**changes):
    status = {"cluster_status": "Primary", "local_state_comment": "Synced", "ready": "ON", "cluster_size": 3}
    return {"mysql": "\n".join(f"wsrep_{name}\t{value}" for name, value in (status | changes).items())}


def rabbit(queues="", **changes):
    nodes = "'rabbit@a.site',\n  'rabbit@b.site','rabbit@c.site'"
    lists = {
        "own": "'rabbit@a.site'",
        "all": nodes,
        "running": nodes,
        "drained": "",
        "serving": "x",
        "parted": "",
    }
    terms = ",\n ".join(
        f"{{{name},[{items}]}}" for name, items in {**lists, "version": "'3.6.15'", **changes}.items()
    )
    return {"eval": f"{{{terms}}}", "list_vhosts": "/", "list_queues": queues}


def haproxy(backend="api", **statuses):
    rows = [
        f"{backend},{name}.site,{number},0,{statuses.get(name, 'UP')},2" for number, name in enumerate(HOSTS)
    ]
    return {
        "show stat": "\n".join(["# pxname,svname,sid,scur,status,type", f"{backend},BACKEND,0,0,UP,1", *rows])
    }


def ceph(down=(), quorum=HOSTS, state="active+clean+scrubbing", manager=True, noout=()):
    osds = [
        {"osd": number, "in": 1, "up": int(number not in down), "state": ["noout"] * (number in noout)}
        for number in range(4)
    ]
    return {
        "quorum_status": {"monmap": {"mons": [{"name": name} for name in HOSTS]}, "quorum_names": quorum},
        "node ls": {"a.site": [0, 3], "b": [1], "c": [2]},
        "osd dump": {"osds": osds},
        "status": {
            "mgrmap": {"available": manager},
            "pgmap": {"pgs_by_state": [{"state_name": state, "count": 8}]},
        },
    }


@pytest.mark.parametrize(
    ("kind", "answers", "turn", "expected"),
    [
        (Pacemaker, pacemaker(), {}, "yes"),
        (Pacemaker, {"--as-xml": (64, "unknown option"), **pacemaker()}, {}, "yes"),
        (Pacemaker, pacemaker(c=STANDBY), {}, "yes"),
        (Pacemaker, pacemaker(b=STANDBY, c=STANDBY), {}, "b, c are in standby"),
        (Pacemaker, pacemaker(c="online=_false_"), {}, "c is down"),
        (Pacemaker, pacemaker(c="online=_true_ unclean=_true_"), {}, "c is down"),
        (Pacemaker, pacemaker(c="online=_false_"), {"excluded": ["c"]}, "only 1 of its 3"),
        (Pacemaker, pacemaker(), {"earlier": [B]}, "only 1 of its 3"),
        (Pacemaker, pacemaker(quorum="false"), {}, "no quorum"),
        (Pacemaker, pacemaker(rest=FAILED), {}, "redis on b is failed"),
        (Pacemaker, {"--wait": (124, ""), **pacemaker()}, {}, "still moving"),
        (Galera, galera(), {"asked": "c"}, "yes"),
        (Galera, galera(local_state_comment="Donor/Desynced"), {"asked": "b"}, "b is Donor/Desynced"),
        (Galera, galera(cluster_status="non-Primary"), {}, "a is not in the primary"),
        (Galera, galera(cluster_size=2), {"asked": "c"}, "c sees 2 of 3"),
        (
            Galera,
            galera(cluster_size=2),
            {"asked": "b", "members": HOSTS[:2], "excluded": ["c"]},
            "only 1 of its 3",
        ),
        (Galera, {"mysql": (1, "ERROR 2002 (HY000)")}, {"asked": "c"}, "not running on c"),
        (Galera, galera(provider_name="", cluster_status="Disconnected"), {"members": ["a"]}, "yes"),
        (RabbitMQ, rabbit(), {}, "yes"),
        (RabbitMQ, {"eval": (70, "Error: {:noproc, ...}")}, {}, "not running on a"),
        (RabbitMQ, rabbit(running="'rabbit@a.site','rabbit@b.site'"), {}, "rabbit@c.site is down"),
        (RabbitMQ, rabbit(parted="rabbit@b"), {}, "rabbit@b is in another partition"),
        (RabbitMQ, rabbit(drained="rabbit@b"), {}, "rabbit@b is in maintenance"),
        (RabbitMQ, rabbit("q\t<rabbit@a.site.1.2.3>\t[<rabbit@b.1.2.3>]\t[]"), {}, "queue q is in step"),
        (RabbitMQ, rabbit("q\t<rabbit@a.site.1.2.3>\t[<rabbit@b.1.2.3>]\t[<rabbit@b.1.2.3>]"), {}, "yes"),
        (RabbitMQ, {"critical": (69, "queue q"), **rabbit(version="'3.9.1'")}, {}, "lose its quorum"),
        (RabbitMQ, {"critical": (127, ""), **rabbit()}, {}, "yes"),
        (HAProxy, haproxy(), {}, "yes"),
        (HAProxy, haproxy(c="DOWN"), {}, "c.site is down in the backend api on a"),
        (HAProxy, haproxy(c="UP 1/5"), {}, "c.site is down"),
        (HAProxy, haproxy(c="MAINT"), {}, "yes"),
        (HAProxy, haproxy(c="MAINT"), {"earlier": [B]}, "drained or leaving"),
        (HAProxy, haproxy("redis", b="DOWN", c="DOWN"), {}, "yes"),
        (HAProxy, haproxy(a="DOWN", b="DOWN", c="DOWN"), {}, "yes"),
        (HAProxy, haproxy(a="DOWN"), {"resumed": True}, "yes"),
        (HAProxy, {"show stat": (3, "")}, {"asked": "c"}, "no proxy runs on b, c"),
        (Ceph, ceph(), {}, "yes"),
        (Ceph, ceph(down=[2]), {}, "osd.2 on c is down"),
        (Ceph, ceph(quorum=["a", "b"]), {}, "c is down"),
        (Ceph, ceph(state="active+recovering"), {}, "8 placement groups are active+recovering"),
        (Ceph, ceph(manager=False), {}, "no manager"),
        (Ceph, {"ok-to-stop 0 3": (16, "unsafe"), **ceph()}, {}, "not ok to stop: unsafe"),
        (Ceph, ceph(down=[0], quorum=["b", "c"]), {"resumed": True}, "yes"),
        (Ceph, {**ceph(), "node ls": {}}, {"services": ["ceph_osd"]}, "knows no OSD on a host called a"),
    ],
)
def test_whether_a_host_may_go(kind, answers, turn, expected):
    assert expected in verdict(driver(kind, answers, **turn).ready)


@pytest.mark.parametrize("kind", [Pacemaker, Galera, RabbitMQ, HAProxy, Ceph])
@pytest.mark.parametrize("answer", ["", "<html/>", "{}", "[]", "null", "OK", (1, ""), (124, ""), (127, "")])
def test_an_answer_that_cannot_be_read_is_never_a_yes(kind, answer):
    cluster = driver(kind, {"": answer})
    assert "yes" not in (verdict(cluster.ready), verdict(cluster.whole))


@pytest.mark.parametrize(
    ("kind", "answers", "turn", "keys"),
    [
        (Pacemaker, pacemaker(), {}, ["a"]),
        (Pacemaker, pacemaker(), {"plan_leaves_cluster": True}, []),
        (Pacemaker, pacemaker(a=STANDBY), {}, []),
        (RabbitMQ, rabbit(), {}, []),
        (RabbitMQ, rabbit(version="'3.10.8'"), {}, ["rabbit@a.site"]),
        (RabbitMQ, rabbit(version="'3.10.8'", drained="'rabbit@a.site'"), {}, []),
        (HAProxy, haproxy(), {}, ['["a", "api", "a.site"]']),
        (HAProxy, haproxy(a="DRAIN"), {}, []),
        (HAProxy, {"set server": "Permission denied.", **haproxy()}, {}, []),
        (Ceph, ceph(noout=[3]), {}, ["0"]),
    ],
)
def test_only_what_is_not_so_already_is_changed(kind, answers, turn, keys):
    assert list(driver(kind, answers, **turn).changes_to_make()) == keys


def test_osds_that_go_together_are_asked_about_together():
    cluster = driver(
        Ceph, {**ceph(), "quorum_status": {"monmap": {"mons": []}, "quorum_names": []}}, earlier=[B]
    )
    cluster.ready()
    assert cluster.orders[-1].endswith("ok-to-stop 0 1 3")


def test_a_server_that_someone_has_put_in_maintenance_since_stays_there():
    cluster = driver(HAProxy, haproxy(a="MAINT"))
    cluster.undo(['["a", "api", "a.site"]'])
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
