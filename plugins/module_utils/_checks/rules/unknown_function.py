"""A map that was meant as a Heat function, and that reaches Ansible as a map."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import is_dormant, notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, lineage in notices(procedure, "unknown-function"):
        yield Problem(
            notice.origin,
            f"{notice.subject} is not resolved, and stays a plain map: "
            f"{notice.detail.removesuffix('?')}{'?' if notice.detail.endswith('?') else '.'}",
            "Use a function of this heat_template_version, alone in its map, or raise the version.",
            mild=lineage is not None and is_dormant(lineage),
        )


RULE = Rule("unknown-function", "error", "A Heat function is misspelt, or too new for the template", find)
