"""A condition as a tree of and, or and not, whose leaves keep the author's own text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from jinja2 import nodes

from .jinja import Token, expression_tokens, joined, parse_expression

MAX_NESTING = 40


@dataclass(frozen=True)
class Junction:
    operator: Literal["and", "or", "not"]
    operands: tuple[Logic, ...]


Logic = Junction | str


@cache
def parse_logic(expression: str, depth: int = 0) -> Logic:
    """What does not parse, or nests too deeply, is one leaf."""
    node = parse_expression(expression)
    if node is None or depth > MAX_NESTING:
        return expression
    parts = _trimmed(expression_tokens(expression))
    outer = [index for index, level in enumerate(_levels(parts)) if level == 0]
    if len(outer) == 2 and parts[0].text == "(" and not isinstance(node, nodes.Tuple):
        return parse_logic(joined(parts[1:-1]), depth + 1)
    if isinstance(node, nodes.Not) and parts[0] == Token("name", "not"):
        return Junction("not", (parse_logic(joined(parts[1:]), depth + 1),))
    if isinstance(node, (nodes.And, nodes.Or)):
        word: Literal["and", "or"] = "and" if isinstance(node, nodes.And) else "or"
        cuts = [-1, *(index for index in outer if parts[index] == Token("name", word)), len(parts)]
        pieces = [joined(parts[start + 1 : end]) for start, end in pairwise(cuts)]
        if all(parse_expression(piece) is not None for piece in pieces):
            return Junction(word, tuple(parse_logic(piece, depth + 1) for piece in pieces))
    return joined(parts)


def _trimmed(parts: list[Token]) -> list[Token]:
    solid = [index for index, token in enumerate(parts) if token.kind != "whitespace"]
    return parts[solid[0] : solid[-1] + 1]


def _levels(parts: list[Token]) -> Iterator[int]:
    level = 0
    for kind, text in parts:
        level -= kind == "operator" and text in ")]}"
        yield level
        level += kind == "operator" and text in "([{"


def leaves(logic: Logic) -> Iterator[str]:
    if isinstance(logic, str):
        yield logic
    else:
        for operand in logic.operands:
            yield from leaves(operand)


def simplify(logic: Logic, decide: Callable[[str], bool | None]) -> Logic | bool:
    """Fold away the leaves that ``decide`` can answer."""
    if isinstance(logic, str):
        answer = decide(logic)
        return logic if answer is None else answer
    operands = [simplify(operand, decide) for operand in logic.operands]
    if logic.operator == "not":
        (operand,) = operands
        return not operand if isinstance(operand, bool) else Junction("not", (operand,))
    decisive = logic.operator == "or"
    if any(operand is decisive for operand in operands):
        return decisive
    undecided = tuple(operand for operand in operands if not isinstance(operand, bool))
    if not undecided:
        return not decisive
    return undecided[0] if len(undecided) == 1 else Junction(logic.operator, undecided)


def text_of(logic: Logic) -> str:
    if isinstance(logic, str):
        return logic
    operands = [
        f"({text_of(operand)})" if _is_loose(operand) else text_of(operand) for operand in logic.operands
    ]
    return f"not {operands[0]}" if logic.operator == "not" else f" {logic.operator} ".join(operands)


def _is_loose(logic: Logic) -> bool:
    if isinstance(logic, str):
        return isinstance(parse_expression(logic), (nodes.CondExpr, nodes.And, nodes.Or, nodes.Tuple))
    return logic.operator != "not"
