"""Read and rewrite the Jinja2 in tasks with Jinja2's own lexer and parser. Nothing is rendered here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from jinja2 import TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

ENVIRONMENT = ImmutableSandboxedEnvironment(keep_trailing_newline=True)
GUARDS = frozenset({"default", "d", "defined", "undefined"})
_FILTER_POSITIONS = {"map": 0}
_TEST_POSITIONS = {"select": 0, "reject": 0, "selectattr": 1, "rejectattr": 1}


class Token(NamedTuple):
    kind: str
    text: str


@dataclass(frozen=True)
class Mentions:
    """What a template refers to."""

    variables: frozenset[str] = frozenset()
    guarded: frozenset[str] = frozenset()
    """The variables that it tests for being defined, or reads only with a default."""
    tested: frozenset[str] = frozenset()
    members: frozenset[str] = frozenset()
    """Attribute names and constant keys, as in hostvars[peer].NAME."""
    filters: frozenset[str] = frozenset()
    tests: frozenset[str] = frozenset()
    text: str = ""


def as_template(expression: str) -> str:
    return "{{ " + expression + " }}"


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


@cache
def _parse(template: str) -> nodes.Template | str:
    try:
        return ENVIRONMENT.parse(template)
    except TemplateSyntaxError as error:
        return error.message or "syntax error"
    except (RecursionError, ValueError):
        return "too deep or too long to read"


def parse_template(template: str) -> nodes.Template | None:
    parsed = _parse(template)
    return None if isinstance(parsed, str) else parsed


def syntax_error(template: str) -> str:
    parsed = _parse(template)
    return parsed if isinstance(parsed, str) else ""


def sole_expression(template: str) -> nodes.Expr | None:
    """The expression of a template that is one ``{{ ... }}`` and nothing else."""
    parsed = _parse(template)
    if isinstance(parsed, str) or len(parsed.body) != 1 or not isinstance(parsed.body[0], nodes.Output):
        return None
    first, *rest = parsed.body[0].nodes
    return None if rest or isinstance(first, nodes.TemplateData) else first


def parse_expression(expression: str) -> nodes.Expr | None:
    return sole_expression(as_template(expression))


def tokens(template: str) -> list[Token]:
    """The tokens of a template that parses. Joined, they give a template that means the same."""
    return [Token(kind, text) for _, kind, text in ENVIRONMENT.lex(template)]


def expression_tokens(expression: str) -> list[Token]:
    return tokens(as_template(expression))[1:-1]


def joined(parts: list[Token]) -> str:
    return "".join(token.text for token in parts)


def in_expression(rewrite: Callable[[str], str], expression: str) -> str:
    """Apply a rewrite of templates to a bare expression."""
    return rewrite(as_template(expression))[2:-2].strip()


def descendants(node: nodes.Node) -> Iterator[nodes.Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(current.iter_child_nodes())


@cache
def mentions(template: str) -> Mentions:
    parsed = _parse(template)
    if isinstance(parsed, str):
        return Mentions()
    every = list(descendants(parsed))
    names = [node for node in every if isinstance(node, nodes.Name)]
    local = {node.name for node in names if node.ctx != "load"}
    local |= {node.name for node in every if isinstance(node, nodes.Macro)}
    if any(isinstance(node, nodes.For) for node in every):
        local.add("loop")
    guards = [node for node in every if isinstance(node, (nodes.Filter, nodes.Test)) and node.name in GUARDS]
    roots = [(guard, root) for guard in guards if (root := _root(guard.node))]
    tested = {root.name for guard, root in roots if isinstance(guard, nodes.Test)}
    covered = {id(root) for _, root in roots}
    variables = {node.name for node in names} - local
    filters = [node for node in every if isinstance(node, nodes.Filter)]
    keys = [node.arg for node in every if isinstance(node, nodes.Getitem)]
    return Mentions(
        text=template,
        variables=frozenset(variables),
        guarded=frozenset(variables - {node.name for node in names if id(node) not in covered} | tested),
        tested=frozenset(tested),
        members=frozenset(
            [node.attr for node in every if isinstance(node, nodes.Getattr)]
            + [str(key.value) for key in keys if isinstance(key, nodes.Const)]
        ),
        filters=frozenset([*(node.name for node in filters), *_named_by(filters, _FILTER_POSITIONS)]),
        tests=frozenset(
            [
                *(node.name for node in every if isinstance(node, nodes.Test)),
                *_named_by(filters, _TEST_POSITIONS),
            ]
        ),
    )


def _named_by(filters: list[nodes.Filter], positions: dict[str, int]) -> Iterator[str]:
    """The filters or tests that these filters take by name, as in ``map('ipwrap')``."""
    for node in filters:
        for argument in node.args[positions[node.name] :][:1] if node.name in positions else ():
            if isinstance(argument, nodes.Const):
                yield str(argument.value)


def _root(node: nodes.Node | None) -> nodes.Name | None:
    while isinstance(node, (nodes.Getattr, nodes.Getitem)):
        node = node.node
    return node if isinstance(node, nodes.Name) else None
