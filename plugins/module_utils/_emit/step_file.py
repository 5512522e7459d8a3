"""One step of one role as an Ansible task file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .._base.errors import UpstepError
from .._base.secrets import hidden_names, mask
from .._base.yaml_text import Octal, comment, dump, has_jinja, indented, inert
from .._model.manifest import DEFAULT_PREFIX, ORIGIN_VARIABLE
from .._model.workflows import FAST_FORWARD_POST, SETUP, phase_of
from .._plan.analysis.flow import overridden_variables
from .._plan.model import Placed, Procedure, Step, Task
from .._plan.syntax.variables import CONDITION_KEYWORDS
from .secret_variables import in_conditions, in_templates, variables_for
from .shared_variables import loaded_once

NOTICE = "Written by Upstep. To change it, change the templates and render again."
_FOR_AN_INCLUDE = (
    "name",
    "when",
    "tags",
    "vars",
    "loop",
    "loop_control",
    "no_log",
    "run_once",
    "ignore_errors",
)


def safe_name(name: str) -> str:
    """``name`` as one part of a path."""
    return re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02x}", name, flags=re.ASCII)


def step_path(procedure: Procedure, step: Step) -> str:
    """Within the workflow's folder."""
    if step.phase == SETUP:
        return f"{step.key}.yml"  # One for all roles, so that a task with run_once runs once.
    number = "" if step.number is None else f"step{step.number}"
    stem = "-".join(filter(None, (phase_of(step.key), safe_name(step.release), number)))
    return f"{safe_name(procedure.role.name)}/{stem}.yml"


def included_files(procedure: Procedure, step: Step) -> dict[Placed, str]:
    """The path for each include that a folder's stage keeps."""

    def includes(members: Iterable[Placed]) -> Iterator[Placed]:
        for placed in members:
            yield from [placed] if placed.task.include and placed.task.include.dynamic else ()
            yield from includes(inner for section in placed.sections.values() for inner in section)

    stem = step_path(procedure, step).removesuffix(".yml")
    return {placed: f"{stem}-include{number}.yml" for number, placed in enumerate(includes(step.tasks), 1)}


def shown_name(task: Task) -> str:
    name: str = mask(task.name)
    return name or f"{task.label} in {task.service}"


@dataclass(frozen=True)
class StepWriter:
    procedure: Procedure
    secret_tasks: Collection[Task]
    values: Mapping[str, Any] | None
    """The hidden values by name, or None to leave them to a vault."""

    def texts(self, step: Step) -> dict[str, str]:
        """The step's file and those that it includes, by path."""
        names = Counter(shown_name(found.task) for found in step.occurrences())
        repeated = {name for name, count in names.items() if count > 1}
        paths = included_files(self.procedure, step)
        files = {
            path: self._tasks(placed.sections["block"], repeated, paths) for placed, path in paths.items()
        }
        members = [
            loaded_once(placed) if step.phase == SETUP and placed.task not in self.secret_tasks else placed
            for placed in step.tasks
        ]
        tasks = self._of_step(step, self._tasks(members, repeated, paths))
        files[step_path(self.procedure, step)] = f"{dump([self._head(step)])}  block:\n{indented(tasks, 4)}"
        return {path: f"---\n{comment(NOTICE)}{text}" for path, text in files.items()}

    def _of_step(self, step: Step, tasks: str) -> str:
        """A rehearsal adds to them."""
        return tasks

    def _head(self, step: Step) -> dict[str, Any]:
        if step.phase == SETUP:
            return {"name": step.id}
        defaults = {
            name: f"{{{{ hostvars[inventory_hostname].{name} | default({DEFAULT_PREFIX}{name}) }}}}"
            for name in overridden_variables(self.procedure)
        }
        given = {**in_templates(dict(step.variables)), **self._values_for(dict(step.variables))}
        return {
            "name": inert(f"{self.procedure.role.name}: {step.id}"),
            "vars": {**given, **({} if step.phase else self._loop_variables(step)), **defaults},
        }

    def holds_secret(self, step: Step) -> bool:
        """A folder does not say which of its values are secret, so some may have passed unseen."""
        marked = self.values is not None and any(
            found.task in self.secret_tasks for found in step.occurrences()
        )
        return marked or bool(self.procedure.role.deployment.config_dir)

    @staticmethod
    def _loop_variables(step: Step) -> dict[str, Any]:
        variables: dict[str, Any] = {} if step.number is None else {"step": str(step.number)}
        if step.release:
            variables["release"] = inert(step.release)
            variables["ffu_packages_apply"] = (
                step.key == FAST_FORWARD_POST or "{{ is_bootstrap_node | bool }}"
            )
        return variables

    def _tasks(
        self, members: Iterable[Placed], repeated: Collection[str], paths: Mapping[Placed, str]
    ) -> str:
        return "\n".join(self._placed(placed, repeated, paths) for placed in members)

    def _placed(self, placed: Placed, repeated: Collection[str], paths: Mapping[Placed, str]) -> str:
        task = placed.task
        notes = [f"{task.service}: {task.origin.portable}"]
        notes += [f"Repaired ({repair.kind}), was: {mask(repair.before)}" for repair in task.repairs]
        text, body = "".join(map(comment, notes)), self._body(placed, repeated)
        if placed in paths:
            return text + dump([_including(body, paths[placed])])
        text += dump([body])
        for name, tasks in placed.sections.items():
            inner = self._tasks(tasks, repeated, paths)
            text += f"  {name}:\n{indented(inner, 4)}" if tasks else f"  {name}: []\n"
        return text

    def _body(self, placed: Placed, repeated: Collection[str]) -> dict[str, Any]:
        task = placed.task
        name = shown_name(task)
        body: dict[str, Any] = {"name": name}
        if placed.when:
            body["when"] = in_conditions(placed.when[0] if len(placed.when) == 1 else placed.when)
        if task.tags:
            body["tags"] = task.tags
        if task.module:
            body |= self._action(task)
        for key, value in task.keywords.items():
            body[key] = in_conditions(value) if key in CONDITION_KEYWORDS else in_templates(value)
        added = self._values_for([task.arguments, task.free_form, task.keywords, placed.when])
        if task.module and (name in repeated or has_jinja(name)):
            # The report finds a failed task's line by its name, or else by this.
            added[ORIGIN_VARIABLE] = inert(task.origin.portable)
        if added:
            body["vars"] = {**(body.get("vars") or {}), **added}
        if task in self.secret_tasks:
            body["no_log"] = True
        return body

    def _action(self, task: Task) -> dict[str, Any]:
        if hidden_names(list(task.arguments)):
            raise UpstepError(
                f"'{mask(task.label)}' has a hidden value as the name of an argument.",
                origin=task.origin,
                fix="Use hidden parameters in values only.",
            )
        arguments = {
            key: in_conditions(value) if (task.action, key) == ("assert", "that") else in_templates(value)
            for key, value in task.arguments.items()
        }
        if task.action in ("fail", "assert"):
            # From 2.19 on, Ansible prints a failure's message in spite of no_log.
            arguments |= {key: mask(task.arguments[key]) for key in ("msg", "fail_msg") if key in arguments}
        if type(arguments.get("mode")) is int and arguments["mode"] > 0:
            arguments["mode"] = Octal(arguments["mode"])
        if task in self.secret_tasks and task.action in ("include_role", "include_tasks"):
            arguments["apply"] = {**arguments.get("apply", {}), "no_log": True}
        if task.free_form is None:
            return {task.module: arguments or None}
        return {task.module: in_templates(task.free_form), **({"args": arguments} if arguments else {})}

    def _values_for(self, held: Any) -> dict[str, Any]:
        values = self.values or {}
        return {
            variable: inert(values[name]) for variable, name in variables_for(held).items() if name in values
        }


def _including(block: Mapping[str, Any], path: str) -> dict[str, Any]:
    own = {key: value for key, value in block.items() if key in _FOR_AN_INCLUDE or key.startswith("with_")}
    applied = {key: value for key, value in block.items() if key not in own}
    file = f"{{{{ lookup('upstep.openstack.schedule', 'file', '{path}') }}}}"
    return {**own, "ansible.builtin.include_tasks": {"file": file, **({"apply": applied} if applied else {})}}
