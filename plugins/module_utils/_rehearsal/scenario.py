"""An ordinary molecule scenario. It reads the templates anew each time, so it can be kept in git."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._base.yaml_text import dump, inert
from .._model.drivers import OWN_ROLES

SITE_FILE, ANSWERS_FILE = "upstep.yml", "answers.yml"
_MOLECULE = {
    # Its prerun would install a copy of the project as a collection.
    "prerun": False,
    "dependency": {"name": "galaxy", "enabled": False},
    "verifier": {"name": "testinfra"},
    # Converge always starts from new containers, so that no run passes as already done.
    "scenario": {"test_sequence": ["converge", "verify", "destroy"], "converge_sequence": ["converge"]},
}
_ANSWERS = """---
# What the stand-ins are to answer, to reach another branch of the tasks.
# commands:
#   - {match: "hiera * nova::compute::enabled", stdout: "false"}
#   - {match: "pcs status*", status: 1}
# files: {/etc/nova/nova.conf: "[DEFAULT]"}
# variables: {upgrade_leapp_enabled: true}
"""
_TESTS = OWN_ROLES / "_rehearsal/files/test_rehearsal.py"


def scenario_files(site: Mapping[str, Any], *, image: str, answers: Mapping[str, Any]) -> dict[str, str]:
    def playbook(title: str, name: str, **variables: Any) -> str:
        play = {"name": title, "ansible.builtin.import_playbook": f"upstep.openstack.{name}"}
        return "---\n" + dump([{**play, "vars": inert(variables)} if variables else play])

    return {
        "molecule.yml": "---\n" + dump(_MOLECULE),
        SITE_FILE: "---\n# What to rehearse. Paths start at this folder.\n" + dump(inert(dict(site))),
        ANSWERS_FILE: _ANSWERS + (dump(dict(answers)) if answers else ""),
        "converge.yml": playbook("Rehearse", "rehearse", rehearse_image=image),
        "destroy.yml": playbook("Remove the containers", "rehearse_destroy"),
        "tests/test_rehearsal.py": _TESTS.read_text(encoding="utf-8"),
    }
