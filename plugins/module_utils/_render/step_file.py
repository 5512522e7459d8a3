"""One step of one role as an Ansible task file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._errors import UpstepError
from .._plan.flow import overridden_variables
from .._plan.jinja import has_jinja
from .._plan.model import Placed, Procedure, Step, Task
from .._plan.variables import CONDITION_KEYWORDS
from .._plan.workflows import FAST_FORWARD_POST, phase_of
from .._secrets import hidden_names, mask
from .manifest_format import DEFAULT_PREFIX
from .secret_variables import in_conditions, in_templates, variables_for
from .yaml_text import Octal, comment, dump, indented, inert

NOTICE = "Written by Upstep. To change it, change the templates and render again."
ORIGIN_VARIABLE = "upstep_origin"


def safe_name(name: str) -> str:
    """``name`` as one part of a path."""
    return re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02x}", name, flags=re.ASCII)


def step_path(procedure: Procedure, step: Step) -> str:
    """Within the workflow's folder."""
    number = "" if step.number is None else f"step{step.number}"
    stem = "-".join(filter(None, (phase_of(step.key), safe_name(step.release), number)))
    return f"{safe_name(procedure.role.name)}/{stem}.yml"


def shown_name(task: Task) -> str:
    name: str = mask(task.name)
    return name or f"{task.label} in {task.service}"


@dataclass(frozen=True)
class StepWriter:
    procedure: Procedure
    secret_tasks: Collection[Task]
    values: Mapping[str, Any] | None
    """The hidden values by name, or None to leave them to a vault."""

    def text(self, step: Step) -> str:
        names = Counter(shown_name(found.task) for found in step.occurrences())
        repeated = {name for name, count in names.items() if count > 1}
        defaults = {
            name: f"{{{{ hostvars[inventory_hostname].{name} | default({DEFAULT_PREFIX}{name}) }}}}"
            for name in overridden_variables(self.procedure)
        }
        title = inert(f"{self.procedure.role.name}: {step.id}")
        head = {"name": title, "vars": {**self._loop_variables(step), **defaults}}
        tasks = "\n".join(self._placed(placed, repeated) for placed in step.tasks)
        return f"---\n{comment(NOTICE)}{dump([head])}  block:\n{indented(tasks, 4)}"

    def holds_secret(self, step: Step) -> bool:
        return self.values is not None and any(
            found.task in self.secret_tasks for found in step.occurrences()
        )

    @staticmethod
    def _loop_variables(step: Step) -> dict[str, Any]:
        variables: dict[str, Any] = {} if step.number is None else {"step": str(step.number)}
        if step.release:
            variables["release"] = inert(step.release)
            variables["ffu_packages_apply"] = (
                step.key == FAST_FORWARD_POST or "{{ is_bootstrap_node | bool }}"
            )
        return variables

    def _placed(self, placed: Placed, repeated: Collection[str]) -> str:
        task = placed.task
        notes = [f"{task.service}: {task.origin.portable}"]
        notes += [f"Repaired ({repair.kind}), was: {mask(repair.before)}" for repair in task.repairs]
        text = "".join(map(comment, notes)) + dump([self._body(placed, repeated)])
        for name, tasks in placed.sections.items():
            inner = "\n".join(self._placed(member, repeated) for member in tasks)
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
        added = self._secret_variables(placed)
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

    def _secret_variables(self, placed: Placed) -> dict[str, Any]:
        task = placed.task
        variables = variables_for([task.arguments, task.free_form, task.keywords, placed.when])
        if self.values is None:
            return {}
        return {
            variable: inert(self.values[name]) for variable, name in variables.items() if name in self.values
        }
