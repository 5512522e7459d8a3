"""Runs from a config-download folder."""

import json

from support.cli import upstep
from support.fleet import traced
from support.small_folder import PASSWORD, write_folder

UPDATE = "upstep.openstack.update"
WHOLE_UPDATE = ["hiera", "update", "host-prep", "deploy-0", "deploy-1", "deploy-2", "post-update"]


def site(fleet, changes=None, **groups):
    groups = groups or {"Compute": ["n1"]}
    fleet.inventory(
        **{name: {host: {"tripleo_role_name": name} for host in hosts} for name, hosts in groups.items()}
    )
    fleet.variables["upstep_config_dir"] = str(write_folder(fleet.folder / "download", changes))


def on(host, names):
    return [f"{host}:{name}" for name in names]


def test_an_update_converges_and_resumes_in_a_deploy_step_and_next_month_needs_a_new_id(in_process):
    site(in_process, Compute=["n1"], Controller=["c1"])
    failed = in_process.fails(playbook=UPDATE, fail_at=["n1:deploy-2"])
    assert failed.trace == on("c1", WHOLE_UPDATE) + on("n1", WHOLE_UPDATE[:-1])
    assert failed.hosts["n1"]["failed_step"] == "common_deploy_steps_tasks step 2"
    assert failed.hosts["n1"]["origin"] == "common_deploy_steps_tasks.yaml:1"
    assert in_process.run(playbook=UPDATE).trace == ["n1:deploy-2", "n1:post-update"]

    site(in_process, {"Compute/docker_config.yaml": {"step_4": {"nova": {"image": "nova:2"}}}})
    refused = in_process.fails(playbook=UPDATE)
    assert (refused.trace, refused.report["outcome"]) == ([], "refused")
    assert refused.says("new upstep_id")
    assert in_process.run(playbook=UPDATE, upstep_id="february").trace == on("n1", WHOLE_UPDATE)


def test_the_tasks_see_the_folder_as_under_its_own_playbook(fleet_on_each_core):
    fleet = fleet_on_each_core
    seen = "{{ container_cli }},{{ role_motto }},{{ deploy_identifier }},{{ step is number }}"
    looped = {"include_tasks": "each.yaml", "with_items": "{{ ['a', 'b'] }}", "vars": {"force": "f"}}
    changes = {
        "deploy_steps_tasks_step_0.yaml": [
            traced("x", debug={"msg": f"TRACE {seen}"}),
            traced("x", debug={"msg": "TRACE {{ lookup('file', tripleo_role_name ~ '/motd') }}"}),
            traced("x", debug={"msg": "TRACE {{ groups['excluded_overcloud'] | length }}"}),
            looped,
            {"include_role": {"name": "own"}},
        ],
        "common_deploy_steps_tasks.yaml": "[]",
        "each.yaml": [{"include": "inner.yaml"}],
        "inner.yaml": [{"debug": {"msg": "TRACE {{ item }}{{ force }}"}}],
        "Compute/motd": "from-a-file",
        "group_vars/Compute": {"role_motto": "of-Compute", "serial": 1, "any_errors_fatal": True},
        "roles/own/tasks/main.yml": [traced("role", changed_when=True, notify="handled")],
        "roles/own/handlers/main.yml": [traced("handled")],
    }
    site(fleet, changes)
    result = fleet.run(playbook=UPDATE)
    expected = ["podman,of-Compute,1700,True", "from-a-file", "0", "af", "bf", "n1:role", "n1:handled"]
    assert result.trace == [*on("n1", WHOLE_UPDATE[:3]), *expected, "n1:post-update"]
    assert not result.says("reserved name")


def test_a_rendered_upgrade_converges_in_lockstep_and_refuses_a_changed_folder(fleet):
    site(fleet, Controller=["c1", "c2"])
    done = upstep("render", "--config-dir", "download", "--dest", "out", cwd=fleet.folder)
    assert done.returncode == 0, done.stderr
    del fleet.variables["upstep_config_dir"]
    result = fleet.run("--skip-tags", "host_prep_steps", playbook="out/upgrade.yml")
    order = ["upgrade", "deploy-1", "deploy-2", "post-upgrade"]
    pairs = [set(result.trace[at : at + 2]) for at in range(0, len(result.trace), 2)]
    assert pairs == [{f"c1:{name}", f"c2:{name}"} for name in order]
    assert result.says("Converge leaves out the undercloud's plays")
    write_folder(fleet.folder / "download", {"global_vars.yaml": {"container_cli": "docker"}})
    assert fleet.fails(playbook="out/update.yml").says("has changed since this playbook was rendered")


def test_the_operators_converge_replaces_the_folders_and_what_that_needs(in_process):
    site(in_process, {"Compute/host_prep_tasks.yaml": [{"include_role": {"name": "tripleo-absent"}}]})
    refused = in_process.fails(playbook=UPDATE)
    assert refused.says("The role tripleo-absent is missing") and not refused.trace
    result = in_process.run(
        playbook=UPDATE, upstep_converge_tasks=in_process.write("mine.yml", [traced("mine")])
    )
    assert result.trace == on("n1", ["hiera", "update", "mine", "post-update"])


def test_an_external_update_runs_the_deploy_steps_with_the_overclouds_variables(fleet):
    peek = "TRACE {{ hostvars.n1.container_cli }},{{ ansible_limit }}"
    site(fleet, Compute=["n1"], Undercloud=["director"], excluded_overcloud=["n2"])
    deploy = fleet.folder / "download/external_deploy_steps_tasks.yaml"
    deploy.write_text(
        deploy.read_text() + f"- {json.dumps(traced('x', 2, debug={'msg': peek}, tags='ceph'))}\n"
    )
    playbook = "upstep.openstack.external_update"
    assert fleet.fails("--tags", "ceph", playbook=playbook, ceph_fails=True).trace == [
        "director:ceph-rolling"
    ]
    assert fleet.run("--tags", "ceph", playbook=playbook).trace == [
        "director:ceph-rolling",
        "podman,director:n1",
    ]


def test_a_password_in_a_failing_task_reaches_no_log_and_no_report(fleet):
    leak = {
        "name": "log in",
        "when": "step|int == 1",
        "shell": f"echo {PASSWORD} | tee {fleet.folder}/got; exit 1",
    }
    site(fleet, {"Compute/update_tasks.yaml": [leak]})
    result = fleet.fails("-v", playbook=UPDATE)
    assert (fleet.folder / "got").read_text() == PASSWORD + "\n"
    assert PASSWORD not in result.output + json.dumps(result.report) + json.dumps(
        fleet.journal("n1", "update")
    )


def test_a_driver_acts_within_each_stage_of_converge(in_process):
    site(in_process)
    in_process.write("roles/mine/tasks/converged.yml", [traced("pin")])
    in_process.variables["upstep_drivers"] = "mine"
    failed = in_process.fails(playbook=UPDATE, fail_at=["n1:pin"])
    assert failed.trace == on("n1", ["hiera", "update", "host-prep", "pin"])
    stages = ["host-prep", "deploy-0", "deploy-1", "deploy-2"]
    expected = [*(name for stage in stages for name in (stage, "pin")), "post-update"]
    assert in_process.run(playbook=UPDATE).trace == on("n1", expected)


def test_a_major_upgrade_converges_with_all_hosts_in_the_play(fleet_on_each_core):
    fleet = fleet_on_each_core
    shown = {
        "name": "known hosts",
        "debug": {"msg": "TRACE {{ play_hosts | join }},{{ ansible_play_hosts | join }}"},
    }
    changes = {"Compute/host_prep_tasks.yaml": [shown]}
    fleet.inventory(Compute={host: {"tripleo_role_name": "Compute"} for host in ("a", "b")})
    result = fleet.run(upstep_config_dir=str(write_folder(fleet.folder / "download", changes)))
    assert [event for event in result.trace if ":" not in event] == ["ab,ab", "ab,ab"]
