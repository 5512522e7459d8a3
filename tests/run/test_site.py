"""What a real site's inventory and tasks ask of a run."""

import pytest
from support.cli import refusal, upstep_json
from support.fleet import traced

SHOW_LIMIT = {"when": "step|int == 0", "run_once": True, "debug": {"msg": "TRACE {{ ansible_limit }}"}}


@pytest.mark.parametrize(("options", "limit"), [((), "a1:a2:b1"), (("--limit", "left,b1,!a2"), "a1:b1")])
def test_tasks_see_the_runs_hosts_joined_by_colons(fleet_on_each_core, options, limit):
    fleet = fleet_on_each_core
    fleet.inventory(left=["a1", "a2"], right=["b1"])
    fleet.template(upgrade_tasks=[SHOW_LIMIT])
    assert fleet.run(*options, upstep_batch="100%", upstep_canary=0).trace == [limit]


def test_each_stage_of_a_staged_upgrade_needs_its_own_id(in_process):
    in_process.inventory(Controller=["c1", "c2"])
    in_process.roles(Controller={"upgrade_tasks": [SHOW_LIMIT]})
    assert in_process.run("--limit", "c1", upstep_allow_partial_lockstep=True).trace == ["c1"]
    assert in_process.fails().says("its own upstep_id")
    assert in_process.run(upstep_id="two").trace == ["c1:c2"]


def test_a_group_that_a_task_indexes_must_have_a_host(fleet):
    first = {"when": "step|int == 3", "debug": {"msg": "TRACE {{ groups['widget_db'][0] }}"}}
    fleet.template(upgrade_tasks=[traced("stop", 1), first])
    fleet.inventory(nodes=["h1"], widget_db=[])
    refused = fleet.fails()
    assert refused.says("the group widget_db (widget.yaml:") and not refused.trace
    plan = ("plan", "widget.yaml", "-i", "inventory.yml", "--limit", "h1", "--format", "json")
    assert "widget_db" in refusal(*plan, cwd=fleet.folder)
    fleet.inventory(nodes=["h1"], widget_db=["db"])
    assert upstep_json(*plan, cwd=fleet.folder)["workflows"][0]["roles"][0]["rollout"]["batches"] == [["h1"]]


def test_excluded_hosts_are_never_touched_and_are_listed(fleet):
    fleet.inventory(
        Controller=["c1", "c2"], Compute=["n1.example.com", "n2", "n3"], excluded_overcloud=["n2"]
    )
    bootstrap = traced("bootstrap", when=["step|int == 1", "is_bootstrap_node"])
    fleet.roles(
        Controller={"upgrade_tasks": [bootstrap]}, Compute={"upgrade_tasks": [traced("up", 1)]}, Idle={}
    )
    blacklist = {"parameter_defaults": {"DeploymentServerBlacklist": ["c1", "n1"]}}
    fleet.variables["upstep_environments"].append(fleet.write("blacklist.yaml", blacklist))
    result = fleet.run()
    assert result.trace == ["c2:bootstrap", "n3:up"]
    expected = {"c2": "done", "n3": "done", **dict.fromkeys(["c1", "n1.example.com", "n2"], "excluded")}
    assert (result.states, result.report["outcome"]) == (expected, "done")
    status = fleet.run(playbook="upstep.openstack.status")
    assert (status.states, status.report["outcome"]) == (expected, "done")
    assert "[n2]" not in result.output and "ok: [n2]" not in status.output
    assert sorted(path.name for path in fleet.folder.glob("state/*")) == ["c2", "n3"]

    source = ("-r", "roles_data.yaml", "-e", "registry.yaml", "-e", "blacklist.yaml")
    (workflow,) = upstep_json("plan", *source, "-i", "inventory.yml", "--format", "json", cwd=fleet.folder)[
        "workflows"
    ]
    rollouts = {role["name"]: role["rollout"] for role in workflow["roles"]}
    assert list(rollouts) == ["Controller", "Compute"]
    assert (rollouts["Compute"]["batches"], rollouts["Compute"]["excluded"]) == (
        [["n3"]],
        ["n1.example.com", "n2"],
    )


def test_an_external_workflow_without_the_folder_says_what_it_cannot_do(in_process):
    in_process.inventory(undercloud=["director"])
    lists = {
        "external_update_tasks": [traced("facts", 0, tags=["ceph"]), traced("migrate", 1, tags=["online"])],
        "external_deploy_tasks": [traced("ceph-ansible", 2, tags=["ceph"])],
    }
    in_process.roles(Ceph=lists)
    playbook = "upstep.openstack.external_update"
    refused = in_process.fails(playbook=playbook)
    assert refused.says("cannot run the external deploy steps (of ceph)", "upstep_config_dir")
    assert (refused.trace, refused.report["outcome"]) == ([], "refused")
    assert in_process.run("--tags", "online", playbook=playbook).trace == ["director:migrate"]


def test_a_hook_may_import_tasks(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.template(upgrade_tasks=[traced("up", 1)], post_upgrade_tasks=[traced("post", 0)])
    fleet.write("hooks/inner/puppet.yml", [traced("puppet")])
    hook = fleet.write("hooks/hook.yml", [{"import_tasks": "inner/puppet.yml"}])
    result = fleet.fails(upstep_converge_tasks=hook, upstep_on_failure_tasks=hook, fail_at=["h1:post"])
    assert result.trace == ["h1:up", "h1:puppet", "h1:post", "h1:puppet"]
    assert result.hosts["h1"]["failed_step"] == "post_upgrade_tasks step 0"
