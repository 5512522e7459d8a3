"""A variable that nothing in the run sets: the operator must supply it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Plan, Procedure
from ..._plan.syntax.variables import variables_set
from ..reading import guess, named
from ..rule import Context, Problem, Rule


def _set_elsewhere(name: str, here: Procedure, plan: Plan) -> str:
    for procedure in sorted(
        plan.procedures, key=lambda other: (other is not here, other.workflow != here.workflow)
    ):
        for tasks in procedure.lists:
            for task in (lineage.task for lineage in tasks.walk() if name in variables_set(lineage.task)):
                if procedure is here:
                    return f" {named(task)} would set it, but does not run."
                if procedure.workflow == here.workflow:
                    return (
                        f" Only the service {task.service} sets it, "
                        f"and the role {here.role.name} does not run that."
                    )
                return f" {task.service} sets it in {tasks.key}, which is another workflow."
    return ""


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    known = {"step", *(use.variable for use in procedure.uses if use.setter)}
    for need in procedure.needs:
        if need.kind == "variable":
            elsewhere = _set_elsewhere(need.name, procedure, context.plan)
            yield Problem(
                need.users[0].task.origin,
                f"{need.name} is a required input: no task of this run sets it, nor does Upstep.{elsewhere}",
                f"{'' if elsewhere else guess(need.name, known, cutoff=0.9)}"
                "Supply it in the inventory or as an extra variable; pre-flight refuses a run that lacks it.",
                subject=need.name + elsewhere,
            )


RULE = Rule("undefined-variable", "warning", "Nothing in the run sets a variable", find)
