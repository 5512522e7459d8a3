"""A step's file for a rehearsal: with stand-ins, going on past a failure, and run twice."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .._base.yaml_text import dump, has_jinja, indented, inert
from .._emit.secret_variables import in_templates
from .._emit.step_file import StepWriter
from .._model.rehearsal import AGAIN_VARIABLE, TASK_VARIABLE
from .._plan.model import Occurrence, Placed, Procedure, Step, Task
from .._plan.syntax import catalogue
from .._plan.syntax.arguments import is_false
from .._plan.syntax.variables import variables_set

# They would need a network, a package manager, a person or a real machine.
_NOT_IN_A_CONTAINER = catalogue.PACKAGE_MODULES | set(
    """package_facts get_url uri git subversion pip rpm_key reboot pause wait_for wait_for_connection iptables
    hostname cron script""".split()
)
_EDIT_FILES = frozenset({"ini_file", "archive"})
_KEEPS_WAITING = 2
_FILTER = "task with the filter "


def role_of(task: Task) -> str:
    is_role = task.action in catalogue.ROLE_MODULES
    return str(task.arguments.get("name") or task.arguments.get("role") or "") if is_role else ""


def stood_in(procedure: Procedure, real_roles: Collection[str]) -> dict[Task, str]:
    """The tasks that get a stand-in, each with its name."""
    tasks = (found.task for _, found in procedure.occurrences() if _is_stood_in(found.task, real_roles))
    names = {task: f"role {role_of(task)}" if role_of(task) else task.action for task in tasks}
    lacking = (
        it for it in procedure.needs if it.kind == "filter" and it.provider == catalogue.TRIPLEO_ANSIBLE
    )
    return names | {user.task: f"{_FILTER}{need.name}" for need in lacking for user in need.users}


def _is_stood_in(task: Task, real_roles: Collection[str]) -> bool:
    if role := role_of(task):
        return not (role in real_roles or role.startswith("upstep.openstack."))
    if task.action in catalogue.FILE_MODULES:
        return True
    is_builtin = catalogue.short_name(task.module) in catalogue.BUILTIN_MODULES
    return task.action in _NOT_IN_A_CONTAINER if is_builtin else task.action not in _EDIT_FILES


def handles_failure(found: Occurrence) -> bool:
    ignores = any(not is_false(it.keywords.get("ignore_errors", False)) for it in found.chain)
    pairs = zip(found.chain, found.chain[1:], strict=False)
    return ignores or any(it.sections.get("rescue") and inner in it.sections["block"] for it, inner in pairs)


def numbered(procedure: Procedure) -> dict[Task, int]:
    tasks = dict.fromkeys(found.task for _, found in procedure.occurrences())
    return {task: number for number, task in enumerate(tasks)}


@dataclass(frozen=True)
class RehearsalWriter(StepWriter):
    stand_ins: Mapping[Task, str]

    @cached_property
    def _numbers(self) -> dict[Task, int]:
        return numbered(self.procedure)

    @cached_property
    def _handled(self) -> set[Task]:
        return {found.task for _, found in self.procedure.occurrences() if handles_failure(found)}

    def _of_step(self, step: Step, tasks: str) -> str:
        """The second try must not change what later steps read: a resume keeps the first answers."""
        names = {name for found in step.occurrences() for name in variables_set(found.task)}
        names = {name for name in map(str, names) if name.isidentifier()}
        again = dump([{"name": "Again, as after a crash", "vars": {AGAIN_VARIABLE: True}}])
        keep, restore = _copy(names, "__upstep_first_", ""), _copy(names, "", "__upstep_first_")
        return f"{tasks}\n{keep}{again}  block:\n{indented(tasks, 4)}\n{restore}"

    def _body(self, placed: Placed, repeated: Collection[str]) -> dict[str, Any]:
        task, body = placed.task, super()._body(placed, repeated)
        # No real password is here, and a failure's message is the point.
        body.pop("no_log", None)
        if not task.module:
            return body
        body["vars"] = {**(body.get("vars") or {}), TASK_VARIABLE: self._numbers[task]}
        if task not in self._handled and task.action != "meta":
            body["ignore_errors"] = True
        if "until" in body and task.action != "async_status":
            body |= {"retries": _KEEPS_WAITING, "delay": 0}
        if task in self.stand_ins:
            loops = ("loop", "with_") if self.stand_ins[task].startswith(_FILTER) else ()
            return {
                key: value for key, value in body.items() if not key.startswith(("async", "poll", *loops))
            }
        return body

    def _action(self, task: Task) -> dict[str, Any]:
        if task not in self.stand_ins:
            return super()._action(task)
        name, given = self.stand_ins[task], task.keywords.get("vars")
        arguments = {} if name.startswith(_FILTER) else dict(task.arguments)
        if role_of(task):
            arguments = _containers(given if isinstance(given, Mapping) else {})
        return {"upstep.openstack.stand_in": in_templates({"name": name, "arguments": arguments})}


def _containers(variables: Mapping[str, Any]) -> dict[str, str]:
    """tripleo-ansible's roles take them under such names."""
    names = (name for name in map(str, variables) if "containers_to_" in name and not has_jinja(name))
    return {name.rpartition("_")[2]: f"{{{{ {name} }}}}" for name in names}


def _copy(names: Iterable[str], to: str, of: str) -> str:
    facts = {f"{to}{name}": f"{{{{ {of}{name} | default(omit) }}}}" for name in sorted(names)}
    task = {
        "name": inert("Keep the first answers"),
        "ansible.builtin.set_fact": {**facts, "__upstep_kept": 1},
    }
    return dump([{**task, "tags": ["always"]}]) if facts else ""
