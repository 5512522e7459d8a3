"""A task without a step that runs at every step, where that looks unintended."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.workflows import LAST_STEP
from ..._plan.model import Procedure
from ..reading import has_step, is_off, leaf_tasks, named
from ..rule import Context, Problem, Rule
from .misspelt_step_tag import misspelt

_HARMLESS = frozenset({"assert", "debug", "set_fact", "stat"})


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    disruptive = {action.occurrence.task for action in procedure.unit_actions}
    for tasks in procedure.lists:
        if tasks.dialect != "conditions" or tasks.dialect_given or not LAST_STEP.get(tasks.key):
            continue
        for leaf in leaf_tasks(tasks):
            task = leaf.task
            if has_step(leaf) or is_off(leaf) or not task.module or any(map(misspelt, leaf.tags)):
                continue
            if tasks.has_step_tags:
                why = "Heat, which went by this list's step tags, never ran it"
            elif task in disruptive:
                why = "it changes a service or removes a package each time"
            elif not tasks.has_step_conditions and task.action not in _HARMLESS:
                why = f"no task of {tasks.key} has one"
            else:
                continue
            yield Problem(
                task.origin,
                f"{named(task)} has no step and runs at every step; {why}.",
                "Give it a step, or tag it common if every step is meant.",
            )


RULE = Rule("every-step", "warning", "A task without a step runs at every step", find)
