"""What the release with version 1 of the formats began or rendered, this one finishes."""

import json

from support.fleet import traced
from support.released import released_collection


def test_a_half_done_run_and_its_rendered_playbook_finish(fleet):
    fleet.inventory(Compute=["n1", "n2", "n3"])
    renamed = traced("never", when=["step|int == 3", "false_here | default(false)", "'::1' | ipwrap"])
    fleet.roles(Compute={"update_tasks": [traced("stop", 1), traced("start", 3), renamed]})
    images = fleet.write("images.yaml", {"parameter_defaults": {"ContainerNovaImage": "nova:1"}})
    fleet.variables["upstep_environments"].append(images)
    fleet.variables |= {
        "upstep_converge_tasks": fleet.write("converge.yml", [traced("converge")]),
        "upstep_provided": "ipwrap",
    }

    fleet.environment = released_collection(fleet.folder / "released")
    fleet.command(["upstep", "render", "-r", "roles_data.yaml", "-e", "registry.yaml", "--dest", "out"])
    assert json.loads((fleet.folder / "out/update/run.json").read_text())["version"] == 1
    begun = fleet.fails(playbook="upstep.openstack.update", fail_at=["n2:start"])
    assert begun.states == {"n1": "done", "n2": "failed", "n3": "untouched"}

    fleet.environment = {}
    assert fleet.run("--limit", "n3", playbook="out/update.yml").trace == [
        "n3:stop",
        "n3:start",
        "n3:converge",
    ]
    resumed = fleet.run(playbook="upstep.openstack.update")
    assert resumed.report["digest"] != begun.report["digest"]
    assert resumed.trace == ["n2:start", "n2:converge"]
    assert resumed.states == {"n1": "already-done", "n2": "done", "n3": "already-done"}
