"""A result that is read in another step than its own, where TripleO has lost it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure, Task, Use
from ..._plan.order.placement import has_step_condition
from ..reading import named, written
from ..rule import Context, Problem, Rule


def _skipped_between(use: Use, setter: Task, rivals: list[Task], order: dict[Task, int]) -> Task | None:
    """A task that TripleO's loop skips between the setting and the reading, and whose skip takes the name."""
    if use.setter_step is not use.step:
        return next(iter(rivals), None)
    return next((task for task in rivals if order[setter] < order[task] < order[use.reader.task]), None)


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    order = {lineage.task: index for index, lineage in enumerate(written(procedure))}
    stepped: dict[tuple[str, str], list[Task]] = {}
    for tasks in procedure.lists:
        for lineage in tasks.walk():
            if "register" in lineage.task.keywords and has_step_condition(lineage):
                stepped.setdefault((tasks.key, lineage.task.keywords["register"]), []).append(lineage.task)
    by_tags = {tasks.key for tasks in procedure.lists if tasks.dialect == "tags"}
    for use in procedure.uses:
        if not (use.set_before and use.setter and use.setter_step) or False in use.reader.remaining_when:
            continue
        name, reader, setter = use.variable, use.reader.task, use.setter.task
        is_result = setter.keywords.get("register") == name
        if use.setter_step is not use.step and (is_result or use.step.key in by_tags):
            yield Problem(
                reader.origin,
                f"{named(reader)} in {use.step.id} reads {name}, which {named(setter)} sets in "
                f"{use.setter_step.id}. Upstep keeps it, also over a resume; TripleO loses it.",
                "Set it again in the step that reads it."
                if use.step.key in by_tags
                else "In the step that registers it, copy what is needed to a fact of another name.",
            )
        elif rival := _skipped_between(use, setter, stepped.get((use.step.key, name), []), order):
            yield Problem(
                reader.origin,
                f"{named(reader)} in {use.step.id} reads {name} as {named(setter)} set it. In TripleO's loop "
                f"the skip of {named(rival)} overwrites it, so the two may act differently.",
                "Give the register a name of its own.",
            )


RULE = Rule(
    "register-other-step", "warning", "A result is read in a later step, where TripleO had lost it", find
)
