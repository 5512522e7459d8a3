"""Launch the jobs of examples/awx as AWX does: with ansible-runner, in an execution environment."""

import itertools
import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import ansible_runner
import yaml
from support.awx_document import NODES, TEMPLATES, WORKFLOW, answered, parents, template_of

IMAGE = "localhost/upstep-ee"


class UnsafeDumper(yaml.SafeDumper):
    """AWX marks all text in a job's variables, keys too, so that Ansible does not template it."""


UnsafeDumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("!unsafe", text))


@dataclass(frozen=True)
class Job:
    id: int
    successful: bool
    output: str
    artifacts: dict

    @property
    def summary(self):
        return self.artifacts["upstep_summary"]


class Controller:
    def __init__(self, project, inventory, key, network):
        """`inventory` is what `ansible-inventory --list --export` prints."""
        self.project, self.inventory, self.key, self.network = project, inventory, key, network
        self.ids = itertools.count(1)

    def launch(self, name, answers, *, limit=None, inherited=None, without=()):
        """Run a job template. `inherited` comes from a workflow; the hosts `without` went to other slices."""
        template, job_id = TEMPLATES[name], next(self.ids)
        variables = {**answered(template, answers), **(inherited or {})}
        variables |= {"awx_job_id": job_id, "awx_user_name": "operator"}
        with tempfile.TemporaryDirectory(prefix="upstep-job-") as folder:
            shutil.copytree(self.project, Path(folder, "project"))
            Path(folder, "variables.yml").write_text(yaml.dump(variables, Dumper=UnsafeDumper))
            self._write_inventory(Path(folder, "inventory/hosts"), without)
            result = ansible_runner.run(
                private_data_dir=folder,
                playbook=template["playbook"],
                limit=limit,
                cmdline="-e @/runner/variables.yml",
                ssh_key=self.key,
                envvars={"ANSIBLE_NOCOLOR": "1", "ANSIBLE_HOST_KEY_CHECKING": "False"},
                process_isolation=True,
                process_isolation_executable="podman",
                container_image=IMAGE,
                container_options=["--user=root", "--pull=never", f"--network={self.network}"],
                timeout=900,
                quiet=True,
                # Without one, the runner sets signal handlers.
                cancel_callback=lambda: False,
            )
            with result.stdout as output:
                stats = [event for event in result.events if event["event"] == "playbook_on_stats"]
                artifacts = stats[0]["event_data"]["artifact_data"] if stats else {}
                job = Job(job_id, result.status == "successful", output.read(), artifacts)
        # pytest shows it if the test fails.
        print(f"==== Job {job_id}: {name}, limit {limit}\n{job.output}")
        return job

    def _write_inventory(self, script, without):
        groups = {
            name: {**group, "hosts": [host for host in group.get("hosts", []) if host not in without]}
            for name, group in self.inventory.items()
        }
        script.parent.mkdir()
        script.write_text(f"#!/bin/sh\ncat <<'JSON'\n{json.dumps(groups)}\nJSON\n")
        script.chmod(0o700)

    def launch_workflow(self, answers):
        """Approve everything; give the jobs that ran, by node."""
        jobs, artifacts = {}, {}

        def succeeds(identifier):
            node = NODES[identifier]
            artifacts[identifier] = {
                name: value for parent in parents(identifier) for name, value in artifacts[parent].items()
            }
            if template := template_of(node):
                inherited = {**artifacts[identifier], **answered(WORKFLOW, answers)}
                jobs[identifier] = self.launch(
                    template["name"], {}, limit=node.get("limit"), inherited=inherited
                )
                artifacts[identifier] |= jobs[identifier].artifacts
            return identifier not in jobs or jobs[identifier].successful

        order = TopologicalSorter({name: parents(name) for name in NODES})
        order.prepare()
        with ThreadPoolExecutor() as pool:
            while ready := order.get_ready():
                order.done(*itertools.compress(ready, list(pool.map(succeeds, ready))))
        return jobs
