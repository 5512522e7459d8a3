"""A condition that reads a result before it tests the step, which fails in TripleO's loop."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from ..._plan.model import Procedure
from ..._plan.order.conditions import terms, tests_step
from ..._plan.order.placement import has_step_condition
from ..._plan.syntax.jinja import as_template, mentions
from ..reading import named, reads_result
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for use in procedure.uses:
        setter, reader, name = use.setter, use.reader, use.variable
        if not setter or use.guarded or not (has_step_condition(setter) and has_step_condition(reader)):
            continue
        early = [
            term
            for term in takewhile(lambda term: not tests_step(term), terms(reader.when))
            if name in mentions(as_template(term)).variables
        ]
        if setter.task.keywords.get("register") == name:
            fails = reads_result(early, name)
        else:
            # A fact of the first step is there in all the others.
            fails = bool(early and use.setter_step and use.setter_step.number)
        if fails:
            yield Problem(
                reader.task.origin,
                f"{named(reader.task)} reads {name} before it tests the step. That works here, "
                "and fails in the other steps of TripleO's loop.",
                "Put the test of the step first.",
            )


RULE = Rule("result-before-step", "warning", "The condition reads a result before it tests the step", find)
