"""Containers with systemd for tests, made by the same playbooks as molecule's."""

import json
import os
import subprocess
import sys
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LAB = Path(__file__).parents[2] / "lab"
ENVIRONMENT = {"CONTAINERS_CONF": str(LAB / "containers.conf"), "ANSIBLE_PIPELINING": "true"}

SITE_HOST = {
    "lab_connection": "ssh",
    "lab_image": "localhost/upstep-site",
    "lab_podman_args": ["--privileged", "--cgroupns=private", "--volume=/var/lib/containers"],
}


def run(*argv, check=True, env=None):
    """Run a command on this machine; standard error is merged into `stdout`."""
    result = subprocess.run(
        [str(word) for word in argv],
        env={**os.environ, **ENVIRONMENT, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not check or result.returncode == 0, result.stdout
    return result


@dataclass(frozen=True)
class Lab:
    hosts: list[str]
    inventory: Path

    def shell(self, host, script):
        """The output of a script that must succeed in a container."""
        return run("podman", "exec", host, "sh", "-ec", script).stdout.strip()

    def executor(self, host):
        """Stands in for Ansible's connection to that host."""

        def execute(argv, stdin):
            command = ["podman", "exec", "--interactive", host, *argv]
            environment = {**os.environ, **ENVIRONMENT}
            return vars(subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment))

        return execute

    def playbook(self, playbook, *options, variables=None, venv=sys.prefix, check=True):
        extra = json.dumps(variables or {})
        command = Path(venv, "bin/ansible-playbook")
        return run(command, "-i", self.inventory, playbook, "-e", extra, *options, check=check)


@contextmanager
def containers(folder, count=1, group="nodes", **variables):
    """Start `count` hosts in `group`. `variables` may hold the lab_* ones of lab/README.md."""
    prefix = f"upstep-{uuid.uuid4().hex[:8]}"
    lab = Lab([f"{prefix}-{number}" for number in range(1, count + 1)], Path(folder, "inventory"))
    lab.inventory.mkdir(parents=True)
    groups = {group: {"hosts": dict.fromkeys(lab.hosts), "vars": {"lab_dir": str(folder), **variables}}}
    (lab.inventory / "hosts.json").write_text(json.dumps(groups))
    run(LAB / "build-base.sh")
    try:
        lab.playbook(LAB / "create.yml")
        yield lab
    finally:
        lab.playbook(LAB / "destroy.yml")
