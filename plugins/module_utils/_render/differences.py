"""Where a run by Upstep differs from TripleO's run of the same templates."""

from __future__ import annotations

from collections.abc import Iterator

from .._plan.model import Procedure, Task, Use
from .document_format import DifferenceEntry


def differences(procedure: Procedure) -> list[DifferenceEntry]:
    found = dict.fromkeys([*_late_steps(procedure), *_kept_results(procedure)])
    return [
        {"kind": kind, "message": message, "file": task.origin.file, "line": task.origin.line}
        for kind, task, message in found
    ]


def _late_steps(procedure: Procedure) -> Iterator[tuple[str, Task, str]]:
    usual = {found.task for step, found in procedure.occurrences() if not step.late}
    for step in procedure.steps:
        if step.late:
            tasks = [found.task for found in step.occurrences()]
            first = next((task for task in tasks if task not in usual), tasks[0])
            yield "late-step", first, f"TripleO never reaches {step.id}; Upstep runs it."


def _kept_results(procedure: Procedure) -> Iterator[tuple[str, Task, str]]:
    looped = [tasks for tasks in procedure.lists if tasks.dialect == "conditions"]
    for tasks in looped:
        order = {found.task: index for index, found in enumerate(tasks.walk())}
        for use in procedure.uses:
            if use.setter and use.step.key == tasks.key and _is_overwritten(use, order):
                message = (
                    f"'{use.variable}' keeps its result for later steps; TripleO overwrites it with a skip."
                )
                yield "kept-result", use.setter.task, message


def _is_overwritten(use: Use, order: dict[Task, int]) -> bool:
    """Whether TripleO's loop passes the registering task again, in another step, before the read."""
    setter, step = use.setter, use.setter_step
    if not (setter and step and use.set_before and setter.task in order) or step is use.step:
        return False
    if setter.task.keywords.get("register") != use.variable:
        return False
    next_step = step.release == use.step.release and (step.number or 0) + 1 == use.step.number
    return not next_step or order[setter.task] < order[use.reader.task]
