"""A str_replace key that is not in its template, so that the value goes nowhere."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import notices, quoted
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for notice, _ in notices(procedure, "unused-replacement"):
        yield Problem(
            notice.origin,
            f"The str_replace key {quoted(notice.subject)} matches nothing in its template.",
            "Spell it as the template does, or remove it.",
        )


RULE = Rule("unused-replacement", "warning", "A key of `str_replace` is not in its text", find)
