"""A step tag in a list that also goes by conditions: TripleO honoured one or the other."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.workflows import LAST_STEP
from ..._plan.model import Procedure
from ..._plan.order.placement import has_step_condition, tagged_steps
from ..reading import is_off, leaf_tasks, named
from ..rule import Context, Problem, Rule


def _listed(numbers: set[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for tasks in procedure.lists:
        if not (tasks.has_step_tags and tasks.has_step_conditions) or tasks.dialect_given:
            continue
        placed = [(found.task, step.number) for step in tasks.steps for found in step.occurrences()]
        for leaf in leaf_tasks(tasks):
            tagged = tagged_steps(leaf.tags)
            actual = {number for task, number in placed if task is leaf.task and number is not None}
            if not tagged or not actual or is_off(leaf):
                continue
            if not has_step_condition(leaf):
                yield Problem(
                    leaf.task.origin,
                    f"{named(leaf.task)} runs in step {_listed(actual)}, by its tag. From Queens on, TripleO "
                    f"ignores step tags and runs it in all {LAST_STEP[tasks.key] + 1} steps.",
                    "Replace the tag with 'when: step|int == N', or settle the list's style with --dialect.",
                )
            elif actual != tagged:
                yield Problem(
                    leaf.task.origin,
                    f"{named(leaf.task)} is tagged for step {_listed(tagged)}, "
                    f"but runs in step {_listed(actual)}, by its condition.",
                    "Remove the tag, or correct the condition.",
                )


RULE = Rule("mixed-step-styles", "warning", "The list has both step tags and step conditions", find)
