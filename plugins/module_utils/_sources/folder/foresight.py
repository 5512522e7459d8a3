"""The Jinja2 of a folder's playbooks that can be decided before the run: which role, and which file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

ROLE_VARIABLES = ("tripleo_role_name", "role_name")
_HARMLESS = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.Const, nodes.Name, nodes.List, nodes.Tuple),
    *(nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.Concat, nodes.Add),
)
_FILTERS = ("default", "int", "lower", "string")
_PARSER = ImmutableSandboxedEnvironment()
_MAX_NESTING = 5


@cache
def _parse(template: str) -> nodes.Template | None:
    try:
        return _PARSER.parse(template)
    except (jinja2.TemplateSyntaxError, RecursionError):
        return None


def _is_harmless(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Filter):
        return node.name in _FILTERS
    return node.name == "exists" if isinstance(node, nodes.Test) else isinstance(node, _HARMLESS)


class Foresight:
    def __init__(self, has_file: Callable[[str], bool]) -> None:
        self._has_file = has_file
        self._environment = ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined, optimized=False)
        self._environment.tests["exists"] = self._exists
        self._compiled = cache(self._environment.from_string)

    def _exists(self, path: str) -> bool:
        """TripleO runs Ansible from within the folder. Of any other path only the run can tell."""
        if path.startswith(("/", "~")):
            raise LookupError(path)
        return self._has_file(path)

    def text(self, template: Any, known: Mapping[str, Any], depth: int = 0) -> str | None:
        """None if only the run can tell."""
        if not isinstance(template, str) or "{" not in template:
            return None if isinstance(template, (dict, list)) else str(template)
        tree = _parse(template)
        if tree is None or depth > _MAX_NESTING or not all(map(_is_harmless, tree.find_all(nodes.Node))):
            return None
        values = {
            node.name: self.text(known[node.name], known, depth + 1) if node.name in known else None
            for node in tree.find_all(nodes.Name)
        }
        try:
            return None if None in values.values() else self._compiled(template).render(values)
        except (LookupError, TypeError, AttributeError, RecursionError, jinja2.TemplateError):
            return None

    def holds(self, clause: Any, known: Mapping[str, Any]) -> bool | None:
        """Whether a condition on the role or on a file holds; None for any other condition."""
        if not isinstance(clause, str) or not any(word in clause for word in (*ROLE_VARIABLES, "exists")):
            return None
        condition = self.text(clause, known)
        tree = _parse(f"{{{{ {condition} }}}}") if condition else None
        if tree is None or not isinstance(output := tree.body[0], nodes.Output):
            return None
        decided = self.text(f"{{{{ ({condition}) and 'yes' or '' }}}}", known)
        if decided is not None:
            return bool(decided)
        return False if _is_for_another_role(output.nodes[0], known) else None


def _is_for_another_role(node: nodes.Node, known: Mapping[str, Any]) -> bool:
    """As in: role_name == 'Compute' and something that only the run knows."""
    match node:
        case nodes.And():
            return _is_for_another_role(node.left, known) or _is_for_another_role(node.right, known)
        case nodes.Compare(
            expr=nodes.Name(name=name), ops=[nodes.Operand(op="eq", expr=nodes.Const() as role)]
        ):
            return name in ROLE_VARIABLES and name in known and known[name] != role.value
    return False
