"""Syntax of old Ansible that is rewritten on the way to the playbook."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named, quoted, written
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for task in (lineage.task for lineage in written(procedure)):
        for repair in task.repairs:
            change = f"is rewritten to {quoted(repair.after)}" if repair.after else "is dropped"
            yield Problem(
                task.origin,
                f"In {named(task)}, {quoted(repair.before)} {change}.",
                "None is needed. The same change in the template ends this note.",
            )


RULE = Rule("legacy-syntax", "note", "Old Ansible syntax is rewritten", find)
