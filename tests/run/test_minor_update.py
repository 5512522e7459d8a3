"""The parts of a minor update as one run, and a run that goes on without a dead host."""

import shlex

import pytest
from support.cli import upstep, upstep_json
from support.fleet import traced
from support.small_folder import WHOLE, write_folder

PLAYBOOK = "upstep.openstack.minor_update"
BEFORE, AFTER = ["undercloud:images", "undercloud:ovn"], ["undercloud:ceph-rolling", "undercloud:migrations"]


def site(fleet, changes=WHOLE, computes=("n1",)):
    fleet.inventory(Undercloud=["undercloud"], Controller=["c1"], Compute=computes)
    fleet.variables["upstep_config_dir"] = str(write_folder(fleet.folder / "folder", changes))
    return fleet


def work(*results):
    return [it for result in results for it in result.trace if "undercloud" in it or it.endswith(":update")]


def states(result):
    return [part["state"] for part in result.report["parts"]]


def test_each_part_runs_once_and_in_order_past_a_stop_and_a_failure(fleet_on_each_core):
    fleet = site(fleet_on_each_core)
    fleet.variables["upstep_stop_after"] = "Compute"
    stopped = fleet.fails(playbook=PLAYBOOK)
    assert (stopped.report["outcome"], states(stopped)) == ("stopped", ["done"] * 3 + ["not begun"] * 2)
    assert work(stopped) == [*BEFORE, "c1:update", "n1:update"]
    assert stopped.states == dict.fromkeys(("c1", "n1", "undercloud"), "done")
    status = fleet.run(playbook="upstep.openstack.status")
    assert (status.report["outcome"], status.report["resume"]) == ("paused", stopped.report["resume"])

    failed = fleet.fails(playbook=PLAYBOOK, ceph_fails=True)
    assert states(failed)[3:] == ["failed", "not begun"] and not failed.says("Left for you")
    done = fleet.run(playbook=PLAYBOOK)
    assert work(done) == AFTER and done.report["workflow"] == "minor_update"
    assert done.says("Left for you: If your release has it", "overcloud update converge", "upstep reboot")


def test_a_stage_that_is_skipped_for_one_part_runs_in_the_next(fleet):
    tasks = [traced("ovn", 1, tags=["ovn"]), traced("migrations", 1, tags=["online_upgrade"])]
    site(fleet, {"external_update_steps_tasks.yaml": tasks, "external_deploy_steps_tasks.yaml": []})
    failed = fleet.fails(playbook=PLAYBOOK, fail_at=["undercloud:ovn"])
    assert failed.states == {"c1": "untouched", "n1": "untouched", "undercloud": "failed"}
    stage = failed.hosts["undercloud"]["failed_step"]
    done = fleet.run(playbook=PLAYBOOK, upstep_skip=f"undercloud:{stage}", upstep_reason="By hand")
    assert work(done) == ["c1:update", "n1:update", "undercloud:migrations"]
    assert [skip["reason"] for skip in done.hosts["undercloud"]["skipped"]] == ["By hand"]


def test_a_dead_host_refuses_the_first_part_and_is_owed_once_it_is_left_out(fleet):
    site(fleet, computes={"n1": {}, "n2": fleet.unreachable()})
    fleet.write("upstep.yml", {**fleet.variables, "upstep_inventory": "inventory.yml", "upstep_id": "may"})
    fleet.environment["ANSIBLE_STDOUT_CALLBACK"] = "default"
    refused = fleet.command(["upstep", "run", "minor_update"], succeeds=False)
    assert refused.trace == [] and refused.says("leave it out with --leave-out n2")
    again = shlex.split(refused.report["resume"])

    limited = fleet.command([*again, "--limit", "!n2"], succeeds=False)
    assert limited.report["owed"] == ["n2"] and limited.says("The later parts wait for n2")
    done = fleet.command([*again, "--leave-out", "n2"])
    assert work(limited, done) == [*BEFORE, "c1:update", "n1:update", *AFTER]
    assert done.says("n2: owed") and fleet.command(["upstep", "status"]).says("unreachable; owed 'may'")


def test_a_lockstep_role_goes_on_without_its_dead_host(in_process):
    in_process.inventory(Controller=["c1", "c2"])
    in_process.roles(Controller={"upgrade_tasks": [traced("stop", 1)]})
    assert in_process.fails(upstep_leave_out="c3").says("c3, which is no host")
    done = in_process.run(upstep_leave_out="c2")
    assert (done.trace, done.report["owed"]) == (["c1:stop"], ["c2"])
    assert in_process.run().trace == ["c2:stop"]


@pytest.mark.parametrize(
    ("options", "variables", "said"),
    [
        (("--tags", "ceph"), {}, "does not take --tags"),
        ((), {"upstep_phases": "update"}, "does not take upstep_phases"),
        (("--limit", "Compute"), {}, "A limit must have the undercloud too"),
    ],
)
def test_what_would_make_it_less_than_whole_is_refused(in_process, options, variables, said):
    assert site(in_process).fails(*options, playbook=PLAYBOOK, **variables).says(said)


def test_the_plan_has_the_parts_of_the_site_and_names_what_none_runs(tmp_path):
    tasks = [traced("migrations", 1, tags=["online_upgrade"]), traced("vendor", 1)]
    write_folder(tmp_path, {"external_update_steps_tasks.yaml": tasks})
    outline = upstep_json("plan", "--config-dir", tmp_path, "--format", "json")["minor_update"]
    assert [part["name"] for part in outline["parts"]] == ["nodes", "ceph", "migrations"]
    assert outline["after"][0].startswith("No part runs 'vendor'")
    for form in ("text", "html"):
        shown = upstep(
            "plan", "--config-dir", tmp_path, "--workflow", "minor_update", "--format", form
        ).stdout
        assert all(it in shown for it in ("Update Ceph", "undercloud upgrade", "overcloud update converge"))
