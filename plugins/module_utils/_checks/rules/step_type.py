"""The step is text. Compared with a number it is never equal, and ordering it raises an error."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from jinja2 import nodes

from ..._plan.model import Procedure
from ..._plan.order.conditions import Moment, evaluation_error, terms, tests_step
from ..reading import is_dormant, named, quoted, running, term_nodes
from ..rule import Context, Problem, Rule

FIX = "step is text: compare step|int with a number, as in step|int == 2."


def _types(node: nodes.Node) -> set[type]:
    if isinstance(node, (nodes.List, nodes.Tuple)):
        return {kind for item in node.items for kind in _types(item)}
    if isinstance(node, nodes.Const):
        return {type(node.value)}
    if isinstance(node, nodes.Filter) and node.name == "int" and node.node and _types(node.node):
        return {int}
    return {str} if isinstance(node, nodes.Name) and node.name == "step" else set()


@cache
def mistyped(term: str) -> bool:
    comparisons = (node for node in term_nodes(term) if isinstance(node, nodes.Compare))
    return tests_step(term) and any(
        _types(node.expr) | _types(node.ops[0].expr) >= {int, str} for node in comparisons
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for step, found in running(procedure):
        for term in filter(tests_step, terms(found.when)):
            if error := evaluation_error(term, Moment(str(step.number or 0))):
                outcome = f"fails: {error}"
            elif mistyped(term):
                outcome = "compares text with a number, so it does not pick the steps that it names"
            else:
                continue
            yield Problem(
                found.task.origin,
                f"The condition {quoted(term)} of {named(found.task)} {outcome}.",
                FIX,
                mild=is_dormant(found),
            )


RULE = Rule("step-type", "error", "`step` is text, and is compared with a number", find)
