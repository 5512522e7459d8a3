"""A pin with no value caps nothing, so upgraded services send what old ones cannot read."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for pin in procedure.pins:
        if pin.value is not None and not pin.value.strip():
            task = pin.occurrence.task
            parameters = " or ".join(sorted({used.name for used in task.inputs if used.value == ""}))
            yield Problem(
                task.origin,
                f"{named(task)} leaves [upgrade_levels] {pin.option} empty, "
                "which means no cap on RPC versions.",
                f"Set {parameters or 'it'} to auto. "
                "A rolling upgrade of several hosts is refused until you do, or accept this rule.",
            )


RULE = Rule("pin-empty", "warning", "Nova's pin is empty", find)
