"""A task without a step, in a list that goes by step tags: it never runs."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure, Task
from ..._plan.syntax.variables import variables_set
from ..reading import is_dormant, named
from ..rule import Context, Problem, Rule
from .misspelt_step_tag import misspelt


def _readers(task: Task, procedure: Procedure) -> str:
    names = variables_set(task)
    reads = (
        f" {named(use.reader.task)} reads its result, {use.variable}."
        for use in procedure.uses
        if use.variable in names and not use.set_before
    )
    return "".join(dict.fromkeys(reads))


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for tasks in procedure.lists:
        # In a list of both styles it is the operator who chose to leave such tasks out.
        chosen = tasks.dialect_given and tasks.has_step_conditions and tasks.has_step_tags
        for omission in tasks.omissions:
            task = omission.lineage.task
            if omission.reason == "no-step" and not any(map(misspelt, omission.lineage.tags)):
                yield Problem(
                    task.origin,
                    f"No step selects {named(task)}, so it never runs.{_readers(task, procedure)}",
                    "Tag it stepN, or common for every step.",
                    mild=chosen or is_dormant(omission.lineage),
                )


RULE = Rule("no-step", "error", "No step runs this task", find)
