"""A parameter that a task needs and that has no value. Only lint and plan go on without it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, _ in notices(procedure, "placeholder"):
        yield Problem(
            notice.origin,
            f"The parameter {notice.subject} has no value.",
            "Set it with -e or -P; nothing is rendered without it.",
            subject=notice.subject,
        )


RULE = Rule("missing-parameter", "warning", "A parameter has no value", find)
