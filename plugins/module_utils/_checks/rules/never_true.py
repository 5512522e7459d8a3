"""A condition that cannot hold, so that its task is lost."""

from __future__ import annotations

from collections.abc import Iterator

from jinja2 import nodes

from ..._plan.model import Lineage, Procedure
from ..._plan.order.conditions import terms
from ..._plan.syntax.jinja import parse_expression
from ..._plan.syntax.logic import Logic, parse_logic
from ..reading import is_dormant, named, quoted, running
from ..rule import Context, Problem, Rule
from .step_type import FIX, mistyped


def _required(logic: Logic, truth: bool = True) -> Iterator[tuple[str, bool]]:
    """The terms that must be true, or false, for the whole to be."""
    if isinstance(logic, str):
        yield logic, truth
    elif logic.operator == "not":
        yield from _required(logic.operands[0], not truth)
    elif (logic.operator == "and") == truth:
        for operand in logic.operands:
            yield from _required(operand, truth)


def _contradicts_itself(lineage: Lineage) -> bool:
    truths: dict[str, bool] = {}
    values: dict[str, object] = {}
    for term, truth in (
        pair for clause in lineage.when if isinstance(clause, str) for pair in _required(parse_logic(clause))
    ):
        node = parse_expression(term)
        if isinstance(node, nodes.Test) and node.name == "truthy":
            node = node.node
        claim = repr(node or term)
        if isinstance(node, nodes.Compare) and len(node.ops) == 1 and node.ops[0].op in ("eq", "ne"):
            other = node.ops[0].expr
            claim, truth = repr((node.expr, other)), truth == (node.ops[0].op == "eq")
            if (
                truth
                and isinstance(other, nodes.Const)
                and values.setdefault(repr(node.expr), other.value) != other.value
            ):
                return True
        if truths.setdefault(claim, truth) != truth:
            return True
    return False


def _problem(lineage: Lineage) -> Problem:
    condition = quoted(" and ".join(map(str, lineage.when)))
    return Problem(
        lineage.task.origin,
        f"{named(lineage.task)} never runs: {condition} is never true.",
        FIX
        if any(map(mistyped, terms(lineage.when)))
        else "Correct the condition, with those of the blocks around it.",
        mild=is_dormant(lineage),
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for omission in (omission for tasks in procedure.lists for omission in tasks.omissions):
        task = omission.lineage.task
        if omission.reason == "never-true":
            yield _problem(omission.lineage)
        elif omission.reason == "idle-rescue":
            yield Problem(
                task.origin,
                f"{named(task)} never runs: {omission.detail}.",
                "Give it the step of the tasks that it rescues.",
            )
    for _, found in running(procedure):
        if len(list(terms(found.remaining_when))) > 1 and _contradicts_itself(found):
            yield _problem(found)


RULE = Rule("never-true", "error", "The condition can never be true", find)
