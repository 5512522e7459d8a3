import os
import subprocess

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.remote import Remote


@pytest.mark.parametrize(("active", "clusters"), [("pacemaker", ["Pacemaker"]), ("sshd", None)])
def test_a_host_is_in_a_cluster_while_the_unit_in_its_drivers_folder_runs(tmp_path, active, clusters):
    for name, body in {"systemctl": f'[ "$3" = {active} ]', "podman": "false", "docker": "false"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def execute(argv, stdin):
        path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        done = subprocess.run(argv, input=stdin, env=path, capture_output=True, text=True, check=False)
        return {"rc": done.returncode, "stdout": done.stdout}

    assert Remote(execute, str(tmp_path)).others().get("cluster") == clusters
