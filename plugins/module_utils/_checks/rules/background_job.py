"""A task starts a job in the background, and no task asks how it ended."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.analysis.effects import reboots
from ..._plan.model import Procedure
from ..reading import in_background, named, running
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    tasks = [found.task for _, found in running(procedure)]
    for index, task in enumerate(tasks):
        if in_background(task) and not reboots(task):
            asked = any(
                later.action == "async_status" and later.service == task.service for later in tasks[index:]
            )
            if not (asked and "register" in task.keywords):
                yield Problem(
                    task.origin,
                    f"No task waits for the job of {named(task)}. Upstep waits at the end of its step, "
                    "and fails the host if the job fails.",
                    "To wait sooner, register it and ask async_status.",
                )


RULE = Rule("background-job", "note", "No task waits for a background job, so Upstep does", find)
