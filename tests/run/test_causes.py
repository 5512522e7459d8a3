"""A summary names the true cause."""

from support.fleet import traced

LATER = traced("later", 3)


def test_a_failed_command_comes_with_its_exit_status(fleet):
    fleet.template(upgrade_tasks=[{"when": "step|int == 1", "command": "sh -c 'exit 7'"}])
    assert fleet.fails().says("Command: sh -c 'exit 7' Exit status: 7")


def test_a_delegate_that_cannot_be_reached(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1"], others={"balancer": fleet.unreachable()})
    fleet.template(
        upgrade_tasks=[{"name": "ask", "when": "step|int == 1", "ping": None, "delegate_to": "balancer"}]
    )
    result = fleet.fails(upstep_hosts="nodes")
    assert (result.states, result.hosts["h1"]["task"]) == ({"h1": "failed"}, "ask")
    assert result.report["message"].startswith("balancer cannot be reached")
    assert not list(fleet.folder.glob("state/*/lock"))


def test_a_python_that_a_step_removes(fleet_on_each_core):
    fleet, python = fleet_on_each_core, fleet_on_each_core.folder / "python"
    python.symlink_to("/usr/bin/python3")
    fleet.inventory(nodes={"h1": {"ansible_python_interpreter": str(python)}})
    fleet.environment["ANSIBLE_PIPELINING"] = "false"
    fleet.template(
        upgrade_tasks=[
            {"when": "step|int == 1", "raw": f"rm {python}"},
            {"when": "step|int == 2", "ping": None},
        ]
    )
    entry = fleet.fails().hosts["h1"]
    assert entry["failed_step"] == "upgrade_tasks step 2" and "Python that Ansible used" in entry["message"]
    assert fleet.journal("h1")["state"] == "failed"


def test_end_host_in_an_included_file(fleet_on_each_core):
    fleet = fleet_on_each_core
    file = fleet.write("own.yml", [{"name": "nothing more", "meta": "end_host"}])
    fleet.template(upgrade_tasks=[{"when": "step|int == 1", "include_tasks": file}, LATER])
    result = fleet.fails()
    assert (result.states, result.hosts["h1"]["task"]) == ({"h1": "failed"}, "nothing more")
    assert result.says("`meta: end_host` ended its turn") and not result.says("run_once")


def test_start_at_task(fleet_on_each_core):
    fleet_on_each_core.template(upgrade_tasks=[LATER])
    assert fleet_on_each_core.fails("--start-at-task", "later").says("--start-at-task has skipped the start")


# It runs the command here, and is unreachable for four seconds from when the file `down` is made.
SSH = """#!/bin/sh
for command; do :; done
down() { [ -e down ] && [ $(($(date +%s) - $(stat -c %Y down))) -lt 4 ]; }
down && exit 255
sh -c "$command"
status=$?
down && exit 255
exit $status
"""


def test_a_task_that_drops_the_link_is_named_and_can_be_passed(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes={"h1": fleet.over_ssh(SSH)})
    bounce = {"name": "bounce", "when": "step|int == 1", "command": f"touch {fleet.folder}/down"}
    fleet.template(upgrade_tasks=[bounce, LATER])
    entry = fleet.fails().hosts["h1"]
    assert (entry["state"], entry["task"], entry["skip"]) == ("failed", "bounce", "h1:bounce")
    assert not list(fleet.folder.glob("state/*/lock"))
    assert fleet.run(upstep_skip=entry["skip"], upstep_reason="it has run").trace == ["h1:later"]
