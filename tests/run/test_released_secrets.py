"""What 0.2.0 began or rendered from a folder with secrets that it did not hide, this release finishes."""

import pytest
from support.fleet import traced
from support.released import WITH_FOLDERS, released_collection
from support.small_folder import write_folder

UPDATE = "upstep.openstack.update"


@pytest.mark.long
def test_a_half_done_run_resumes_and_a_finished_host_has_the_same_plan(fleet):
    logins = {"container_registry_logins_json": {"registry.example.com": {"robot": "walrus"}}}
    changes = {
        "Compute/host_prep_tasks.yaml": [{"set_fact": logins}, traced("host-prep")],
        "group_vars/Compute": {"rhsm_activation_key": "badger"},
    }
    fleet.inventory(Compute={name: {"tripleo_role_name": "Compute"} for name in ("n1", "n2", "n3")})
    folder = str(write_folder(fleet.folder / "download", changes, roles=["Compute"]))

    fleet.environment = released_collection(fleet.folder / "released", WITH_FOLDERS)
    fleet.command(["upstep", "render", "--config-dir", folder, "--workflow", "update", "--dest", "out"])
    begun = fleet.fails(playbook=UPDATE, upstep_config_dir=folder, fail_at=["n2:deploy-2"])
    assert begun.states == {"n1": "done", "n2": "failed", "n3": "untouched"}

    fleet.environment = {}
    fleet.command(["upstep", "render", "--config-dir", folder, "--workflow", "update", "--dest", "out"])
    assert fleet.run("--limit", "n3", playbook="out/update.yml").states == {"n3": "done"}
    resumed = fleet.run(playbook=UPDATE, upstep_config_dir=folder)
    assert resumed.report["digest"] != begun.report["digest"]
    assert resumed.trace == ["n2:deploy-2", "n2:post-update"]
    assert resumed.states == {"n1": "already-done", "n2": "done", "n3": "already-done"}
    assert "another plan" not in resumed.output
