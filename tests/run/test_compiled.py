"""What the compiler lets run, and what it refuses before any task."""

import pytest
from support.fleet import traced
from support.small_folder import write_folder


def test_an_external_workflow_with_an_empty_list_runs_the_deploy_steps(in_process):
    in_process.inventory(Undercloud=["undercloud"], Compute={"n1": {"tripleo_role_name": "Compute"}})
    changes = {
        "external_update_steps_tasks.yaml": "[]",
        "external_deploy_steps_tasks.yaml": [traced("ceph", 2)],
    }
    folder = write_folder(in_process.folder / "download", changes)
    result = in_process.run(playbook="upstep.openstack.external_update", upstep_config_dir=str(folder))
    assert result.trace == ["undercloud:ceph"]


def test_a_role_with_empty_lists_converges(in_process):
    in_process.inventory(Compute={"n1": {"tripleo_role_name": "Compute"}})
    changes = {"Compute/update_tasks.yaml": "[]", "Compute/post_update_tasks.yaml": "[]"}
    folder = write_folder(in_process.folder / "download", changes, roles=["Compute"])
    result = in_process.run(playbook="upstep.openstack.update", upstep_config_dir=str(folder))
    assert result.trace == [
        f"n1:{name}" for name in ("hiera", "host-prep", "deploy-0", "deploy-1", "deploy-2")
    ]


@pytest.mark.parametrize(
    ("task", "rule"),
    [({"command": "true", "notify": "bounce"}, "missing-handler"), ({"meta": "end_play"}, "ends-play")],
)
def test_an_error_refuses_the_run_before_any_task(in_process, task, rule):
    in_process.inventory(nodes=["n1"])
    in_process.template(upgrade_tasks=[traced("halt", 1), {"when": "step|int == 2", **task}])
    result = in_process.fails()
    assert result.trace == [] and result.says(rule)


def test_a_folder_that_differs_refuses_the_run_until_that_is_accepted(in_process):
    in_process.roles(Compute={"update_tasks": [traced("ours", 1)]})
    in_process.inventory(Compute={"n1": {"tripleo_role_name": "Compute"}})
    folder = write_folder(in_process.folder / "download", roles=["Compute"])
    options = {"playbook": "upstep.openstack.update", "upstep_config_dir": str(folder)}
    refused = in_process.fails(**options)
    assert refused.trace == [] and refused.says("folder-differs")
    assert "n1:ours" in in_process.run(**options, upstep_accept=["folder-differs"]).trace
