"""No host is called done for work that was not done."""

import json
import shlex

import pytest
from support.fleet import traced

TWO_STEPS = [traced("check", 0, tags="validation"), traced("ceph", 1, tags="ceph")]


def test_tags_that_select_no_task_are_refused(in_process):
    in_process.template(upgrade_tasks=[*TWO_STEPS, traced("anyway", 1, tags="always")])
    assert in_process.fails("--tags", "cehp").says("--tags cehp selects no task. The nearest tag is ceph.")
    partly = in_process.run("--tags", "ceph,validaton")
    assert partly.trace == ["h1:ceph", "h1:anyway"] and partly.says(
        "No task of the plan has the tag validaton"
    )
    assert in_process.run("--tags", "inner", upstep_provided="inner").trace == ["h1:anyway"]


def test_what_skip_tags_left_out_is_told_again_by_a_full_run(in_process):
    in_process.template(upgrade_tasks=TWO_STEPS)
    in_process.run("--skip-tags", "ceph")
    again = in_process.run()
    assert again.states == {"h1": "already-done"} and again.says("Never ran (--skip-tags ceph): 'ceph'")
    skipped = {"stage": "upgrade_tasks step 1", "name": "ceph", "reason": "--skip-tags ceph"}
    assert again.hosts["h1"]["skipped"] == [skipped]


def test_the_hosts_that_a_limit_leaves_out_are_named(in_process):
    in_process.inventory(nodes=["h1", "h2", "h3"])
    in_process.template(upgrade_tasks=TWO_STEPS)
    result = in_process.run("--limit", "h2")
    assert result.report["left_out"] == ["h1", "h3"]
    assert result.says("Hosts: 1 done, 2 left out.", "h1, h3: left out by --limit")


def job(fleet, script, **keywords):
    command = f"cd {fleet.folder}; host={{{{ inventory_hostname }}}}; {script}"
    return {"name": "job", "when": "step|int == 1", "shell": command, "async": 60, "poll": 0, **keywords}


def test_the_next_host_waits_for_a_job_and_one_that_fails_fails_its_host(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1", "h2", "h3"])
    fleet.variables["ansible_async_dir"] = str(fleet.folder / "jobs")
    script = "echo $host down >>log; sleep 2; echo $host up >>log; test $host = h1"
    fleet.template(upgrade_tasks=[job(fleet, script)])
    result = fleet.fails()
    assert (fleet.folder / "log").read_text().splitlines() == ["h1 down", "h1 up", "h2 down", "h2 up"]
    assert result.states == {"h1": "done", "h2": "failed", "h3": "untouched"}
    assert (result.hosts["h2"]["task"], result.hosts["h2"]["exit_status"]) == ("job", 1)


def test_a_job_that_a_later_step_polls_runs_on_until_then(fleet):
    fleet.variables["ansible_async_dir"] = str(fleet.folder / "jobs")
    waiting = job(fleet, "until [ -e go ]; do sleep 0.1; done; sleep 1; touch ended", register="started")
    go = {"when": "step|int == 2", "file": {"path": str(fleet.folder / "go"), "state": "touch"}}
    glance = {"when": "step|int == 3", "async_status": {"jid": "{{ started.ansible_job_id }}"}}
    fleet.template(upgrade_tasks=[waiting, go, glance])
    fleet.run()
    assert (fleet.folder / "ended").exists()


def test_a_task_that_polls_a_job_does_not_sleep_through_its_end(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.variables["ansible_async_dir"] = str(fleet.folder / "jobs")
    polling = {"register": "seen", "until": "seen is finished", "retries": 100, "delay": 5}
    wait = {"when": "step|int == 1", "async_status": {"jid": "{{ started.ansible_job_id }}"}, **polling}
    once = {"when": "step|int == 1", "assert": {"that": ["seen.attempts == 1", "seen.stdout == 'late'"]}}
    fleet.template(upgrade_tasks=[job(fleet, "sleep 2; echo late", register="started"), wait, once])
    assert fleet.run().states == {"h1": "done"}


def test_two_names_for_one_machine_are_refused(in_process):
    one = {"upstep_state_dir": str(in_process.state("box"))}
    in_process.inventory(nodes={"n1": one, "n2": one, "n3": {}})
    in_process.template(upgrade_tasks=TWO_STEPS)
    together = in_process.fails()
    assert together.says("n1, n2 are one machine") and not together.trace
    in_process.run("--limit", "n1")
    assert in_process.fails("--limit", "n2").says("Its journal is that of n1")
    in_process.inventory(nodes={"renamed": one})
    assert in_process.run().states == {"renamed": "already-done"}


def test_bare_status_tells_of_whatever_is_half_done(fleet):
    fleet.inventory(nodes=["h1", "h2"])
    fleet.template(upgrade_tasks=TWO_STEPS, update_tasks=[traced("break", 1)])
    fleet.run()
    fleet.fails("--limit", "h1", playbook="upstep.openstack.update", fail_at=["h1:break"])
    fleet.edit_journal("h1", "update", down={"container": ["nova_compute"]})
    fleet.run("--limit", "h2", upstep_id="later")
    fleet.variables.clear()
    status = fleet.run(playbook="upstep.openstack.status")
    assert (status.report["workflow"], status.states["h1"]) == ("update", "failed")
    named = fleet.run(playbook="upstep.openstack.status", upstep_workflow="upgrade")
    assert named.says("h1: update 'update' is failed in 'update_tasks step 1'")
    assert all(it.says("nova_compute") and not it.says("Nothing is known") for it in (status, named))


def test_a_task_may_read_the_facts_of_a_host_outside_the_limit(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["n1", "n2"])
    peer = traced("x", 3, debug={"msg": "TRACE {{ hostvars[groups['all'] | first].ansible_facts.system }}"})
    fleet.template(upgrade_tasks=[traced("halt", 1), peer])
    fleet.variables["upstep_gather_subset"] = "!all,!min,platform"
    assert fleet.run("--limit", "n2").trace == ["n2:halt", "Linux"]
    assert not fleet.state("n1").exists()
    fleet.inventory(nodes={"n1": fleet.unreachable(), "n3": {}})
    refused = fleet.fails("--limit", "n3")
    assert refused.says("reads other hosts' facts, and n1 cannot be reached") and not refused.trace


def own_playbook(fleet, first):
    plays = [{"hosts": "all", "gather_facts": False, "tasks": [first]}]
    return fleet.write("site.yml", [*plays, {"import_playbook": "upstep.openstack.upgrade"}])


def test_a_failure_in_the_operators_own_play_is_not_erased(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1", "h2"], others=["backup"])
    fleet.template(upgrade_tasks=TWO_STEPS[1:])
    fleet.variables |= {"upstep_hosts": "nodes"}
    playbook = own_playbook(fleet, traced("own"))
    refused = fleet.fails(playbook=playbook, fail_at=["h1:own"])
    assert refused.says("h1 failed, or could not be reached, in an earlier play")
    assert not fleet.state("h2").exists()
    beside = fleet.fails(playbook=playbook, fail_at=["backup:own"])
    assert beside.states == {"h1": "done", "h2": "done"}


MUTATIONS = {
    "free asks for no hosts": (
        "plugins.strategy.free",
        "self.get_hosts_left(",
        "StrategyBase.get_hosts_left(self, ",
    ),
    "the executor asks for no batches": (
        "executor.playbook_executor",
        "self._get_serialized_batches(play)",
        "[self._inventory.get_hosts(play.hosts)]",
    ),
}
MUTATED = """
import importlib, inspect, sys
from ansible.cli.playbook import main
from ansible.executor import playbook_executor
from ansible.plugins.loader import strategy_loader

name, old, new = sys.argv[1:4]
owner = strategy_loader.get("free", class_only=True) if "free" in name else playbook_executor.PlaybookExecutor
module = sys.modules[owner.__module__]
source = inspect.getsource(owner.run)
assert old in source
exec("if True:\\n" + source.replace(old, new), vars(module), found := {})
owner.run = found["run"]
main(["ansible-playbook", *sys.argv[4:]])
"""


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_an_ansible_that_passes_by_the_schedule_is_an_error_and_starts_no_host_unasked(
    fleet_on_each_core, mutation
):
    fleet = fleet_on_each_core
    fleet.inventory(nodes=["h1", "h2", "h3", "h4"])
    fleet.template(upgrade_tasks=TWO_STEPS[1:])
    variables = json.dumps({**fleet.variables, "upstep_window": 2, "upstep_canary": 0})
    options = ["-i", "inventory.yml", "upstep.openstack.upgrade", "-e", variables]
    result = fleet.command(["python", "-c", MUTATED, *MUTATIONS[mutation], *options], succeeds=False)
    assert result.says("This Upstep cannot schedule hosts on ansible-core")
    assert sorted(result.trace) == (["h1:ceph", "h2:ceph"] if "free" in mutation else [])
    assert not list(fleet.folder.glob("state/*/lock"))


def test_the_printed_skip_gets_one_host_past_one_task_and_the_host_keeps_the_reason(fleet):
    fleet.inventory(nodes=["h1", "h2"])
    tasks = [traced("stuck", 1, register="it"), traced("after", when=["step|int == 1", "it is skipped"])]
    fleet.template(upgrade_tasks=[*tasks, traced("last", 2)])
    failed = fleet.fails(fail_at=["h1:stuck"])
    more = shlex.split(failed.output.partition("not needed, add: ")[2].splitlines()[0])
    resumed = fleet.command([*shlex.split(failed.report["resume"]), *more])
    assert resumed.trace == ["h1:after", "h1:last", "h2:stuck", "h2:last"]
    assert fleet.run(playbook="upstep.openstack.status").says("Never ran (WHY): 'stuck'")


def test_a_skip_needs_a_reason_and_a_match_and_outlasts_the_command(in_process):
    in_process.template(upgrade_tasks=[*TWO_STEPS, traced("last", 2)])
    assert in_process.fails(upstep_skip="h1:ceph").says("upstep_skip needs a reason")
    in_process.variables["upstep_reason"] = "by hand"
    assert in_process.fails(upstep_skip="h9:ceph").says("names no host of this run")
    assert in_process.fails(upstep_skip="h1:cehp").says("names no tasks or stages")
    in_process.fails(upstep_skip="h1:upgrade_tasks step 1", fail_at=["h1:check"])
    assert in_process.run().trace == ["h1:check", "h1:last"]
