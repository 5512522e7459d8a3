"""The tasks of one play: the entries of turn.yml that are due, each with its record, and a rescue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._base.digest import digest_of
from ..._base.yaml_text import dump, inert
from ..._model.stages import FINISH, ON_FAILURE, STAGE_VARIABLE
from ..._model.workflows import CONVERGE
from ..state import Run
from .amended_file import amended_text
from .attempt import Amendment
from .lock import MARK
from .memory import entries_of
from .model import Host, Round, Stage
from .skips import skips_stage
from .stages import OWN_TASKS
from .turn import Task, entry_of

_IMPORT, _INCLUDE, _ROLE = (
    f"ansible.builtin.{it}" for it in ("import_tasks", "include_tasks", "include_role")
)
# On single tasks only. On a block it would wake the templates' `never` tasks.
_ALWAYS = {"tags": ["always"]}
_HANDLERS = {"name": "Run the handlers", "ansible.builtin.meta": "flush_handlers", **_ALWAYS}
_NOTIFYING = {
    "name": "Notify the handlers that are owed",
    "ansible.builtin.debug": {"msg": "The stage's first try has notified them."},
    "changed_when": True,
    **_ALWAYS,
}
_UNSELECTED = {
    "name": "Check that the part's tag is in force",
    "ansible.builtin.fail": {
        "msg": "This ansible-core would run the other parts' tasks too. Upgrade Upstep."
    },
}
_JOBS = {
    "name": "Wait for the jobs that no task waits for",
    _INCLUDE: str(OWN_TASKS / "job.yml"),
    "loop": "{{ lookup('upstep.openstack.schedule', 'jobs').jobs }}",
    "loop_control": {"loop_var": "__upstep_job", "label": "{{ __upstep_job.task }}"},
    **_ALWAYS,
}


def write_task_file(run: Run, round_: Round, hosts: Sequence[Host]) -> Path:
    """One file for all the hosts, so that they take each task together, and run_once means once."""
    due: dict[str, list[tuple[Host, Stage]]] = {}
    for host in sorted(hosts, key=lambda host: -len(host.pending)):
        for stage in (stage for stage in host.pending if stage.round == round_):
            due.setdefault(stage.id, []).append((host, stage))
    begun = all(host.journal.current == host.step and host.state == "running" for host in hosts)
    tasks = [] if begun else [_journal("Begin", operation="record")]
    if run.settings.part and not run.settings.selection.is_ordinary:
        tasks.append(_UNSELECTED)
    for name in _merged([stage.id for stage in host.pending if stage.round == round_] for host in hosts):
        alike: dict[object, tuple[Stage, list[Host]]] = {}
        for host, stage in due[name]:
            if name != FINISH and not skips_stage(host, name):
                pinned = sorted(host.amendments.get(name, Amendment()).pinned)
                entry = entry_of(run.settings.folder, run.role(host.role), stage.place)
                key = (stage, repr([entry, host.options.task_timeout, pinned]))
                alike.setdefault(key, (stage, []))[1].append(host)
        for stage, its_hosts in alike.values():
            tasks += _stage(run, stage, its_hosts, len(hosts))
        record = _journal(f"Record {name}", operation="record", stage=name)
        tasks.append(_only(record, [host for host, _ in due[name]], len(hosts)))
    rescue = [{**_journal("Record the failure", operation="failed"), "register": "__upstep_failed"}]
    if any(ON_FAILURE in host.options.hooks for host in hosts):
        rescue.append({"name": "Tell the operator", _IMPORT: str(OWN_TASKS / "on_failure.yml")})
    # To Ansible a rescued host is sound, and would get its handlers at the play's end.
    rescue.append({"name": "End the turn", "ansible.builtin.meta": "end_host", **_ALWAYS})
    # Ansible would work the variable out for every task, which is a third of the time of a skipped one.
    becomes = {host.options.become for host in hosts}
    become = becomes.pop() if len(becomes) == 1 else "{{ __upstep_become }}"
    keywords = {"become": become, "environment": {MARK: run.settings.holder["token"]}}
    text = dump([{"name": "Take the turn", **keywords, "block": tasks, "rescue": rescue}])
    # Ansible keeps a file by its path.
    return run.write(f"turn-{digest_of(text)}.yml", text.encode())


def _merged(orders: Iterator[list[str]]) -> list[str]:
    """Hosts that resume, or have other hooks, have different parts of one order."""
    merged: list[str] = []
    for order in {tuple(order): None for order in orders}:
        at = len(merged)
        for name in reversed(order):
            if name not in merged:
                merged.insert(at, name)
            at = merged.index(name)
    return merged


def _journal(name: str, **arguments: str) -> Task:
    return {"name": inert(name), "upstep.openstack.host_journal": inert(arguments), **_ALWAYS}


def _only(task: Task, hosts: Sequence[Host], in_play: int) -> Task:
    if len(hosts) == in_play:
        return task
    own = task.get("when", [])
    return {
        **task,
        "when": ["inventory_hostname in __upstep_due", *(own if isinstance(own, list) else [own])],
        "vars": {**task.get("vars", {}), "__upstep_due": inert([host.name for host in hosts])},
    }


def _stage(run: Run, stage: Stage, hosts: Sequence[Host], in_play: int) -> Iterator[Task]:
    entries, task = entries_of(run, hosts[0], stage.id), _entry(run, stage, hosts, in_play)
    keywords: Task = {"become": False} if run.workflow.external else {}
    if (timeout := hosts[0].options.task_timeout) and (stage.kind == "step" or stage.id == CONVERGE):
        keywords["timeout"] = timeout
    yield {"name": task["name"], "vars": {STAGE_VARIABLE: inert(stage.id)}, **keywords, "block": [task]}
    for host in hosts:
        if owed := host.amendments.get(stage.id, Amendment()).notified:
            yield _only({**_NOTIFYING, "notify": inert(list(owed))}, [host], in_play)
    unseen = stage.kind == "hook" or any(entry["kind"] == "include" for entry in entries)
    if unseen or (stage.role and not stage.role.startswith("upstep.")):
        # A play runs them at its end, which here is after the journal has called the stage done.
        yield _HANDLERS
    if unseen or any(entry["background"] for entry in entries):
        yield _only(_JOBS, hosts, in_play)
    if stage.phase == CONVERGE and not run.settings.check_mode:
        yield from _after_converging(hosts, in_play)


def _entry(run: Run, stage: Stage, hosts: Sequence[Host], in_play: int) -> Task:
    """As turn.yml has it, with the driver or the file that is meant here."""
    role = run.role(hosts[0].role)
    task = dict(entry_of(run.settings.folder, role, stage.place))
    task["vars"] = {name: value for name, value in task["vars"].items() if name != STAGE_VARIABLE}
    if stage.role:
        task |= {"name": inert(f"{task['name']} ({stage.id})"), **_ALWAYS}
        task[_ROLE] = {**task[_ROLE], "name": inert(stage.role)}
    elif stage.is_the_sites:
        named = task.pop(_IMPORT, None) or task.pop(_INCLUDE)
        file = (
            stage.file
            if stage.kind == "hook"
            else str(Path(run.settings.folder, role["turn"]).parent / named)
        )
        amendments = {host.name: host.amendments.get(stage.id, Amendment()) for host in hosts}
        if any(amendment.edits_tasks for amendment in amendments.values()):
            text = amended_text(file, entries_of(run, hosts[0], stage.id), amendments)
            file = str(run.write(f"{digest_of(text)}/{Path(file).name}", text.encode()))
        if pinned := amendments[hosts[0].name].pinned:
            # An include's variables beat what a task registers.
            task["vars"] |= {name: f"{{{{ __upstep_pins[inventory_hostname].{name} }}}}" for name in pinned}
            task["vars"]["__upstep_pins"] = inert({host: it.pinned for host, it in amendments.items()})
        # A condition on an import would be each task's, and one with run_once would go by the first host's.
        task |= (
            {_INCLUDE: inert(file), **_ALWAYS} if pinned or len(hosts) < in_play else {_IMPORT: inert(file)}
        )
    return _only(task, hosts, in_play)


def _after_converging(hosts: Sequence[Host], in_play: int) -> Iterator[Task]:
    """Part of the stage, so that no resumed run can pass between the two."""
    for driver in dict.fromkeys(it for host in hosts for it in host.drivers if it.has("converged")):
        role = inert({"name": driver.role, "tasks_from": "converged"})
        task = {"name": inert(f"Run {driver.name} converged"), _ROLE: role, **_ALWAYS}
        yield _only(task, [host for host in hosts if driver in host.drivers], in_play)
