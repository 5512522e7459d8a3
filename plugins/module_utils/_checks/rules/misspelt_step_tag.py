"""A tag that was meant to name a step and does not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from ..._plan.model import Procedure
from ..._plan.order.placement import STEP_TAG
from ..reading import has_step, leaf_tasks, named, quoted
from ..rule import Context, Problem, Rule

_NUMBERED = re.compile(r"([a-z]{3,5})[\s_.:=-]*(\d+)(?:[\s;].*)?")
_OTHER_WORDS = frozenset({"stop", "setup", "sleep", "set"})


@cache
def misspelt(tag: str) -> str:
    """The tag that was probably meant; empty if this one is a step tag, or nothing like one."""
    if STEP_TAG.fullmatch(tag):
        return ""
    if inside := re.search(r"[\s;]step(\d+)\b", tag):
        return f"step{inside[1]}"
    if found := _NUMBERED.fullmatch(tag.lower()):
        word = found[1]
        # At most one letter is wrong, in any order.
        if (
            word not in _OTHER_WORDS
            and len(set(word) & set("step")) >= max(3, len(set(word)) - 1)
            and (word[0] == "s" or set(word) <= set("step"))
        ):
            return f"step{found[2].lstrip('0') or 0}"
    return "stepN" if re.fullmatch(r"step[\s_-]?[a-z]?", tag.lower()) else ""


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for tasks in procedure.lists:
        fate = "never runs" if tasks.dialect == "tags" else "runs at every step"
        for leaf in leaf_tasks(tasks):
            for owner in leaf.chain:
                for tag in filter(misspelt, owner.tags):
                    outcome = "" if has_step(leaf) else f", so it {fate}"
                    yield Problem(
                        owner.origin,
                        f"The tag {quoted(tag)} of {named(owner)} names no step{outcome}.",
                        f"Write {misspelt(tag)}, with commas between tags.",
                        mild=has_step(leaf),
                    )


RULE = Rule("misspelt-step-tag", "error", "A step tag is misspelt", find)
