"""A test of a result that always comes out the same way."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

from jinja2 import nodes

from ..._plan.model import Occurrence, Procedure
from ..._plan.syntax.arguments import is_false
from ..._plan.syntax.jinja import parse_expression, strings
from ..reading import keyword, named, templates_of
from ..rule import Context, Problem, Rule

_STATUSES = range(256)
_VERDICTS = {"failed": True, "failure": True, "succeeded": False, "success": False, "successful": False}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "gt", "lt")},
    "gteq": operator.ge,
    "lteq": operator.le,
    "in": lambda value, values: value in values,
    "notin": lambda value, values: value not in values,
}


def _member(node: nodes.Node | None, name: str) -> object:
    """Which part of the result ``name`` the node reads, if it does."""
    while isinstance(node, nodes.Filter) and node.name in ("int", "bool", "default", "d"):
        node = node.node
    if isinstance(node, (nodes.Getattr, nodes.Getitem)) and node.node == nodes.Name(name, "load"):
        return node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", None)
    return None


def _asks_failed(node: nodes.Node | None, name: str) -> bool | None:
    """True for `is failed`, False for `is succeeded`, and None for any other node."""
    if isinstance(node, nodes.Test) and node.node == nodes.Name(name, "load"):
        return _VERDICTS.get(node.name)
    return True if _member(node, name) == "failed" else None


def _truth(node: nodes.Node | None, name: str, status: int | None) -> bool | None:
    """On a host that the task has not failed. None if it depends on anything else."""
    if isinstance(node, nodes.Not):
        inner = _truth(node.node, name, status)
        return None if inner is None else not inner
    if isinstance(node, (nodes.And, nodes.Or)):
        sides, decisive = (
            {_truth(side, name, status) for side in (node.left, node.right)},
            isinstance(node, nodes.Or),
        )
        return decisive if decisive in sides else None if None in sides else not decisive
    if isinstance(node, nodes.Compare) and len(node.ops) == 1 and _member(node.expr, name) == "rc":
        try:
            return (
                None
                if status is None
                else bool(_OPERATORS[node.ops[0].op](status, node.ops[0].expr.as_const()))
            )
        except (nodes.Impossible, TypeError, RuntimeError):
            return None
    if _member(node, name) == "rc":
        return None if status is None else bool(status)
    asked = _asks_failed(node, name)
    return None if asked is None else not asked


def _survivors(setter: Occurrence, name: str) -> list[int | None]:
    """The exit statuses after which the host goes on. None stands for any."""
    task = setter.task
    if not (task.script or task.action == "script") or any(
        key.startswith(("loop", "with_", "async")) for key in task.keywords
    ):
        return [None]
    if "failed_when" not in task.keywords:
        return [0]
    clauses = [parse_expression(clause) for clause in strings(task.keywords["failed_when"])] or [None]
    return [status for status in _STATUSES if not all(_truth(clause, name, status) for clause in clauses)]


def _goes_on_after_failure(setter: Occurrence, reader: Occurrence) -> bool:
    ignored = keyword(setter, "ignore_errors")
    return not (ignored is None or is_false(ignored)) or any(
        "rescue" in block.sections or ("always" in block.sections and block in reader.parents)
        for block in setter.parents
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for use in procedure.uses:
        name, reader, setter = use.variable, use.reader, use.setter
        if not (use.set_before and setter and setter.task.keywords.get("register") == name):
            continue
        if is_false(setter.task.keywords.get("failed_when")):
            if any(_asks_failed(node, name) is not None for node in templates_of(reader)):
                yield Problem(
                    reader.task.origin,
                    f"{named(reader.task)} asks whether {named(setter.task)} has failed, which with "
                    "failed_when: false it never has.",
                    f"Test {name}.rc, or use ignore_errors in place of failed_when.",
                )
        elif not _goes_on_after_failure(setter, reader):
            clauses = [
                parse_expression(clause) for clause in strings(reader.remaining_when) if name in clause
            ]
            survivors = _survivors(setter, name) if clauses else []
            if any(all(_truth(clause, name, status) is False for status in survivors) for clause in clauses):
                yield Problem(
                    reader.task.origin,
                    f"{named(reader.task)} can never run: the result that it waits for fails "
                    f"{named(setter.task)}, and so stops the host.",
                    "Give that task a failed_when that lets this result pass.",
                )


RULE = Rule("dead-result-check", "warning", "A test of a result always has the same answer", find)
