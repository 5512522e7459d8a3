"""The filter join on text, which puts the separator between its letters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import nodes

from ..._base.yaml_text import has_jinja
from ..._plan.model import Procedure
from ..._plan.syntax.variables import facts_set
from ..reading import is_placeholder, named, quoted, running, templates_of
from ..rule import Context, Problem, Rule


def _candidates(node: nodes.Node | None, values: Mapping[str, Any]) -> list[Any]:
    """What it may stand for. A key that only the run knows may be any."""
    if isinstance(node, nodes.Name):
        return [values.get(node.name)]
    if not isinstance(node, (nodes.Getattr, nodes.Getitem)):
        return [None]
    key = node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", None)
    maps = [found if isinstance(found, dict) else {} for found in _candidates(node.node, values)]
    return [value for found in maps for value in ([found.get(key)] if key else found.values() or [None])]


def _is_text(value: Any) -> bool:
    """Old cores turn text that looks like a list into one."""
    return (
        isinstance(value, str)
        and len(value) > 1
        and not (has_jinja(value) or is_placeholder(value) or value[0] == "[")
    )


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    facts: dict[str, Any] = {}
    for _, found in running(procedure):
        task = found.task
        if "join" in repr((task.free_form, task.arguments, task.keywords)):
            values = facts | {
                key: value for owner in found.chain for key, value in owner.keywords.get("vars", {}).items()
            }
            for node in templates_of(found):
                if isinstance(node, nodes.Filter) and node.name == "join":
                    texts = _candidates(node.node, values)
                    if all(map(_is_text, texts)):
                        yield Problem(
                            task.origin,
                            f"{named(task)} joins the letters of the text {quoted(texts[0])}.",
                            "Leave out the join, or make the value a list.",
                        )
        facts |= facts_set(task) | dict.fromkeys(filter(None, [task.keywords.get("register")]))


RULE = Rule("joined-text", "warning", "`join` is given text, and not a list", find)
