"""The gate, changes and history in a whole run, on hosts whose rpm and podman read from files."""

import json
import os
from pathlib import Path

import pytest
from support.fleet import traced

UPDATE = "upstep.openstack.update"
PROGRAMS = {
    "rpm": 'cat "$STAND_IN.packages"',
    "podman": """case $1 in
        ps) echo 1 ;;
        inspect) cat "$STAND_IN.containers" ;;
        logs) echo "No route to mysql://nova:walrus@db/nova"; echo "start (image=a, b={walrus})" ;;
    esac""",
    "logger": 'echo "$4" >>"$STAND_IN.syslog"',
}


class Site:
    """The task `update` installs `version`, and each task of `effects` sets the container's state."""

    def __init__(self, fleet, monkeypatch):
        self.fleet, self.folder = fleet, fleet.folder / "hosts"
        self.version, self.package, self.effects = "2", "nova", {}
        self.folder.mkdir()
        for name, text in PROGRAMS.items():
            (self.folder / name).write_text(f"#!/bin/sh\ncd {self.folder}\n{text}\n")
            (self.folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(self.folder), prepend=os.pathsep)
        fleet.inventory(Compute=["n1", "n2", "n3"])
        fleet.roles(Compute={"update_tasks": [traced("update", 1), traced("start", 2)]})
        fleet.variables |= {"upstep_health_timeout": 0, "upstep_id": "jan"}
        fleet.on_trace = self._act
        for host in ("n1", "n2", "n3"):
            self.install(host, "1")
            self.set_container(host, "running")

    def install(self, host, version):
        (self.folder / f"{host}.packages").write_text(f"package\t{self.package}\t{version}\n")

    def set_container(self, host, status, health=""):
        state = {"Status": status, "StartedAt": "2020-01-01T00:00:00Z", "Health": {"Status": health}}
        shown = {"Name": "nova_compute", "Image": "abc", "ImageName": "nova:1", "State": state}
        (self.folder / f"{host}.containers").write_text(json.dumps([shown], indent=4))

    def _act(self, event):
        host, _, task = event.partition(":")
        if task == "update":
            self.install(host, self.version)
        if task in self.effects:
            self.set_container(host, self.effects[task])

    def run(self, *options, **variables):
        return self.fleet.run(*options, playbook=UPDATE, **variables)

    def fails(self, **variables):
        return self.run(succeeds=False, **variables)

    def history(self, host):
        lines = (self.fleet.state(host) / "history.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture
def site(in_process, monkeypatch):
    return Site(in_process, monkeypatch)


def test_a_container_that_dies_stops_the_run_at_the_canary_until_it_runs(site):
    site.effects = {"update": "exited"}
    failed = site.fails()
    assert failed.states == {"n1": "failed", "n2": "untouched", "n3": "untouched"}
    assert failed.says("container nova_compute has exited", "No route to mysql://nova:")
    assert "walrus" not in failed.output + json.dumps(failed.report)
    assert not failed.says("knows of no service that is left down")
    # Neither a rerun nor a new start takes the broken host for the state before.
    for more in ({}, {"upstep_start_over": True}, {"upstep_start_over": True, "upstep_id": "feb"}):
        again = site.fails(**more)
        assert again.hosts["n1"]["failed_step"] == "health" and not again.says("Already broken")

    site.effects = {}
    site.set_container("n1", "running")
    mended = site.run(upstep_id="feb")
    assert mended.hosts["n1"]["changes"]["packages"] == [{"name": "nova", "before": "1", "after": "2"}]
    assert [entry["outcome"] for entry in site.history("n1")] == [*["failed"] * 4, "done"]


def test_what_may_stop_is_a_change_and_no_failure(site):
    site.effects = {"update": "exited"}
    assert site.run(upstep_may_stop="nova_*").says(
        "Changed on n1, n2, n3: 1 package (nova 1 to 2), 1 container (nova_compute stopped)."
    )


def test_the_operators_hooks_may_stop_a_service_around_the_gate(site):
    site.effects = {"silence": "exited", "wake": "running"}
    hooks = {
        f"upstep_{when}_host_tasks": site.fleet.write(f"{task}.yml", [traced(task)])
        for when, task in (("before", "silence"), ("after", "wake"))
    }
    assert site.run(**hooks).hosts["n1"]["changes"]["containers"] == []


def test_what_was_broken_before_is_a_note(site):
    site.set_container("n2", "running", "unhealthy")
    (note,) = [note for note in site.run().report["warnings"] if "broken" in note]
    assert note.startswith("n2: Already broken") and "container nova_compute is unhealthy" in note


def test_a_host_that_differs_stands_out_also_when_it_was_done_earlier(site):
    site.install("n1", "0")
    site.run("--limit", "n1")
    assert site.run().says(
        "Changed on n2, n3: 1 package (nova 1 to 2).",
        "Unlike the rest of Compute, n1: also 1 package (nova 0 to 2); not 1 package (nova 1 to 2).",
    )


def test_a_damaged_snapshot_is_named_and_the_journal_stays(site):
    site.fails(fail_at=["n1:start"])
    snapshot = site.fleet.state("n1") / "snapshot-update.first"
    snapshot.write_bytes(snapshot.read_bytes()[:-20])
    assert site.fails().says(f"{snapshot} is damaged", "The journal is intact")
    assert len(site.fleet.journal("n1", "update")["steps"]) == 2

    snapshot.unlink()
    resumed = site.run()
    assert resumed.says("n1: It has no first snapshot") and resumed.hosts["n1"]["changes"] is None
    assert "n1:update" not in resumed.trace


def test_no_stage_begins_without_room_for_the_first_snapshot(site):
    site.fleet.state("n1").mkdir(parents=True)
    (site.fleet.state("n1") / ".snapshot-update.first").symlink_to("/dev/full")
    failed = site.fails()
    assert failed.says("Cannot store the first snapshot", "is full") and not failed.trace
    assert site.run().hosts["n1"]["changes"]["packages"]


def test_each_run_keeps_its_record_and_each_host_its_history(site):
    reports = [site.run().report, site.run(upstep_id="../feb").report]
    records = sorted((site.fleet.folder / "upstep-runs").iterdir())
    assert [json.loads((record / "report.json").read_text()) for record in records] == reports
    assert records == [Path(report["record"]) for report in reports]
    assert "nova 1 to 2" in (records[0] / "report.html").read_text()
    assert "n2 ok [update_tasks step 2] start" in (records[0] / "run.log").read_text()

    first, second = site.history("n1")
    assert (first["workflow"], first["id"], first["outcome"]) == ("update", "jan", "done")
    assert first["changes"]["packages"] and not second["changes"]["packages"]
    said = (site.folder / "n1.syslog").read_text().splitlines()
    assert said[:2] == [f"update 'jan' {what}, by {first['who']}" for what in ("started", "ended: done")]


def test_status_and_the_next_update_tell_who_is_behind_and_who_needs_a_reboot(site):
    site.package = "glibc"
    assert site.run("--limit", "n1,n2").says("Needs a reboot: n1, n2 (glibc changed since the boot).")

    status = site.fleet.command(["ansible-playbook", "-i", "inventory.yml", "upstep.openstack.status"])
    rows = {row["name"]: row for row in status.report["fleet"]}
    assert (rows["n1"]["last"]["id"], rows["n1"]["behind"], rows["n1"]["needs_reboot"]) == ("jan", [], True)
    assert (rows["n3"]["last"], rows["n3"]["behind"], rows["n3"]["needs_reboot"]) == (
        None,
        ["update 'jan'"],
        False,
    )
    assert status.says("Compute n1, n2 update 'jan'", "Compute n3 - - behind: lacks update 'jan'")
    assert status.hosts["n1"]["changes"]["packages"]

    assert site.run(upstep_id="feb").says("n3: It missed update 'jan'")


def test_the_log_has_failures_and_messages_but_nothing_hidden(fleet_on_each_core):
    fleet = fleet_on_each_core
    tasks = [
        {"name": "look up", "command": "echo walrus"},
        {"name": "hidden", "debug": {"msg": "narwhal"}, "no_log": True},
        {"block": [{"name": "in a block", "fail": {"msg": "otter"}, "ignore_errors": True}], "no_log": True},
        {"name": "tell", "debug": {"msg": "all is well"}},
        {"name": "break", "shell": "echo no room >&2; exit 3"},
    ]
    fleet.template(upgrade_tasks=[{**task, "when": "step|int == 1"} for task in tasks])
    log = Path(fleet.fails().report["record"], "run.log").read_text()
    assert "h1 changed [upgrade_tasks step 1] look up" in log and "tell\n    all is well" in log
    assert "h1 failed [upgrade_tasks step 1] break" in log and "no room" in log
    assert not [word for word in ("walrus", "narwhal", "otter") if word in log]
