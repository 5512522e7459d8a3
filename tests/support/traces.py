"""Run a release's tasks in TripleO's layout and in our playbook, with a recorder in place of every action."""

import json
import os
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml
from ansible.parsing.mod_args import ModuleArgsParser

from . import layouts, releases
from .cores import program

RECORDER = Path(__file__).with_name("recorder")
LISTS = {
    "upgrade": {"upgrade_batch_tasks": range(3), "upgrade_tasks": range(6), "post_upgrade_tasks": range(4)},
    "update": {"update_tasks": range(6), "post_update_tasks": range(4)},
}
_SELECTION = ("when", "tags", "vars", "register", "loop", "loop_control")


def with_pasted_conditions(task):
    """The templates' own Ansible filled in a condition's {{ }} first. A filter does that here."""
    if "{{" not in str(task.get("when")):
        return task
    when = [
        f"'{clause.encode().hex()}' | pasted_condition" if "{{" in str(clause) else clause
        for clause in layouts.clauses(task)
    ]
    return {**task, "when": when}


def _selection(task):
    """What decides whether and how often a task runs. Nothing that could reach a host is kept."""
    return with_pasted_conditions(
        {key: value for key, value in task.items() if key in _SELECTION or key.startswith("with_")}
    )


def _recording(task, **labels):
    module, arguments, _ = ModuleArgsParser(task).parse(skip_action_validation=True)
    call = {"module": module.rpartition(".")[2], "arguments": json.loads(json.dumps(arguments)), **labels}
    record, selection = {"record": {**call, "name": task.get("name", "").encode().hex()}}, _selection(task)
    if call["module"] != "set_fact":
        return {**record, **selection}
    # Only set_fact itself gives a fact its precedence.
    shared = {key: selection.pop(key) for key in ("when", "tags", "vars") if key in selection}
    return {**shared, "block": [{**record, **selection}, {"set_fact": call["arguments"], **selection}]}


def recording(tasks, **labels):
    return layouts.map_tasks(tasks, partial(_recording, **labels), _selection)


@dataclass(frozen=True)
class Stage:
    """One role on two stand-in hosts. To the first, which is the bootstrap node, every probe answers yes."""

    release: str
    role: str
    workflow: str
    folder: Path
    tags: str = "all"

    @property
    def hosts(self):
        return [f"{self.role.lower()}-{number}" for number in range(2)]

    def _run(self, core, side, playbook, variables, *options, groups=(), per_host=lambda host: {}):
        folder = self.folder / side
        hosts = {host: {"answers_yes": host == self.hosts[0], **per_host(host)} for host in self.hosts}
        common = {
            "ansible_connection": "stand_in",
            "ansible_python_interpreter": "{{ ansible_playbook_python }}",
        }
        members = {group: {"hosts": dict.fromkeys(self.hosts)} for group in groups}
        role = {"hosts": hosts, "vars": {**common, "trace_folder": str(folder), **variables}}
        inventory = layouts.write(folder / "inventory.yml", {**members, self.role: role})
        facts = [layouts.play(self.role, [{"record": {"module": "setup"}, "tags": ["always"]}])]
        command = [
            program(core, "ansible-playbook"),
            "-i",
            inventory,
            layouts.write(folder / "facts.yml", facts),
        ]
        plugins = {
            "ANSIBLE_ACTION_PLUGINS": str(RECORDER / "action_plugins"),
            "ANSIBLE_CONNECTION_PLUGINS": str(RECORDER / "connection_plugins"),
        }
        done = subprocess.run(
            [*command, playbook, "--limit", ":".join(self.hosts), *options],
            cwd=folder,
            # The order in which the filter `union` gives its items follows the hash seed.
            env={**os.environ, **plugins, "ANSIBLE_PIPELINING": "true", "PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        failures = [
            line for line in done.stdout.splitlines() if line.startswith(("fatal", "failed", "[ERROR"))
        ]
        assert done.returncode == 0, "\n".join([side, *failures, done.stdout[-1500:], done.stderr[-1500:]])

    def _events(self, side):
        lines = {host: (self.folder / side / f"{host}.jsonl").read_text().splitlines() for host in self.hosts}
        return {host: [json.loads(line) for line in found] for host, found in lines.items()}

    def _site_variables(self):
        """What an operator must bring from the cloud; both sides get the same."""
        names = {f"{service}_node_names": self.hosts for service in self._services()}
        return {**names, "pacemaker_node_ips": ["192.0.2.1", "192.0.2.2"]}

    def _services(self):
        return releases.heat_lists(self.release, self.role)["service_names"]

    def ours(self, core):
        """A plain inventory with one group is enough."""
        options = ["--role", self.role, "--workflow", self.workflow, "--accept", "blank-endpoint"]
        options += releases.without_lifecycle(self.folder)
        (playbook,) = releases.render(self.release, self.folder / core, *options)
        manifest = releases.manifest(playbook)
        (role,) = manifest["roles"]
        for name, entry in role["steps"].items():
            path = playbook.with_suffix("") / entry["file"]
            layouts.write(
                path, recording(yaml.load(path.read_text(), _UnsafeAsText), key=name.partition(" ")[0])
            )
            # The recorder stops no unit, so there is none of this machine's to look at.
            entry["units"], entry["others"] = [], []
        (playbook.with_suffix("") / "run.json").write_text(json.dumps(manifest))
        variables = {
            **self._site_variables(),
            "upstep_state_dir": f"{self.folder}/{core}/state/{{{{ inventory_hostname }}}}",
            "upstep_become": False,
            "upstep_gather_subset": "!all,!min",
            "upstep_converge": "none",
            "upstep_drivers": "none",
            # It would run on this machine, and put its facts in place of the recorder's.
            "upstep_prefetch": False,
            "upstep_accept": "pin-empty",
            "upstep_provided": [need["name"] for need in role["needs"] if need["kind"] != "variable"],
        }
        self._run(core, core, playbook, variables, "--tags", self.tags)
        return self._events(core)

    def tripleo(self):
        """On the oldest core, which is the nearest to the templates' own."""
        folder = self.folder / "tripleo"
        folder.mkdir(parents=True)
        (folder / "filter_plugins").symlink_to(RECORDER / "filter_plugins")
        # Train's environments/docker-ha.yaml sets ContainerCli so; earlier releases do not read it.
        variables = {**self._site_variables(), "tripleo_role_name": self.role, "container_cli": "docker"}
        for service in self._services():
            variables[f"{service}_short_bootstrap_node_name"] = self.hosts[0]
            variables[f"{service}_short_node_names"] = self.hosts
        variables |= {"tripleo_minor_update": True} if self.workflow == "update" else {}
        for number, (plays, options) in enumerate(self._tripleo_runs(folder)):
            self._run(
                "oldest",
                "tripleo",
                layouts.write(folder / f"run{number}.yml", plays),
                variables,
                *options,
                groups=self._services(),
                per_host=lambda host: {"is_bootstrap_node": host == self.hosts[0]},
            )
        return self._events("tripleo")

    def _list(self, key):
        """Each task notes the position of its top-level task in Heat's list."""
        tasks = releases.heat_lists(self.release, self.role).get(key, [])
        return [recording([task], key=key, position=position)[0] for position, task in enumerate(tasks)]

    def _tripleo_runs(self, folder):
        if self.workflow == "fast_forward":
            lists = [self._list(f"fast_forward_{key}") for key in ("upgrade_tasks", "post_upgrade_tasks")]
            return [(layouts.fast_forward(folder, self.role, *lists, ["ocata", "pike", "queens"]), [])]
        lists = [
            (key, tasks, steps) for key, steps in LISTS[self.workflow].items() if (tasks := self._list(key))
        ]
        if self.release == "ocata":
            # Heat started a process for each step.
            return [
                ([layouts.play(self.role, tasks, vars={"step": str(step)})], ["--tags", f"common,step{step}"])
                for _, tasks, steps in lists
                for step in steps
            ]
        plays = []
        for key, tasks, steps in lists:
            if (self.release, key) == ("queens", "upgrade_tasks"):
                tasks = layouts.queens_order(tasks)
            layout = layouts.split if (self.release, key) == ("train", "upgrade_tasks") else layouts.looped
            plays += layout(folder, self.role, key, tasks, steps)
        return [(plays, ["--tags", self.tags])]


class _UnsafeAsText(yaml.CSafeLoader):
    pass


_UnsafeAsText.add_constructor("!unsafe", yaml.CSafeLoader.construct_scalar)
