"""Something with a known source that this controller lacks. The one that runs the upgrade may have it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import is_known
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for need in procedure.needs:
        if (
            need.kind != "variable"
            and is_known(need)
            and context.installed
            and not context.installed(need.kind, need.name)
        ):
            yield Problem(
                need.users[0].task.origin,
                f"The {need.kind} {need.name} is not installed here. It comes from {need.provider}.",
                "Install it where the upgrade runs; pre-flight refuses a run that lacks it.",
                subject=f"{need.kind} {need.name}",
            )


RULE = Rule("not-installed", "warning", find)
