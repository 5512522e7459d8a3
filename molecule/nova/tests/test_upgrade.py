"""One upgrade, in order. Converge has upgraded the control hosts, and a client runs throughout."""

import json
import re
from collections import Counter

CONDUCTOR = "openstack-nova-conductor"
TASK = "OS-EXT-STS:task_state"
ZEDS_SCHEMA = "ccb0fa1a2252"
DATABASES = ("nova_cell0", "nova", "nova_cell2")
UNMIGRATED_ROW = """set foreign_key_checks = 0;
    insert into pci_devices
    (compute_node_id, deleted, address, product_id, vendor_id, dev_type, label, status)
    values (999, 0, '0000:00:01.0', '1', '1', 'type-PCI', 'lab', 'available')"""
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


def test_the_control_hosts_are_new_and_started_with_the_pin_that_puppet_wrote(cloud):
    hosts = (*cloud.controllers, cloud.cell)
    assert [(cloud.release(name), cloud.pins_logged(name)) for name in hosts] == [
        ("27", ["None", "auto"])
    ] * 3
    assert [cloud.release(name) for name in cloud.computes] == ["26"] * 4
    assert "compute=auto" in cloud.shell("nova-ctl1", "cat /etc/nova/nova.conf")
    record = json.loads(cloud.shell("nova-ctl1", "cat /var/lib/upstep/nova-pins.json"))
    assert record["before"] == {"/etc/nova/nova.conf": {"compute": None}}


def test_every_cells_schema_is_new(cloud):
    head = cloud.shell("nova-ctl1", "nova-manage db version").split()[-1]
    assert head != ZEDS_SCHEMA
    assert [cloud.sql(name, "select version_num from alembic_version") for name in DATABASES] == [head] * 3


def test_auto_is_refused_on_a_compute_that_has_the_api_database(cloud):
    output = cloud.run(
        "auto", "upgrade", "--limit", "nova-cmp2", "-e", "upstep_nova_pin=auto", succeeds=False
    )
    assert "DBNotAllowed" in output and re.search(r"static pin \W+6.1\W+, which zed speaks", output)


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
    first, second, *_ = cloud.computes
    only_room = f"/os-services/{cloud.compute_services()[second]['id']}"
    cloud.api("PUT", only_room, {"status": "disabled"})
    output = cloud.run("no-room", "upgrade", "--limit", first, succeeds=False)
    cloud.api("PUT", only_room, {"status": "enabled"})
    assert f"cannot leave {first}" in output and "No valid host" in output
    assert not cloud.host(first).file("/var/log/nova/guests-at-stop").exists
    assert cloud.release(first) == "26"


def test_a_run_killed_during_a_drain_resumes(cloud):
    first, *_, last = cloud.computes
    playbook = cloud.start("killed", "upgrade", "--limit", f"{first},{last}")
    moving = f"/servers?host={first}&status=MIGRATING"
    cloud.wait(lambda: playbook.poll() is not None or cloud.api("GET", moving)["servers"], seconds=600)
    assert playbook.poll() is None, (cloud.folder / "killed.log").read_text()[-6000:]
    cloud.kill(playbook)
    assert cloud.shell(first, "ls /var/lib/nova/guests") != ""
    assert cloud.compute_services()[first]["disabled_reason"] == "upstep: zed-to-antelope"

    cloud.run("resumed", "upgrade", "--limit", first, "-e", "upstep_take_over=true")
    assert [cloud.release(name) for name in cloud.computes[:3]] == ["27", "26", "26"]


def test_finalize_refuses_while_a_compute_of_either_cell_is_old(cloud):
    output = cloud.run("refused", "finalize", succeeds=False)
    assert "nova-cmp3 is not upgraded" in output
    for name in ("nova-cmp3", "nova-cmp4"):
        assert f"nova-compute on {name} still reports service version 64, not 66" in output
    assert cloud.pins_logged("nova-cmp1") == ["None", "6.1"]
    # These conductors were restarted above, and the drains have since made them choose again.
    assert choices(cloud) == {"6.1"}


def test_the_rest_go_in_a_window_of_two_and_a_converge_that_loses_the_pin_fails(cloud):
    options = ("-e", "upstep_take_over=true", "-e", "upstep_max_failures=1")
    output = cloud.run("rest", "upgrade", *options, "-e", "lab_forgetful=nova-cmp3", succeeds=False)
    assert "tripleo_nova_compute.service has started with no compute RPC pin" in output
    hosts = {host["name"]: host for host in json.loads((cloud.folder / "report.json").read_text())["hosts"]}
    assert [hosts[name]["state"] for name in cloud.computes] == ["already-done", "done", "failed", "done"]
    begun = [min(step["started"] for step in hosts[name]["steps"]) for name in ("nova-cmp2", "nova-cmp3")]
    assert max(begun) < min(
        max(step["started"] for step in hosts[name]["steps"]) for name in ("nova-cmp2", "nova-cmp3")
    )

    cloud.shell("nova-cmp3", "systemctl restart tripleo_nova_compute")
    cloud.run("mended", "upgrade", "--limit", "nova-cmp3")
    assert [cloud.release(name) for name in cloud.computes] == ["27"] * 4
    assert choices(cloud) == {"6.1"}


def test_the_pin_is_held_until_finalize_which_migrates_every_cell(cloud):
    for name in DATABASES:
        cloud.sql(name, UNMIGRATED_ROW)
    cloud.run("finalize", "finalize")
    held = ["None", "6.1", "None"]
    assert [cloud.pins_logged(name) for name in cloud.computes] == [held, held, ["None", *held], held]
    assert cloud.pins_logged(cloud.cell) == ["None", "auto", "auto"]
    assert "upgrade_level" not in cloud.shell("nova-cmp1", "cat /etc/puppet/hieradata/service_configs.json")
    assert [cloud.sql(name, "select count(*), count(uuid) from pci_devices") for name in DATABASES] == [
        "1\t1"
    ] * 3
    compute = cloud.computes[0]
    assert rebuild_completes(cloud, cloud.boot("rebuilt", compute), compute)
    assert choices(cloud) == {"6.2"}


def test_each_database_step_ran_once_for_each_cell(cloud):
    logs = [cloud.shell(name, "cat /var/log/nova/commands") for name in cloud.controllers]
    first, second = (re.findall(r"nova-manage ((?:api_)?db [\w -]+)$", log, re.M) for log in logs)
    # One run migrates the row, and a second finds nothing left.
    migrations = ["db online_data_migrations --max-count 1000"] * 2 * len(DATABASES)
    assert (first, second) == (["api_db sync", "db sync", "db sync --local_cell", *migrations], [])


def test_no_drained_compute_was_upgraded_while_it_held_a_server(cloud):
    # Later stops are restarts, which leave running servers alone.
    held = [cloud.shell(name, "head -n 1 /var/log/nova/guests-at-stop") for name in cloud.computes]
    assert held == ["0", "0", "0", "2"]


def test_only_the_operators_compute_is_still_disabled(cloud):
    services = {
        name: (s["state"], s["status"], s["disabled_reason"]) for name, s in cloud.compute_services().items()
    }
    enabled = ("up", "enabled", None)
    assert services == {
        "nova-cmp1": enabled,
        "nova-cmp2": enabled,
        "nova-cmp3": ("up", "disabled", "bad fan"),
        "nova-cmp4": enabled,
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
        assert len(listed) == 8 and "ERROR" not in listed.values(), listed
    cloud.wait(lambda: {s["status"] for s in cloud.api("GET", "/servers/detail")["servers"]} == {"ACTIVE"})
    guests = [
        guest for name in cloud.computes for guest in cloud.shell(name, "ls /var/lib/nova/guests").split()
    ]
    assert sorted(guests) == sorted(server["id"] for server in cloud.api("GET", "/servers")["servers"])
