"""Stand-in hosts on this machine, for templates whose tasks only print."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

BARE_HOST = Path(__file__).with_name("bare_host")
"""Programs that print nothing, so that a stand-in's snapshot has none of this machine's services or files."""
# A trace task fails where the variable fail_at lists "HOST:NAME".
_FAILS = "inventory_hostname ~ ':{name}' in fail_at | default([])"


def traced(name, step=None, **keywords):
    """A task that prints its host and name."""
    return {
        "name": name,
        **({} if step is None else {"when": f"step|int == {step}"}),
        "debug": {"msg": f"TRACE {{{{ inventory_hostname }}}}:{name}"},
        "failed_when": _FAILS.format(name=name),
        **keywords,
    }


def service(name="widget", parameters=None, **lists):
    role_data = {"service_name": name, **lists}
    return {
        "heat_template_version": "rocky",
        "parameters": parameters or {},
        "outputs": {"role_data": {"value": role_data}},
    }


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    report: dict | None

    @property
    def trace(self):
        return re.findall(r'"msg": "TRACE (\S+)"', self.output)

    @property
    def batches(self):
        return [line.split(", ") for line in re.findall(r"^PLAY \[\d+/\d+ .*\): (.*)\]", self.output, re.M)]

    @property
    def hosts(self):
        return {host["name"]: host for host in self.report["hosts"]}

    @property
    def states(self):
        return {name: host["state"] for name, host in self.hosts.items()}

    def says(self, *texts):
        """Ansible wraps its messages, and escapes their line ends."""
        flat = " ".join(self.output.replace("\\n", " ").split())
        return all(text in flat for text in texts)


class Fleet:
    """`variables` go to every run; a run's own are added to them."""

    def __init__(self, folder, venv=sys.prefix):
        self.folder, self.venv, self.variables = folder, venv, {}
        self.environment = {}
        self.inventory(nodes=["h1"])

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(content, sort_keys=False))
        return str(path)

    def inventory(self, **groups):
        """Each group is a list of names, or a map of each name's variables."""
        common = {
            "ansible_connection": "local",
            "ansible_python_interpreter": "{{ ansible_playbook_python }}",
            "upstep_state_dir": f"{self.folder}/state/{{{{ inventory_hostname }}}}",
            "upstep_become": False,
            "upstep_gather_subset": "!all,!min",
        }
        children = {
            name: {"hosts": hosts if isinstance(hosts, dict) else {host: {} for host in hosts}}
            for name, hosts in groups.items()
        }
        self.write("inventory.yml", {"all": {"vars": common, "children": children}})

    def template(self, parameters=None, **lists):
        """Make one service template the source."""
        self.variables["upstep_services"] = [
            self.write("widget.yaml", service("widget", parameters, **lists))
        ]

    def roles(self, **roles):
        """Make a roles file the source. Each role is its one service's task lists."""
        registry = {
            f"OS::TripleO::Services::{name}": self.write(f"{name}.yaml", service(name.lower(), **lists))
            for name, lists in roles.items()
        }
        listed = [
            {"name": name, "tags": [name.lower()], "ServicesDefault": [f"OS::TripleO::Services::{name}"]}
            for name in roles
        ]
        self.variables |= {
            "upstep_roles_file": self.write("roles_data.yaml", listed),
            "upstep_environments": [self.write("registry.yaml", {"resource_registry": registry})],
            "upstep_converge": "none",
        }

    def state(self, host):
        return self.folder / "state" / host

    def journal(self, host, workflow="upgrade"):
        return json.loads((self.state(host) / f"journal-{workflow}.json").read_text())

    def edit_journal(self, host, workflow="upgrade", **changes):
        edited = {**self.journal(host, workflow), **changes}
        (self.state(host) / f"journal-{workflow}.json").write_text(json.dumps(edited))

    def over_ssh(self, script, name="ssh"):
        """The variables of a host that is reached with this script in place of ssh."""
        (self.folder / name).write_text(script)
        (self.folder / name).chmod(0o755)
        return {"ansible_connection": "ssh", "ansible_ssh_executable": str(self.folder / name)}

    def unreachable(self):
        return self.over_ssh("#!/bin/sh\nexit 255\n", "dead")

    def run(self, *options, playbook="upstep.openstack.upgrade", succeeds=True, **variables):
        extra = json.dumps({**self.variables, **variables})
        return self.command(
            ["ansible-playbook", "-i", "inventory.yml", playbook, "-e", extra, *options], succeeds=succeeds
        )

    def fails(self, *options, **variables):
        return self.run(*options, succeeds=False, **variables)

    def whole_environment(self):
        return {
            **os.environ,
            "PATH": os.pathsep.join([f"{self.venv}/bin", str(BARE_HOST), os.environ["PATH"]]),
            "ANSIBLE_PIPELINING": "true",
            "ANSIBLE_NOCOLOR": "true",
            **self.environment,
        }

    def command(self, argv, succeeds=True):
        done = subprocess.run(
            argv,
            cwd=self.folder,
            env=self.whole_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        report = Path(self.folder, "upstep-report.json")
        return Result(
            done.returncode, done.stdout, json.loads(report.read_text()) if report.exists() else None
        )
