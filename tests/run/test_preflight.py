"""Each refusal must come before any host is changed."""

import json
import re

import pytest
from support.fleet import traced

STOP = {"upgrade_tasks": [traced("stop", 1)]}


def refusal(fleet, *options, **variables):
    result = fleet.fails(*options, **variables)
    assert result.trace == []
    assert not list(fleet.folder.glob("state/*/journal*"))
    return result


@pytest.mark.parametrize("variables", [{"upstep_hosts": "nobody"}, {"upstep_hosts": "nodes:!h1"}])
def test_a_run_that_matches_no_host_fails(in_process, variables):
    in_process.template(**STOP)
    assert refusal(in_process, **variables).says("No host matches")


def test_a_limit_may_not_cut_a_lockstep_role(in_process):
    in_process.inventory(Controller=["k1", "k2"])
    in_process.roles(Controller=STOP)
    assert refusal(in_process, "--limit", "k1").says("the limit leaves out k2")
    assert in_process.run("--limit", "k1", upstep_allow_partial_lockstep="true").trace == ["k1:stop"]


def test_a_sliced_job_cannot_break_lockstep(in_process):
    in_process.inventory(Controller=["k1"])
    in_process.roles(Controller=STOP)
    assert refusal(in_process, awx_job_id=7).says("slicing")
    assert refusal(in_process, awx_job_id=7, upstep_expected_hosts="3").says("has 1 of its hosts")


def test_all_problems_are_told_at_once(fleet):
    fleet.inventory(Compute=["c1", "c2"])
    tasks = [
        traced("stop", 1),
        {"when": "step|int == 2", "include_role": {"name": "tripleo_absent"}},
        {"when": "step|int == 2", "debug": {"msg": "{{ widget_port }}"}},
    ]
    fleet.roles(Compute={"upgrade_tasks": tasks})
    del fleet.variables["upstep_converge"]
    fleet.state("c2").mkdir(parents=True)
    (fleet.state("c2") / "lock").write_text(json.dumps({"holder": "ops in AWX job 7", "since": "02:00"}))
    assert refusal(fleet).says(
        "role tripleo_absent is missing",
        "variable widget_port is missing",
        "upstep_converge=none",
        "c2: Locked by ops in AWX job 7 since 02:00",
    )


def test_a_hook_that_ansible_cannot_load_is_refused(fleet):
    fleet.template(**STOP)
    hook = fleet.write("hook.yml", [{"name": "typo", "comand": "true"}])
    assert refusal(fleet, upstep_after_host_tasks=hook).says("Ansible cannot load", "hook.yml")


def test_an_unreachable_host_stops_the_run_before_it_starts(fleet):
    fleet.inventory(nodes={"h1": {}, "h2": {"ansible_connection": "ssh", "ansible_ssh_executable": "./dead"}})
    (fleet.folder / "dead").write_text("#!/bin/sh\nexit 255\n")
    (fleet.folder / "dead").chmod(0o755)
    fleet.template(**STOP)
    assert refusal(fleet).states == {"h1": "untouched", "h2": "unreachable"}


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"upstep_batch": "two"}, "upstep_batch is 'two'"),
        ({"upstep_phases": "upgrde"}, "upstep_phases is 'upgrde'"),
        ({"upstep_services": ["absent.yaml"]}, "absent.yaml"),
    ],
)
def test_a_wrong_variable_is_named(in_process, variables, message):
    in_process.template(**STOP)
    result = refusal(in_process, **variables)
    assert result.says(message)
    assert result.report["outcome"] == "refused"


def test_skipping_always_is_no_success(fleet):
    fleet.template(**STOP)
    assert refusal(fleet, "--skip-tags", "always").says("--skip-tags always would skip")


def test_only_the_approved_plan_runs(fleet, monkeypatch):
    monkeypatch.setenv("ANSIBLE_SHOW_CUSTOM_STATS", "true")
    fleet.template(**STOP)
    shown = fleet.run(playbook="upstep.openstack.plan")
    approved = json.loads(re.search(r"RUN: (.*)", shown.output)[1])
    fleet.template(upgrade_tasks=[traced("stop", 2)])
    assert refusal(fleet, **approved).says("not the one that was approved")
    fleet.template(**STOP)
    assert fleet.run(**approved).trace == ["h1:stop"]
