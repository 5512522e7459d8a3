"""A condition or a value whose Jinja2 does not parse."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import is_dormant, named, written
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for lineage in written(procedure):
        for fault in lineage.task.faults:
            if fault.kind == "bad-jinja":
                yield Problem(
                    lineage.task.origin,
                    f"The Jinja2 of {named(lineage.task)} does not parse: {fault.detail}.",
                    "Correct the expression. Put braces that are meant for another program in {% raw %}.",
                    mild=is_dormant(lineage),
                )


RULE = Rule("invalid-jinja", "error", "The Jinja2 has a syntax error", find)
