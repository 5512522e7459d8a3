"""A pin with no value leaves nova unpinned, so that upgraded services send what old ones cannot read."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for pin in procedure.pins:
        if pin.value == "":
            yield Problem(
                pin.occurrence.task.origin,
                f"[upgrade_levels] {pin.option} is set to nothing, which pins nothing.",
                "Set it to 'auto', or to the release that you are leaving.",
            )


RULE = Rule("pin-empty", "warning", find)
