"""The flow of variables from task to task, in the order in which the steps run."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ..._base.secrets import hidden_names
from ..model import Occurrence, Procedure, Role, Step, Task, Use
from ..syntax.arguments import is_true
from ..syntax.variables import (
    all_mentions,
    is_from_upstep,
    is_supplied,
    local_names,
    variables_read,
    variables_set,
)

_FAST_FORWARD_VARIABLES = ("release", "ffu_packages_apply")


def uses(steps: Sequence[Step], role: Role, services: Collection[str]) -> Iterator[Use]:
    timeline = [(step, occurrence) for step in steps for occurrence in step.occurrences()]
    first: dict[str, tuple[Step, Occurrence]] = {}
    for step, occurrence in timeline:
        for name in variables_set(occurrence.task):
            first.setdefault(name, (step, occurrence))
    latest: dict[str, tuple[Step, Occurrence]] = {}
    for step, occurrence in timeline:
        given = (*(_FAST_FORWARD_VARIABLES if step.release else ()), *step.variables)
        for name, is_guarded in variables_read(occurrence).items():
            supplied = is_supplied(name, services) and (name != "step" or step.number is not None)
            supplied |= name in role.deployment.folder_variables
            # TripleO writes these, and its tasks read them, only in a stack that is a further cell.
            guarded = is_guarded or (
                name.endswith("_cell_node_names") and not is_true(role.variables.get("nova_additional_cell"))
            )
            if name in latest or not (name in given or name in role.variables or supplied):
                setter_step, setter = latest.get(name) or first.get(name) or (None, None)
                yield Use(name, occurrence, step, guarded, setter, setter_step, set_before=name in latest)
        latest.update(dict.fromkeys(variables_set(occurrence.task), (step, occurrence)))


def skipped_results(procedure: Procedure) -> list[str]:
    """Results that are read before their task's step. TripleO's loop has registered a skip by then."""
    looped = {tasks.key for tasks in procedure.lists if tasks.dialect == "conditions"}
    names = {
        use.variable
        for use in procedure.uses
        if use.setter and use.setter_step and not use.set_before and not use.guarded
        if use.setter.task.keywords.get("register") == use.variable
        if use.step.key in looped and (use.setter_step is not use.step or use.step.number)
    }
    return sorted(names)


def names_mentioned(procedure: Procedure) -> set[str]:
    """Every variable, attribute and constant key in the tasks' Jinja2."""
    found = [mention for _, occurrence in procedure.all_occurrences() for mention in all_mentions(occurrence)]
    return {name for mention in found for name in mention.variables | mention.members}


def overridden_variables(procedure: Procedure) -> list[str]:
    """The variables that Upstep supplies, and that the ``vars`` of some task or block set otherwise."""
    local = {name for _, occurrence in procedure.occurrences() for name in local_names(occurrence)} - {"step"}
    return sorted(name for name in local if name in procedure.role.variables or is_from_upstep(str(name)))


def carried_variables(procedure: Procedure) -> list[str]:
    """What the tasks set and the journal must keep, since a resumed run skips the steps that set it."""
    carried: set[str] = set()
    set_earlier: set[str] = set()
    for step in procedure.stages:
        set_here: set[str] = set()
        for occurrence in step.occurrences():
            for mention in all_mentions(occurrence):
                carried |= (mention.variables - set_here | mention.members) & set_earlier
            names = variables_set(occurrence.task)
            if occurrence.task.action == "set_fact" and not (
                step.phase and "no_log" in occurrence.task.keywords
            ):
                # Roles and hooks, which the plan cannot see into, may read any fact. The folder's
                # hidden ones are whole files of passwords, which it reads again in each step.
                carried.update(names)
            if not occurrence.remaining_when and not occurrence.tags:
                set_here.update(names)
        set_earlier.update(
            name for occurrence in step.occurrences() for name in variables_set(occurrence.task)
        )
    return sorted(carried)


def secret_tasks(procedure: Procedure) -> set[Task]:
    """The tasks that hold a hidden value, or read a file or a variable that has one."""
    tainted = {name for name, value in procedure.role.variables.items() if hidden_names(value)}
    tainted |= procedure.role.deployment.secret_variables
    tainted |= {
        name for step in procedure.stages for name, value in step.variables.items() if hidden_names(value)
    }
    secret, files = set[Task](), procedure.role.deployment.secret_files
    for occurrence in (
        found for step in (*procedure.setup, *procedure.stages) for found in step.occurrences()
    ):
        task = occurrence.task
        held = [
            task.arguments,
            task.free_form,
            occurrence.remaining_when,
            *(owner.keywords for owner in occurrence.chain),
        ]
        text = repr(held) if files else ""
        reads_file = "lookup(" in text and any(f"/{name}" in text for name in files)
        if (
            reads_file
            or hidden_names(held)
            or (
                tainted
                and any((found.variables | found.members) & tainted for found in all_mentions(occurrence))
            )
        ):
            secret.add(task)
            tainted.update(variables_set(task))
    return secret
