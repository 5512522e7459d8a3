"""A task that Ansible cannot load, and that is therefore left out."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named, written
from ..rule import Context, Problem, Rule

_FIXES = {
    "not-a-task": "Write each task as a map, and each condition as text.",
    "no-action": "Give it a module, or remove it. Check the indentation of the lines around it.",
    "several-actions": "Check the key's spelling and indentation. A second task needs a dash of its own.",
    "bad-arguments": "Write the arguments as a map.",
}


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for lineage in written(procedure):
        task = lineage.task
        for fault in task.faults:
            if fault.kind in _FIXES:
                yield Problem(
                    task.origin, f"Ansible cannot run {named(task)}: {fault.detail}.", _FIXES[fault.kind]
                )


RULE = Rule("invalid-task", "error", "Ansible cannot load the task", find)
