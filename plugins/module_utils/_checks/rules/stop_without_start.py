"""A service that is stopped, and that no later task starts, disables or removes."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..._plan.model import Procedure, UnitAction
from ..reading import named
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    stopped: dict[str, UnitAction] = {}
    retired = {action.unit for action in procedure.unit_actions if action.verb in ("disable", "remove")}
    for action in procedure.unit_actions:
        if action.verb == "stop" and action.unit not in retired:
            stopped.setdefault(action.unit, action)
        elif action.verb == "start":
            stopped = {unit: stop for unit, stop in stopped.items() if not fnmatchcase(unit, action.unit)}
    fate = (
        "It is down until converge, or Upstep's restart after it."
        if procedure.workflow.post_list
        else "This workflow leaves it stopped."
    )
    for unit, stop in stopped.items():
        task = stop.occurrence.task
        yield Problem(
            task.origin,
            f"{named(task)} stops {unit} in {stop.step.id}, and no task starts it. {fate}",
            "Start it in a later step, or disable it if it is meant to stay down.",
        )


RULE = Rule("stop-without-start", "warning", "A service is stopped, and no task starts it", find)
