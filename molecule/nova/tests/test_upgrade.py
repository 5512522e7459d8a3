"""One upgrade, in order. Converge has upgraded the control hosts, and a client runs throughout."""

import json
import re
from collections import Counter

CONDUCTOR = "openstack-nova-conductor"
TASK = "OS-EXT-STS:task_state"
CHOICE = re.compile(r"Automatically selected compute RPC version (\S+)")


def choices(cloud):
    """The RPC versions that the conductors have chosen since they last started."""
    logs = (
        cloud.log(name, "conductor").rpartition("Starting conductor node")[2] for name in cloud.controllers
    )
    return {version for log in logs for version in CHOICE.findall(log)}


def rebuild_completes(cloud, server_id, compute):
    def rebuilds():
        return cloud.log(compute, "compute").count(f"{server_id}] Rebuilding instance")

    before = rebuilds()
    cloud.rebuild(server_id)
    cloud.wait(lambda: not cloud.server(server_id)[TASK])
    return cloud.server(server_id)["status"] == "ACTIVE" and rebuilds() == before + 1


def restart_conductors(cloud, edit):
    for name in cloud.controllers:
        starts = cloud.log(name, "conductor").count("Starting conductor node")
        cloud.shell(name, f"crudini {edit} && systemctl restart {CONDUCTOR}")
        cloud.wait(lambda: cloud.log(name, "conductor").count("Starting conductor node") > starts)  # noqa: B023


def test_the_control_hosts_are_new_and_pinned(cloud):
    assert [(cloud.release(name), cloud.pin(name)) for name in cloud.controllers] == [("27", "auto")] * 2
    assert [cloud.release(name) for name in cloud.computes] == ["26"] * 3
    record = json.loads(cloud.shell("nova-ctl1", "cat /var/lib/upstep/nova-pins.json"))
    assert record["before"] == {"/etc/nova/nova.conf": {"compute": None}}


def test_a_rebuild_on_an_old_compute_needs_the_pin(cloud):
    old = cloud.computes[0]
    server_id = cloud.boot("rebuilt", old)
    assert rebuild_completes(cloud, server_id, old)
    assert choices(cloud) == {"6.1"}
    assert "UnsupportedVersion" not in cloud.log(old, "compute")

    restart_conductors(cloud, "--del /etc/nova/nova.conf upgrade_levels compute")
    cloud.rebuild(server_id)
    cloud.wait(lambda: "Endpoint does not support RPC version 6.2" in cloud.log(old, "compute"))
    restart_conductors(cloud, "--set /etc/nova/nova.conf upgrade_levels compute auto")
    assert cloud.server(server_id)[TASK] == "rebuilding"
    assert cloud.log(old, "compute").count(f"{server_id}] Rebuilding instance") == 1

    cloud.api("DELETE", f"/servers/{server_id}")
    cloud.wait(lambda: not cloud.api("GET", "/servers?name=rebuilt")["servers"])


def test_no_room_stops_the_run_before_the_compute_stops(cloud):
    first, second, _ = cloud.computes
    only_room = f"/os-services/{cloud.compute_services()[second]['id']}"
    cloud.api("PUT", only_room, {"status": "disabled"})
    output = cloud.run("no-room", "upgrade", "--limit", first, succeeds=False)
    cloud.api("PUT", only_room, {"status": "enabled"})
    assert f"cannot leave {first}" in output and "No valid host" in output
    assert not cloud.host(first).file("/var/log/nova/guests-at-stop").exists
    assert cloud.release(first) == "26"


def test_a_run_killed_during_a_drain_resumes(cloud):
    first, second, _ = cloud.computes
    playbook = cloud.start("killed", "upgrade", "--limit", f"{first},{second}")
    moving = f"/servers?host={first}&status=MIGRATING"
    cloud.wait(lambda: playbook.poll() is not None or cloud.api("GET", moving)["servers"], seconds=600)
    assert playbook.poll() is None, (cloud.folder / "killed.log").read_text()[-6000:]
    cloud.kill(playbook)
    assert cloud.shell(first, "ls /var/lib/nova/guests") != ""
    assert cloud.compute_services()[first]["disabled_reason"] == "upstep: zed-to-antelope"

    cloud.run("resumed", "upgrade", "--limit", f"{first},{second}", "-e", "upstep_take_over=true")
    assert [cloud.release(name) for name in cloud.computes] == ["27", "27", "26"]


def test_finalize_refuses_while_one_compute_is_old(cloud):
    output = cloud.run("refused", "finalize", succeeds=False)
    assert "nova-cmp3 is not upgraded" in output
    assert "nova-compute on nova-cmp3 still reports service version 64, not 66" in output
    assert [cloud.pin(name) for name in cloud.computes[:2]] == ["zed", "zed"]
    # These conductors were restarted above, and the drains have since made them choose again.
    assert choices(cloud) == {"6.1"}


def test_after_finalize_the_conductor_chooses_the_new_version(cloud):
    cloud.run("rest", "upgrade")
    assert choices(cloud) == {"6.1"}
    cloud.run("finalize", "finalize")
    assert [cloud.pin(name) for name in (*cloud.controllers, *cloud.computes)] == ["auto"] * 2 + [""] * 3
    compute = cloud.computes[0]
    assert rebuild_completes(cloud, cloud.boot("rebuilt", compute), compute)
    assert choices(cloud) == {"6.2"}


def test_each_database_step_ran_once(cloud):
    commands = [
        cloud.shell(name, "grep '^nova-manage' /var/log/nova/commands || :") for name in cloud.controllers
    ]
    assert [text.splitlines() for text in commands] == [
        [
            "nova-manage api_db sync",
            "nova-manage db sync",
            "nova-manage db online_data_migrations --max-count 1000",
        ],
        [],
    ]


def test_no_compute_was_upgraded_while_it_held_a_server(cloud):
    for name in cloud.computes:
        # The second stop is finalize's restart, which leaves running servers alone.
        at_upgrade, _ = cloud.shell(name, "cat /var/log/nova/guests-at-stop").split()
        assert at_upgrade == "0"


def test_only_the_operators_compute_is_still_disabled(cloud):
    services = {
        name: (s["state"], s["status"], s["disabled_reason"]) for name, s in cloud.compute_services().items()
    }
    enabled = ("up", "enabled", None)
    assert services == {
        "nova-cmp1": enabled,
        "nova-cmp2": enabled,
        "nova-cmp3": ("up", "disabled", "bad fan"),
    }


def test_the_client_saw_no_failure(cloud):
    assert cloud.host("nova-infra").service("lab-client").is_running
    log = cloud.shell("nova-infra", "systemctl stop lab-client && cat /var/log/lab-client.jsonl")
    requests = [json.loads(line) for line in log.splitlines()]
    kinds = Counter(request["kind"] for request in requests)
    failures = [request["error"] for request in requests if request["error"]]
    seconds = sorted(request["end"] - request["start"] for request in requests)
    print(f"\n{len(requests)} requests {dict(kinds)} in {requests[-1]['end'] - requests[0]['start']:.0f} s")
    print(f"{len(failures)} failed; median {seconds[len(seconds) // 2]:.2f} s, slowest {seconds[-1]:.1f} s")
    for name in (*cloud.controllers, *cloud.computes):
        units = json.loads(cloud.shell(name, "cat /var/lib/upstep/journal-upgrade.json"))["units"]
        print(
            name,
            {unit: [round(to - since) for since, to in units[unit]["outages"]] for unit in units},
            "s down",
        )

    assert failures == []
    assert min(kinds[kind] for kind in ("list", "show", "reboot")) >= 10
    for listed in (request["servers"] for request in requests if request["kind"] == "list"):
        assert len(listed) == 6 and "ERROR" not in listed.values(), listed
    cloud.wait(lambda: {s["status"] for s in cloud.api("GET", "/servers/detail")["servers"]} == {"ACTIVE"})
    guests = [
        guest for name in cloud.computes for guest in cloud.shell(name, "ls /var/lib/nova/guests").split()
    ]
    assert sorted(guests) == sorted(server["id"] for server in cloud.api("GET", "/servers")["servers"])
