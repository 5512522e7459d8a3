"""A register that is no variable name, so that the result is lost."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named, quoted, written
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for task in (lineage.task for lineage in written(procedure)):
        for fault in task.faults:
            if fault.kind == "bad-register":
                yield Problem(
                    task.origin,
                    f"{named(task)} has register {quoted(fault.detail)}, which is not a variable name.",
                    "Use letters, digits and underscores. Check that the next line has not run into it.",
                )


RULE = Rule("invalid-register", "error", "`register` is given no valid variable name", find)
