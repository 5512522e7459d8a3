"""Something that TripleO installed beside Ansible. The finding is the same on every controller."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import is_tripleos
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for need in filter(is_tripleos, procedure.needs):
        yield Problem(
            need.users[0].task.origin,
            f"The {need.kind} {need.name} does not come with Ansible. It comes from {need.provider}.",
            "Install it where the upgrade runs; pre-flight refuses a run that lacks it.",
            subject=f"{need.kind} {need.name}",
        )


RULE = Rule("not-in-ansible", "warning", find)
