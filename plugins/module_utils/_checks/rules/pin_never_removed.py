"""A fixed pin that no later task lifts, so that the cloud stays on old RPC versions."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Pin, Procedure
from ..reading import named, quoted
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    last: dict[tuple[str, str], Pin] = {(pin.path, pin.option): pin for pin in procedure.pins}
    for pin in last.values():
        if (pin.value or "").strip() not in ("", "auto"):
            task = pin.occurrence.task
            yield Problem(
                task.origin,
                f"{named(task)} pins [upgrade_levels] {pin.option} to {quoted(pin.value)}, "
                "and no task removes the pin.",
                "Run upstep.openstack.finalize once every compute is upgraded."
                if pin.option == "compute"
                else "Remove it and restart nova once every host is upgraded.",
            )


RULE = Rule("pin-never-removed", "warning", "No task removes nova's pin", find)
