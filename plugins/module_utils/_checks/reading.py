"""Ways of looking at a procedure's tasks that several rules share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from jinja2 import nodes

from .._base.errors import Origin
from .._model.extraction import Notice, NoticeKind
from .._plan.model import Lineage, Occurrence, Procedure, Step, Task, TaskList
from .._plan.order.conditions import is_switched_off
from .._plan.order.placement import EVERY_STEP_TAGS, has_step_condition, tagged_steps
from .._plan.syntax.arguments import is_false
from .._plan.syntax.jinja import descendants, parse_expression, parse_template, strings
from .._plan.syntax.variables import all_mentions

_LONGEST_QUOTE = 100
ONE_HOST = re.compile(
    r"bootstrap|primary|master|leader|first|\[0\]|(?:hostname\w*|fqdn|nodename)\W*(?:\|\s*\w+\s*)*==|==\s*\S*(?:hostname|fqdn|nodename)"
)
"""Finds a condition that picks one host."""


def quoted(text: object) -> str:
    """A user's text on one short line."""
    line = " ".join(str(text).split())
    return f"'{line[:_LONGEST_QUOTE]}...'" if len(line) > _LONGEST_QUOTE else f"'{line}'"


def named(task: Task) -> str:
    return quoted(task.label)


def guess(name: str, known: Iterable[str], cutoff: float = 0.75) -> str:
    """A sentence that offers the nearest known name, if any is near."""
    return "".join(f"Did you mean {near}? " for near in get_close_matches(name, sorted(known), 1, cutoff))


def written(procedure: Procedure) -> Iterator[Lineage]:
    """Every task and block, once, whether or not it runs."""
    for tasks in procedure.lists:
        yield from tasks.walk()


def leaf_tasks(tasks: TaskList) -> Iterator[Lineage]:
    return (lineage for lineage in tasks.walk() if not lineage.task.sections)


def running(procedure: Procedure) -> Iterator[tuple[Step, Occurrence]]:
    """What runs, in order: not the tasks that are kept only for their skipped result."""
    return ((step, found) for step, found in procedure.occurrences() if False not in found.remaining_when)


def running_anywhere(procedure: Procedure) -> Iterator[tuple[Step, Occurrence]]:
    """With the tasks of a folder's stages."""
    return ((step, found) for step, found in procedure.all_occurrences() if False not in found.remaining_when)


def in_background(task: Task) -> bool:
    return str(task.keywords.get("async", 0)) != "0" and str(task.keywords.get("poll")) == "0"


def is_off(lineage: Lineage) -> bool:
    return any(map(is_switched_off, lineage.when))


def is_dormant(lineage: Lineage) -> bool:
    """An ordinary run does not reach it, so that a fault in it cannot fail that run."""
    return "never" in lineage.tags or is_off(lineage)


def has_step(lineage: Lineage) -> bool:
    return has_step_condition(lineage) or bool(tagged_steps(lineage.tags) or lineage.tags & EVERY_STEP_TAGS)


def notices(procedure: Procedure, kind: NoticeKind) -> Iterator[tuple[Notice, Lineage | None]]:
    """What the template layers noticed, each with its task if it has one."""
    yield from ((notice, None) for notice in procedure.role.notices if notice.kind == kind)
    for lineage in written(procedure):
        yield from ((notice, lineage) for notice in lineage.task.notices if notice.kind == kind)


def term_nodes(term: str) -> Iterator[nodes.Node]:
    node = parse_expression(term)
    return descendants(node) if node else iter(())


def reads_result(texts: Iterable[str], variable: str) -> bool:
    """Whether Jinja2 takes from ``variable`` a part that the result of a skipped task lacks."""
    part = re.compile(rf"""\b{re.escape(variable)}\s*(?:\.|\[\s*['"])(?!changed\b|skip|get\b)\w""")
    return any(map(part.search, texts))


def keyword(lineage: Lineage, name: str) -> object:
    """The task's own value of a keyword, or that of the nearest block."""
    return next((task.keywords[name] for task in reversed(lineage.chain) if name in task.keywords), None)


def is_placeholder(text: str) -> bool:
    """Whether it holds the stand-in for a parameter that has no value, which has a finding of its own."""
    return "<missing " in text


def undecided(procedure: Procedure) -> set[Origin]:
    """The tasks whose step, or whose very shape, hangs on a parameter that has no value."""
    return {
        lineage.task.origin
        for lineage in written(procedure)
        if any(map(is_placeholder, strings([lineage.when, list(lineage.tags)])))
        or any(is_placeholder(fault.detail) for task in lineage.chain for fault in task.faults)
        or (
            any(fault.kind == "bad-arguments" for fault in lineage.task.faults)
            and any(used.source == "placeholder" for used in lineage.task.inputs)
        )
    }


def is_tolerant(lineage: Lineage) -> bool:
    """Whether the host may go on after the task has failed."""
    ignored = keyword(lineage, "ignore_errors")
    return (
        not (ignored is None or is_false(ignored))
        or "failed_when" in lineage.task.keywords
        or any("rescue" in parent.sections for parent in lineage.parents)
    )


def follows_for_sure(later: Occurrence, earlier: Occurrence) -> bool:
    """Whether ``earlier`` has run wherever ``later`` does, as far as their conditions and tags show."""
    woken = "never" not in earlier.tags or ("never" in later.tags and earlier.tags >= later.tags)
    return woken and set(earlier.remaining_when) <= set(later.remaining_when)


def templates_of(found: Occurrence) -> Iterator[nodes.Node]:
    """Every node of the Jinja2 that the task reads."""
    for mention in all_mentions(found):
        if parsed := parse_template(mention.text):
            yield from descendants(parsed)
