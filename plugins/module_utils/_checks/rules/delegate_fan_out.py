"""A task that acts on many hosts in each host's turn, so that no batch holds it back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..._plan.analysis.effects import loop_of
from ..._plan.analysis.harmless import is_harmless
from ..._plan.model import Occurrence, Procedure
from ..._plan.syntax.arguments import is_true
from ..._plan.syntax.jinja import mentions, strings
from ..._plan.syntax.variables import facts_set
from ..reading import ONE_HOST, keyword, named, running
from ..rule import Context, Problem, Rule

_MANY_HOSTS = re.compile(
    r"\bgroups\b|\bhostvars\b(?!\s*[\[.])|play_hosts|inventory_hostnames|_node_(?:names|ips)\b|\bansible_limit\b"
)
_ONE_OF_THEM = re.compile(r"\[\s*(?:-?\d+|0?:1)\s*\]|\|\s*(?:first|last|random)\b")


def _loops_over_hosts(found: Occurrence, facts: dict[str, Any]) -> bool:
    if "with_inventory_hostnames" in found.task.keywords:
        return True
    known = facts | {
        key: value for task in found.chain for key, value in task.keywords.get("vars", {}).items()
    }
    texts = list(
        strings(
            [value for key, value in found.task.keywords.items() if key == "loop" or key.startswith("with_")]
        )
    )
    texts += strings([known.get(name) for text in texts for name in mentions(text).variables])
    return any(map(_MANY_HOSTS.search, texts)) and not any(map(_ONE_OF_THEM.search, texts))


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    facts: dict[str, Any] = {}
    for _, found in () if procedure.workflow.external else running(procedure):
        task = found.task
        facts |= facts_set(task)
        if (
            loop_of(task)[0] in mentions(str(keyword(found, "delegate_to") or "")).variables
            and _loops_over_hosts(found, facts)
            and not is_harmless(task)
            and not any(map(ONE_HOST.search, strings(found.remaining_when)))
            and not (is_true(keyword(found, "run_once")) and procedure.strategy == "lockstep")
        ):
            yield Problem(
                task.origin,
                f"{named(task)} acts on many hosts in each host's turn, which defeats the batches.",
                "Leave out the loop and delegate_to, so that each host acts on itself in its own turn.",
            )


RULE = Rule("delegate-fan-out", "warning", "A task acts on many hosts at once, whatever the batch size", find)
