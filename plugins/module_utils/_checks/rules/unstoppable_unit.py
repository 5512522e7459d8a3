"""A stop or restart, through systemd, of a unit that has RefuseManualStop on RHEL."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import named
from ..rule import Context, Problem, Rule

_UNIT = "auditd"
_THROUGH_SYSTEMCTL = re.compile(r"systemctl\s[^;&|\n]*(?:stop|restart|--now)\b")


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for action in (action for action in procedure.unit_actions if action.unit == _UNIT):
        task = action.occurrence.task
        by_module = (
            task.arguments.get("state") in ("stopped", "restarted") and task.arguments.get("use") != "service"
        )
        if by_module or _THROUGH_SYSTEMCTL.search(task.script):
            yield Problem(
                task.origin,
                f"{named(task)} asks systemd to stop {_UNIT}, which on RHEL and CentOS it refuses to do.",
                f"Use the command 'service {_UNIT} stop', or 'service {_UNIT} restart'.",
            )


RULE = Rule("unstoppable-unit", "warning", "systemd refuses to stop this unit", find)
