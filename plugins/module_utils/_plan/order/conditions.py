"""Evaluate conditions for a given step, as far as the step alone decides them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import StrictUndefined, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..._base.secrets import MARKER
from ..model import Clause
from ..syntax.jinja import as_template, descendants, mentions, parse_expression
from ..syntax.logic import leaves, parse_logic, simplify, text_of

HIGHEST_STEP = 999
_STEP_WORD = re.compile(r"\bstep\b")

# Only what is cheap and means the same in every Ansible is evaluated here. The rest stays on the task.
_NODES = (
    *(nodes.Const, nodes.Name, nodes.List, nodes.Tuple, nodes.Compare, nodes.Operand, nodes.CondExpr),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Add, nodes.Sub, nodes.FloorDiv, nodes.Concat),
    nodes.Keyword,
)
_FILTERS = frozenset("abs bool d default float int length list lower string trim upper".split())
_TESTS = frozenset(
    "defined divisibleby eq equalto even falsy ge greaterthan gt in le lessthan lt match ne none number odd "
    "search string truthy undefined".split()
)
_FALSE_WORDS = ("0", "f", "false", "n", "no", "off")
_PLAIN_PATTERN = re.compile(r"[\w^$|\[\]()-]{0,40}")


@dataclass(frozen=True)
class Moment:
    """The variables that the loop around a list sets. In the lists both are text, as in TripleO."""

    step: str | int | None = None
    release: str | None = None


def _to_bool(value: Any) -> bool:
    return str(value).lower() in ("1", "1.0", "on", "true", "yes")


def _is_truthy(value: Any, convert_bool: bool = False) -> bool:
    if convert_bool and isinstance(value, str) and value.strip().lower() in _FALSE_WORDS:
        return False
    return bool(value)


_EVALUATOR = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_EVALUATOR.filters["bool"] = _to_bool
_EVALUATOR.tests.update(
    truthy=_is_truthy,
    falsy=lambda *args, **kwargs: not _is_truthy(*args, **kwargs),
    match=lambda value, pattern: bool(re.match(pattern, str(value))),
    search=lambda value, pattern: bool(re.search(pattern, str(value))),
)


def _is_pure(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Filter):
        return node.name in _FILTERS
    if isinstance(node, nodes.Test) and node.name in ("match", "search"):
        patterns = [arg.value for arg in node.args if isinstance(arg, nodes.Const)]
        plain = len(node.args) == len(patterns) == 1 and not node.kwargs
        return plain and bool(_PLAIN_PATTERN.fullmatch(str(patterns[0])))
    if isinstance(node, nodes.Test):
        return node.name in _TESTS
    if isinstance(node, nodes.Call):
        return isinstance(node.node, nodes.Name) and node.node.name == "range"
    if isinstance(node, (nodes.Mod, nodes.Mul)):
        # On text, these two can build a value of any size.
        return all(_is_number(side) for side in (node.left, node.right))
    return isinstance(node, _NODES)


def _is_number(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Const):
        return isinstance(node.value, int)
    return isinstance(node, nodes.Filter) and node.name == "int" and not node.args and not node.kwargs


@cache
def _compiled(leaf: str) -> Any:
    node = parse_expression(leaf)
    variables = mentions(as_template(leaf)).variables
    if node is None or MARKER.search(leaf) or not variables <= {"step", "release", "range"}:
        return None
    if not all(map(_is_pure, descendants(node))):
        return None
    try:
        return _EVALUATOR.compile_expression(leaf, undefined_to_none=False)
    except (RecursionError, SyntaxError, MemoryError):
        return None


@cache
def _evaluate(leaf: str, moment: Moment) -> bool | str | None:
    """The leaf's truth, the error that it raises, or None if only the run can tell."""
    known = {name: value for name, value in vars(moment).items() if value is not None}
    if not mentions(as_template(leaf)).variables <= {*known, "range"} or not (compiled := _compiled(leaf)):
        return None
    try:
        return bool(compiled(**known))
    except OverflowError:
        return None
    except Exception as error:  # Ansible would raise it too, whatever it is
        return str(error)


def evaluation_error(clause: Clause, moment: Moment) -> str:
    """Why Ansible would fail on the clause, as on ``step > 2`` with a step that is text."""
    outcomes = (_evaluate(leaf, moment) for leaf in terms([clause]))
    return next((outcome for outcome in outcomes if isinstance(outcome, str)), "")


@cache
def _reduce_clause(clause: str, moment: Moment) -> Clause:
    def decide(leaf: str) -> bool | None:
        outcome = _evaluate(leaf, moment)
        return outcome if isinstance(outcome, bool) else None

    logic = parse_logic(clause)
    left = simplify(logic, decide)
    if isinstance(left, bool):
        return left
    return clause if left == logic else text_of(left)


def what_remains(when: Iterable[Clause], moment: Moment) -> tuple[Clause, ...] | None:
    """What is left of a ``when`` at that moment, or None if it cannot hold."""
    left = [clause if isinstance(clause, bool) else _reduce_clause(clause, moment) for clause in when]
    return None if False in left else tuple(clause for clause in left if clause is not True)


@cache
def tests_step(clause: Clause) -> bool:
    if isinstance(clause, bool):
        return False
    if parse_expression(clause) is None:
        return bool(_STEP_WORD.search(clause))
    return "step" in mentions(as_template(clause)).variables


def is_switched_off(clause: Clause) -> bool:
    """False whatever the step and the release, as when a parameter turns a task off."""
    return what_remains([clause], Moment()) is None


def terms(when: Iterable[Clause]) -> Iterator[str]:
    """The parts of conditions between and, or and not, in the order in which Ansible reads them."""
    for clause in when:
        if isinstance(clause, str):
            yield from leaves(parse_logic(clause))


def named_steps(when: Iterable[Clause]) -> tuple[set[int], set[int]]:
    """The steps that conditions may single out, and those that lie at the edge of any comparison."""
    exact: set[int] = set()
    edges: set[int] = set()
    for leaf in filter(tests_step, terms(when)):
        numbers, singles_out = _numbers(leaf)
        edges.update(numbers, (number + 1 for number in numbers))
        exact.update(numbers if singles_out else ())
    return exact, edges


@cache
def _numbers(leaf: str) -> tuple[frozenset[int], bool]:
    node = parse_expression(leaf)
    every = list(descendants(node)) if node and _compiled(leaf) else []
    texts = [str(found.value) for found in every if isinstance(found, nodes.Const)]
    numbers = {int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 9}
    if any(isinstance(found, (nodes.Call, nodes.Mod)) for found in every):
        # Like a comparison, a range or a remainder selects among the steps and adds none.
        return frozenset(numbers), False
    operators = {found.op for found in every if isinstance(found, nodes.Operand)}
    operators |= {found.name for found in every if isinstance(found, nodes.Test)}
    return frozenset(numbers), bool(operators & {"eq", "equalto", "in"})
