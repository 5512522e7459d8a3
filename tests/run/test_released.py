"""What an earlier release began, this one finishes. What it rendered is rendered again."""

import json

import pytest
from support.fleet import traced
from support.released import COMMIT, WITH_FOLDERS, released_collection

RENDER = ["upstep", "render", "-r", "roles_data.yaml", "-e", "registry.yaml", "--dest", "out"]


@pytest.mark.parametrize(("commit", "version"), [(COMMIT, 1), (WITH_FOLDERS, 2)])
def test_a_half_done_run_resumes_from_a_new_render(fleet, commit, version):
    fleet.inventory(Compute=["n1", "n2", "n3"])
    renamed = traced("never", when=["step|int == 3", "false_here | default(false)", "'::1' | ipwrap"])
    start = traced("start", when=["step|int == 3", "stopped is succeeded"])
    fleet.roles(Compute={"update_tasks": [traced("stop", 1, register="stopped"), start, renamed]})
    fleet.variables |= {
        "upstep_converge_tasks": fleet.write("converge.yml", [traced("converge")]),
        "upstep_provided": "ipwrap",
    }

    fleet.environment = released_collection(fleet.folder / "released", commit)
    fleet.command(RENDER)
    assert json.loads((fleet.folder / "out/update/run.json").read_text())["version"] == version
    begun = fleet.fails(playbook="out/update.yml", fail_at=["n2:start"])
    assert begun.states == {"n1": "done", "n2": "failed", "n3": "untouched"}
    assert fleet.journal("n2", "update")["version"] == version

    fleet.environment = {}
    refused = fleet.fails(playbook="out/update.yml")
    assert refused.says("Render again") and not refused.trace
    assert fleet.run(playbook="upstep.openstack.status").states == begun.states
    fleet.command(RENDER)
    resumed = fleet.run(playbook="out/update.yml")
    assert resumed.trace == ["n2:start", "n2:converge", "n3:stop", "n3:start", "n3:converge"]
    assert resumed.states == {"n1": "already-done", "n2": "done", "n3": "done"}
    assert resumed.says("n2: It has no first snapshot") and resumed.hosts["n2"]["changes"] is None
    assert resumed.hosts["n3"]["changes"] is not None


def test_a_finished_plan_with_images_is_still_the_same_plan(fleet):
    fleet.inventory(Compute=["n1", "n2"])
    fleet.roles(Compute={"update_tasks": [traced("start", 3)]})
    images = fleet.write("images.yaml", {"parameter_defaults": {"ContainerNovaImage": "nova:1"}})
    fleet.variables["upstep_environments"].append(images)
    fleet.environment = released_collection(fleet.folder / "released")
    begun = fleet.fails(playbook="upstep.openstack.update", fail_at=["n2:start"])
    fleet.environment = {}
    resumed = fleet.run(playbook="upstep.openstack.update")
    assert resumed.report["digest"] != begun.report["digest"]
    assert (resumed.trace, resumed.states["n1"]) == (["n2:start"], "already-done")
