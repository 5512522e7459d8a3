"""A step that TripleO never ran."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.workflows import LAST_STEP
from ..._plan.model import Lineage, Procedure
from ..._plan.order.conditions import named_steps
from ..._plan.order.placement import tagged_steps
from ..reading import named, running
from ..rule import Context, Problem, Rule


def _names(found: Lineage, number: int | None) -> bool:
    """A task of every step, or of ``step|int > 3``, is in a late step only because another names it."""
    exact, edges = named_steps(found.when)
    return number in exact | tagged_steps(found.tags) or (number in edges and not exact)


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    when = "after converge" if procedure.workflow.post_list else "after the usual steps"
    for step, found in running(procedure):
        if step.late and _names(found, step.number):
            yield Problem(
                found.task.origin,
                f"{named(found.task)} is in step {step.number}, and TripleO runs steps "
                f"0-{LAST_STEP[step.key]} of {step.key} only. Upstep runs it {when}.",
                "Move it into the range, or leave it out with --max-step.",
            )
    for omission in (omission for tasks in procedure.lists for omission in tasks.omissions):
        if omission.reason == "max-step":
            task = omission.lineage.task
            yield Problem(
                task.origin,
                f"{named(task)} does not run: {omission.detail}.",
                "Raise --max-step to run it.",
                mild=True,
            )


RULE = Rule(
    "step-out-of-range", "warning", "TripleO never ran this step. Upstep runs it after converge", find
)
