"""Text where a condition needs true or false. Any text but '' counts as true, even '1 == 0'."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from jinja2 import nodes

from ..._plan.model import Procedure
from ..._plan.order.conditions import terms
from ..._plan.syntax.jinja import parse_expression, sole_expression
from ..._plan.syntax.jinja_repairs import is_boolean
from ..._plan.syntax.variables import facts_set
from ..reading import named, quoted, running
from ..rule import Context, Problem, Rule

_COMPARISON = re.compile(r"[=!<>]=|\s(?:[<>]|and|or|in|is)\s")
_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_RESULT = object()


def _subject(term: str) -> tuple[nodes.Node | None, bool]:
    """What the term tests, and whether it goes through ``|bool``."""
    node: nodes.Node | None = parse_expression(term)
    converted = False
    while isinstance(node, (nodes.Filter, nodes.Test)) and node.name in (
        "bool",
        "d",
        "default",
        "trim",
        "truthy",
    ):
        converted |= node.name == "bool"
        node = node.node
    return node, converted


def _fault(node: nodes.Node | None, converted: bool, values: dict[str, Any]) -> str:
    if isinstance(node, nodes.Getattr) and node.attr in ("stdout", "stderr") and not converted:
        return "is text: any output counts as true, even 'false'"
    value = values.get(node.name) if isinstance(node, nodes.Name) else None
    if value is _RESULT:
        return f"is a task's whole result, which is always {'false' if converted else 'true'}"
    if not isinstance(value, str) or is_boolean(sole_expression(value), ()):
        return ""
    if not converted:
        return f"holds the text {quoted(value)}, and any text but '' counts as true"
    return (
        f"holds the text {quoted(value)}, which |bool takes for false"
        if _COMPARISON.search(_JINJA.sub("", value))
        else ""
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    values = dict(procedure.role.variables)
    for _, found in running(procedure):
        task = found.task
        seen = dict(values) if found.remaining_when else {}
        for owner in found.chain:
            seen.update(owner.keywords["vars"] if isinstance(owner.keywords.get("vars"), dict) else {})
        for owner in found.chain if found.remaining_when else ():
            for term in terms(owner.when):
                if fault := _fault(*_subject(term), seen):
                    yield Problem(
                        owner.origin,
                        f"The condition {quoted(term.partition(' is truthy')[0])} of {named(owner)} {fault}.",
                        "Compare it with a value. "
                        "A comparison in a fact goes inside the braces: {{ a == b }}.",
                    )
        values.update(facts_set(task))
        if "register" in task.keywords:
            values[task.keywords["register"]] = _RESULT


RULE = Rule(
    "text-as-condition", "warning", "The condition is text, so it does not test what it seems to", find
)
