"""Run a config-download folder under its own playbooks and under Upstep's, with every action recorded."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import ansible.modules
import yaml
from ansible.parsing.mod_args import ModuleArgsParser

from . import folders, inventories, layouts, releases
from .cores import program
from .fleet import BARE_HOST
from .traces import RECORDER, with_pasted_conditions

HOSTS = {"Controller": ["controller-0"], "Compute": ["compute-0"]}
EVERYONE = [inventories.UNDERCLOUD, "controller-0", "compute-0"]
PLAYBOOKS = {
    "update": ["update_steps"],
    "upgrade": ["pre_upgrade_rolling_steps", "upgrade_steps", "deploy_steps", "post_upgrade_steps"],
    "fast_forward": ["fast_forward_upgrade"],
    "external_update": ["external_update_steps"],
    "external_upgrade": ["external_upgrade_steps"],
}
# Queens' playbooks try every task of every role at each step, which takes too long with a whole Controller.
FEW_SERVICES = [
    f"OS::TripleO::Services::{name}"
    for name in "Docker GlanceApi HAproxy Keystone MySQL NovaApi Pacemaker RabbitMQ TripleoPackages".split()
]
_BUILT_IN = {path.stem for path in Path(ansible.modules.__file__).parent.glob("*.py")} | {"include", "yum"}
_PLAY_SECTIONS = ("pre_tasks", "tasks", "post_tasks")


def build(release, workflow, folder, more_environments=(), **options):
    """What the workflow's `prepare` writes for a cloud with Ceph. Only the Compute answers no to probes."""
    stand_in = {
        "ansible_connection": "stand_in",
        "ansible_python_interpreter": "{{ ansible_playbook_python }}",
    }
    variables = {host: {**stand_in, "answers_yes": host != "compute-0"} for host in EVERYONE}
    command = "ffwd-upgrade" if workflow == "fast_forward" else workflow.removeprefix("external_")
    environments = [f"environments/lifecycle/{command}-prepare.yaml", *releases.environments(release)]
    if release in ("rocky", "train"):
        environments.append("environments/ceph-ansible/ceph-ansible.yaml")
    environments += more_environments
    if release == "queens" and workflow != "update":
        options = {"parameters": {"ControllerServices": FEW_SERVICES}, **options}
    return folders.build(
        release, folder, HOSTS, environments=environments, host_variables=variables, **options
    )


def _is_play(item):
    return "hosts" in item or "import_playbook" in item


def _task_files(folder):
    for path in [*folder.glob("*.yaml"), *folder.glob("*/*_tasks*.yaml")]:
        content = None if path.stem.endswith("_script") else yaml.load(path.read_text(), yaml.CSafeLoader)
        if isinstance(content, list):
            yield path, content


def _mapped(content, leaf, block=dict):
    def in_play(play):
        return play | {
            key: layouts.map_tasks(play[key], leaf, block) for key in _PLAY_SECTIONS if key in play
        }

    return [
        in_play(item) if _is_play(item) else layouts.map_tasks([item], leaf, block)[0] for item in content
    ]


def install_stand_ins(folder, dest):
    """An empty file for each module that Ansible lacks, and one task for each entry point of a role."""

    def role(name, entry="main"):
        entry = entry.removesuffix(".yml").removesuffix(".yaml")
        task = {"name": f"{name}: {entry}", "stand_in_role": {"role": name, "tasks_from": entry}}
        layouts.write(dest / "roles" / name / "tasks" / f"{entry}.yml", [task])
        layouts.write(dest / "roles" / name / "tasks" / f"{entry}.yaml", [task])

    def module(name):
        namespace, _, short = name.rpartition(".")
        place = (
            f"ansible_collections/{namespace.replace('.', '/')}/plugins/modules" if namespace else "library"
        )
        if short not in _BUILT_IN:
            (dest / place).mkdir(parents=True, exist_ok=True)
            (dest / place / f"{short}.py").touch()

    def visit(task):
        name, arguments, _ = ModuleArgsParser(_loadable(task)).parse(skip_action_validation=True)
        if name.endswith(("include_role", "import_role")):
            role(arguments.get("name") or arguments["role"], arguments.get("tasks_from", "main"))
        module(name)

    module("stand_in_role")
    for _, content in _task_files(folder):
        _mapped(content, visit)
        for name in (name for item in content for name in item.get("roles", ())):
            role(name)


def _loadable(task):
    """Core 2.16 has no `warn`, and no `include`, which was dynamic in a loop and otherwise static."""
    task = {key: value for key, value in task.items() if key != "warn"}
    if "include" not in task:
        return task
    name = "include_tasks" if any(key.startswith("with_") for key in task) else "import_tasks"
    return {name if key == "include" else key: value for key, value in task.items()}


def recorder_settings(side):
    """The environment for a recorded run. ``side`` has the stand-ins, and gets the traces."""
    return {
        "TRACE_FOLDER": side,
        "PATH": f"{BARE_HOST}{os.pathsep}{os.environ['PATH']}",
        "ANSIBLE_LIBRARY": side / "library",
        "ANSIBLE_ROLES_PATH": side / "roles",
        "ANSIBLE_COLLECTIONS_PATH": side,
        "ANSIBLE_CONNECTION_PLUGINS": RECORDER / "connection_plugins",
        "ANSIBLE_FILTER_PLUGINS": RECORDER / "tripleo_ansible",
        "ANSIBLE_PIPELINING": "true",
        # The order in which the filter `union` gives its items follows the hash seed.
        "PYTHONHASHSEED": "0",
    }


@dataclass(frozen=True)
class Comparison:
    folder: Path
    workflow: str
    work: Path
    tags: str = "all"

    def tripleo(self):
        """Each playbook in a process of its own, and from within the folder, as the client runs them."""
        folder = self._copy("tripleo")
        for path, content in list(_task_files(folder)):
            loadable = _mapped(
                content, lambda task: with_pasted_conditions(_loadable(task)), with_pasted_conditions
            )
            if loadable != content:
                layouts.write(path, loadable)
        old_plugins = {
            "ANSIBLE_FILTER_PLUGINS": f"{RECORDER}/filter_plugins:{RECORDER}/tripleo_ansible",
            "ANSIBLE_STRATEGY_PLUGINS": RECORDER / "strategy_plugins",
        }
        for name in PLAYBOOKS[self.workflow]:
            self._run(
                "oldest", folder, folder / f"{name}_playbook.yaml", "--become", env=old_plugins, cwd=folder
            )
        return self._events(folder)

    def upstep(self, core="oldest", **variables):
        folder = self._copy(core)
        variables = {
            "upstep_config_dir": str(folder),
            "upstep_state_dir": f"{folder.parent}/state/{{{{ inventory_hostname }}}}",
            "upstep_health_commands": ["true"],
            "upstep_health_settle": 0,
            # These would look at this machine.
            "upstep_drivers": "none",
            "upstep_prefetch": False,
            **variables,
        }
        self._run(core, folder, f"upstep.openstack.{self.workflow}", "-e", json.dumps(variables))
        return self._events(folder)

    def _copy(self, side):
        install_stand_ins(self.folder, self.work / side)
        return shutil.copytree(self.folder, self.work / side / "folder")

    def _run(self, core, folder, *arguments, env=(), cwd=None):
        side = folder.parent
        command = [
            program(core, "python"),
            RECORDER / "recorded_playbook.py",
            "-i",
            folder / folders.INVENTORY,
        ]
        with (side / "output").open("w") as output:
            done = subprocess.run(
                [*command, *arguments, "--limit", ":".join(EVERYONE), "--tags", self.tags],
                cwd=cwd or side,
                env={**os.environ, **recorder_settings(side), **dict(env)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        text = (side / "output").read_text()
        failures = [
            line[:1500] for line in text.splitlines() if line.startswith(("fatal", "failed", "[ERROR"))
        ]
        assert done.returncode == 0, "\n".join([str(arguments[0]), *failures, text[-1500:]])

    def _events(self, folder):
        traces = {path.stem: path.read_text() for path in folder.parent.glob("*.jsonl")}
        return {
            host: [json.loads(line) for line in text.replace(str(folder), "FOLDER").splitlines()]
            for host, text in traces.items()
        }
