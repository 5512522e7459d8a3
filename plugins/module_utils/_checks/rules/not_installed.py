"""A collection's content, or a task file, that this controller lacks. Another one may have it."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import MOVED, is_known, is_tripleos
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for need in procedure.needs:
        if (
            need.kind != "variable"
            and is_known(need)
            # Asking Ansible doubles lint's time, so not for what every stock release needs.
            and not (is_tripleos(need) or need.name in MOVED)
            and context.installed
            and not context.installed(need.kind, need.name)
        ):
            yield Problem(
                need.users[0].task.origin,
                f"The {need.kind} {need.name} is not installed here. It comes from {need.provider}.",
                "Install it where the upgrade runs; pre-flight refuses a run that lacks it.",
                subject=f"{need.kind} {need.name}",
            )


RULE = Rule("not-installed", "warning", "A collection or a task file is not installed here", find)
