"""The tasks of one turn: each stage, its record in the journal, and what follows a failure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._base.digest import digest_of
from ..._base.yaml_text import dump, inert
from ..._model.workflows import CONVERGE
from ..options import ON_FAILURE
from ..state import FINISH, Host, Round, Run, Stage, write_atomically
from .stages import OWN_TASKS

Task = dict[str, Any]
# On single tasks only. On a block it would wake the templates' `never` tasks.
_ALWAYS = {"tags": ["always"]}
_HANDLERS = {"name": "Run the handlers", "ansible.builtin.meta": "flush_handlers", **_ALWAYS}


def write_task_file(run: Run, round_: Round, hosts: Sequence[Host]) -> str:
    """One file for all the hosts, so that they take each task together, and run_once means once."""
    due: dict[str, dict[Stage, list[Host]]] = {}
    for host in sorted(hosts, key=lambda host: -len(host.pending)):
        for stage in (stage for stage in host.pending if stage.round == round_):
            due.setdefault(stage.id, {}).setdefault(stage, []).append(host)
    begun = all(host.journal.current == host.step and host.state == "running" for host in hosts)
    tasks = [] if begun else [_journal("Begin", operation="record")]
    for name in _merged([stage.id for stage in host.pending if stage.round == round_] for host in hosts):
        for stage, its_hosts in due[name].items():
            tasks += _stage(run, stage, its_hosts, everyone=len(its_hosts) == len(hosts))
        recorded = [host for its_hosts in due[name].values() for host in its_hosts]
        tasks.append(
            {
                **_journal(f"Record {name}", operation="record", stage=name),
                **_only(recorded, len(recorded) == len(hosts)),
            }
        )
    rescue = [{**_journal("Record the failure", operation="failed"), "register": "__upstep_failed"}]
    if any(ON_FAILURE in host.options.hooks for host in hosts):
        rescue.append(
            {"name": "Tell the operator", "ansible.builtin.import_tasks": str(OWN_TASKS / "on_failure.yml")}
        )
    text = dump(
        [{"name": "Take the turn", "become": "{{ __upstep_become }}", "block": tasks, "rescue": rescue}]
    )
    # Ansible keeps a file by its path.
    path = run.folder / f"turn-{digest_of(text)}.yml"
    write_atomically(path, text.encode())
    return str(path)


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


def _only(hosts: Sequence[Host], everyone: bool) -> Task:
    names = inert([host.name for host in hosts])
    return {} if everyone else {"when": "inventory_hostname in __upstep_due", "vars": {"__upstep_due": names}}


def _stage(run: Run, stage: Stage, hosts: Sequence[Host], *, everyone: bool) -> Iterator[Task]:
    if stage.id == FINISH:
        return
    task: Task = {"name": inert(f"Run {stage.id}")}
    if stage.role:
        task["ansible.builtin.include_role"] = inert({"name": stage.role, "tasks_from": stage.file})
    else:
        # A condition on an import would be each task's, and one with run_once would go by the first host's.
        task[f"ansible.builtin.{'import' if everyone else 'include'}_tasks"] = inert(stage.file)
    if stage.role or not everyone:
        task |= {**_only(hosts, everyone), **_ALWAYS}
    step = run.role(hosts[0].role)["steps"].get(stage.id)
    keywords: Task = {"become": False} if run.workflow.external else {}
    if (timeout := hosts[0].options.task_timeout) and (step or stage.id == CONVERGE):
        keywords["timeout"] = timeout
    yield {"name": task["name"], "vars": {"__upstep_stage": inert(stage.id)}, **keywords, "block": [task]}
    # A play runs them at its end, which here is after the journal has called the stage done.
    if any(entry["includes"] for entry in step["tasks"]) if step else stage.id in hosts[0].options.hooks:
        yield _HANDLERS
    if stage.phase == CONVERGE and not run.settings.check_mode:
        yield from _after_converging(hosts, everyone=everyone)


def _after_converging(hosts: Sequence[Host], *, everyone: bool) -> Iterator[Task]:
    """Part of the stage, so that no resumed run can pass between the two."""
    for driver in dict.fromkeys(
        driver for host in hosts for driver in host.drivers if driver.has("converged")
    ):
        its_hosts = [host for host in hosts if driver in host.drivers]
        yield {
            "name": inert(f"Run {driver.name} converged"),
            "ansible.builtin.include_role": inert({"name": driver.role, "tasks_from": "converged"}),
            **_only(its_hosts, everyone and len(its_hosts) == len(hosts)),
            **_ALWAYS,
        }
