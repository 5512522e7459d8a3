import json
import os
import subprocess
from pathlib import Path

import pytest
import testinfra


@pytest.fixture
def packaged():
    return testinfra.get_host("podman://upstep-roles-packaged")


@pytest.fixture
def containerised():
    return testinfra.get_host("podman://upstep-roles-containerised")


@pytest.fixture
def run_role(tmp_path):
    """Run a role on a host, and give the exit status and output."""

    def run(host, role, *options, **variables):
        playbook = tmp_path / "play.json"
        play = {"hosts": host.backend.name, "gather_facts": False, "roles": [f"upstep.openstack.{role}"]}
        playbook.write_text(json.dumps([play]))
        inventory = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "inventory")
        command = ["ansible-playbook", "-i", inventory, playbook, "-e", json.dumps(variables), *options]
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=110
        )
        return result.returncode, result.stdout + result.stderr

    return run
