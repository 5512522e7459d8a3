"""Runs in this process: Upstep's own plugins and journals, with a small stand-in for ansible-playbook.

It knows blocks, imports, tags and the tasks of `fleet.traced`. What depends on Ansible itself needs a Fleet.
"""

import json
import os
import re
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

import jinja2
import yaml
from ansible.errors import AnsibleConnectionFailure
from ansible_collections.upstep.openstack.plugins.action import host_journal, run_control
from ansible_collections.upstep.openstack.plugins.lookup import schedule
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._rollout import events
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.tags import Selection
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.variables import Variables

# Now, and not on demand: once another test has started Ansible's collection loader, that fails.
from ansible_collections.upstep.openstack.plugins.module_utils._sources.folder import values as _values  # noqa: F401
from ansible_collections.upstep.openstack.plugins.plugin_utils import _planning  # noqa: F401
from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible import controller, handover
from jinja2.nativetypes import NativeEnvironment

from .fleet import BARE_HOST, Fleet, Result

_JINJA = NativeEnvironment(undefined=jinja2.StrictUndefined)
_JINJA.filters["bool"] = lambda value: str(value).lower() == "true"
_JINJA.tests["truthy"] = lambda value, convert_bool=False: bool(value)


class _Loader(yaml.CSafeLoader):
    pass


_Loader.add_constructor("!unsafe", yaml.CSafeLoader.construct_scalar)


def _read(path):
    return yaml.load(Path(path).read_text(), _Loader)


def _render(value, scope):
    if not (isinstance(value, str) and "{{" in value):
        return value
    try:
        rendered = _JINJA.from_string(value).render({**scope})
        return str(rendered) if isinstance(rendered, jinja2.Undefined) else rendered
    except jinja2.TemplateError as error:
        raise ValueError(str(error)) from None


def _holds(clauses, scope):
    listed = clauses if isinstance(clauses, list) else [clauses]
    return all(_render(f"{{{{ ({clause}) and true }}}}", scope) for clause in listed)


def _no_link(argv, stdin):
    raise AnsibleConnectionFailure


class InProcess(Fleet):
    """`on_trace` is called with each traced event. `lose_at` lists those at which a host drops off."""

    def __init__(self, folder, monkeypatch):
        super().__init__(folder)
        self.on_trace, self._monkeypatch = lambda event: None, monkeypatch
        self.on_end = lambda: None
        monkeypatch.setenv("PATH", str(BARE_HOST), prepend=os.pathsep)

    def shell(self, host, argv, stdin):
        environment = {**os.environ, "STAND_IN": host}
        done = subprocess.run(argv, input=stdin, capture_output=True, text=True, env=environment)
        return {"rc": done.returncode, "stdout": done.stdout, "stderr": done.stderr}

    def run(self, *options, playbook="upstep.openstack.upgrade", succeeds=True, **variables):
        given = dict(zip(options[::2], options[1::2], strict=True))
        run = _Playbook(self, given, {**self.variables, **variables})
        self._monkeypatch.setattr(run_control.Display, "display", lambda _, text, **__: run.say(text))
        outcome = run.run(playbook.rpartition(".")[2])
        self.on_end()
        output = "\n".join(run.lines)
        assert (outcome in ("done", "paused", "prefetched")) == succeeds, output
        return Result(int(not succeeds), output, json.loads((self.folder / "upstep-report.json").read_text()))


class _Playbook:
    """Both the controller and the play that the runtime talks to."""

    forks, interruption, stop = 5, "", ""

    def __init__(self, fleet, options, extra):
        self.fleet, self.lines, self.lost = fleet, [], set()
        self.gone = set()
        self.selection = Selection(
            frozenset(options.get("--tags", "all").split(",")),
            frozenset(options.get("--skip-tags", "").split()),
        )
        inventory = _read(fleet.folder / "inventory.yml")["all"]
        children = inventory["children"]
        groups = {name: list(group["hosts"]) for name, group in children.items()}
        groups["all"] = list(dict.fromkeys(host for hosts in groups.values() for host in hosts))
        self.groups, self.hostvars = groups, {}
        chosen = self._matching(options.get("--limit", "all"))
        shared = {
            "groups": groups,
            "hostvars": self.hostvars,
            "query": lambda _, pattern: self._matching(pattern),
            "ansible_check_mode": False,
            **dict.fromkeys(("ansible_play_hosts_all", "ansible_play_hosts", "ansible_play_batch"), chosen),
            "playbook_dir": str(fleet.folder),
        }
        for host in groups["all"]:
            own = {
                key: value
                for group in children.values()
                for key, value in group["hosts"].get(host, {}).items()
            }
            self.hostvars[host] = {**inventory["vars"], **own, **shared, **extra, "inventory_hostname": host}
            self.hostvars[host]["lookup"] = lambda _, *terms, host=host: schedule._answer(
                terms, self.hostvars[host]
            )

    def _matching(self, pattern):
        hosts = {}
        for word in re.split("[:,]", pattern):
            name = word.removeprefix("!")
            for host in self.groups.get(name, [name] * (name in self.groups["all"])):
                hosts[host] = word == name
        return [host for host, wanted in hosts.items() if wanted]

    def _call(self, plugin, host, operation, scope=None, **arguments):
        values = scope or self.hostvars[host]
        action = plugin.ActionModule.__new__(plugin.ActionModule)
        action.variables = Variables(values, lambda value, other, _: _render(value, other or values))
        action.controller, action.execute = (
            self,
            _no_link if host in self.gone else partial(self.fleet.shell, host),
        )
        action.reconnecting = lambda seconds: action.execute
        return getattr(action, f"operation_{operation}")(**arguments)

    def run(self, workflow):
        first = self.groups["all"][0]
        try:
            self._call(run_control, first, "start", workflow=workflow)
        except UpstepError as error:
            self.say(str(error))
            return "refused"
        handover.direct(self)
        return handover.summary()["outcome"]

    def command(self, open_parameters):
        return ["ansible-playbook"]

    def foresee(self, variables, hosts, groups, folder):
        return {host: variables.of_host(host) for host in hosts}

    def has(self, kind, name):
        return kind == "module" or self.role_folder(name) is not None

    def role_folder(self, name):
        return folder if (folder := self.fleet.folder / "roles" / name).is_dir() else None

    def load(self, path):
        _read(path)

    def broken_plugins(self, config_dir):
        return ()

    def say(self, text):
        self.lines.append(text)

    def set_limit(self, limit):
        for values in self.hostvars.values():
            values["ansible_limit"] = limit

    def add_groups(self, groups):
        self.groups |= groups

    def add_plugins(self, tripleo_ansible, config_dir):
        pass

    def run_from(self, folder):
        pass

    def try_again(self, host):
        self.lost.discard(host)

    def has_no_worker(self, host):
        return False

    def has_lost(self, host):
        return host in self.lost

    def play(self, turn):
        own = Path(controller.current_run().task_file).stem
        if own == "preflight":
            for host in turn.hosts:
                self.hostvars[host] |= _read(self._call(host_journal, host, "survey")["variables"])
            self._call(run_control, turn.hosts[0], "approve")
        elif own in ("lock", "release", "members"):
            for host in turn.hosts:
                with suppress(AnsibleConnectionFailure):
                    self._call(host_journal, host, own.removesuffix("s"))
        elif own == "prefetch":
            for host in turn.hosts:
                self._call(host_journal, host, "before_downloads")
        elif own != "others":
            self.play_window(turn, lambda ended: None, together=turn.hosts)

    def play_window(self, turn, follow, together=None):
        """The hosts under way take a task each, in turn."""
        self.say(f"PLAY [{turn.title}]")
        turns, under_way = {}, list(together or follow(""))
        while under_way:
            once = set()
            for host in list(under_way):
                if host not in turns:
                    turns[host] = self._file(schedule._answer(["turn"], self.hostvars[host]), host, {}, ())
                event = next(turns[host], None)
                if event is None or host in self.lost:
                    under_way = [other for other in under_way if other != host] if together else follow(host)
                elif event and event not in once:
                    once.add(event)
                    self.say(f'"msg": "{event}"')
                    self.fleet.on_trace(event.removeprefix("TRACE "))

    def _file(self, path, host, variables, tags):
        return self._tasks(_read(path), host, {**variables, "file": str(path)}, tags)

    def _tell(self, host, task, scope, outcome, action="debug"):
        stage, origin = (scope.get(name, "") for name in ("__upstep_stage", "upstep_origin"))
        self.on_event(host, events.Event(task["name"], outcome, stage, action, scope["file"], origin))

    def _tasks(self, tasks, host, variables, tags):
        """Yields for each task that runs: what it prints, or ""."""
        for task in tasks:
            own, labels = {**variables, **task.get("vars", {})}, (*tags, *task.get("tags", ()))
            scope = {**self.hostvars[host], **own}
            action = {key.rpartition(".")[2]: value for key, value in task.items()}
            if not _holds(task.get("when", []), scope) or "loop" in task:
                continue
            if "block" in task:
                try:
                    yield from self._tasks(task["block"], host, own, labels)
                except _Failure as failure:
                    if "rescue" not in task:
                        raise
                    yield from self._tasks(task["rescue"], host, {**own, **failure.args[0]}, labels)
            elif file := action.get("import_tasks") or action.get("include_tasks"):
                yield from self._file(file, host, own, tags)
            elif role := action.get("include_role"):
                path = self.role_folder(role["name"]) / f"tasks/{role.get('tasks_from', 'main')}.yml"
                yield from self._file(path, host, own, tags)
            elif "host_journal" in action:
                try:
                    self._call(host_journal, host, scope=scope, **action["host_journal"])
                except UpstepError as error:
                    own_task = {"name": task["name"], "action": "upstep.openstack.host_journal"}
                    raise _Failure(
                        {"ansible_failed_task": own_task, "ansible_failed_result": {"msg": str(error)}}
                    ) from None
                self._tell(host, task, scope, events.OK, "host_journal")
                yield ""
            elif "meta" not in action and self.selection.selects(labels):
                event, fails = (
                    _render(action["debug"]["msg"], scope),
                    _holds(task.get("failed_when", False), scope),
                )
                if lost := event.removeprefix("TRACE ") in scope.get("lose_at", ()):
                    self.lost.add(host)
                    self.gone.add(host)
                self._tell(host, task, scope, events.LOST if lost else events.FAILED if fails else events.OK)
                yield event
                if fails:
                    raise _Failure(
                        {"ansible_failed_task": task, "ansible_failed_result": {"msg": "as asked"}}
                    )


class _Failure(Exception):
    pass
