"""A reboot into another operating system, after which Ansible still has the old one's facts and Python."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Procedure, Task
from ..reading import named, running
from ..rule import Context, Problem, Rule

_UPGRADES_SYSTEM = re.compile(r"\bleapp\s+upgrade\b|\bsystem-upgrade\s+download\b")


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    upgraded = False
    reboot: Task | None = None
    for task in (found.task for _, found in running(procedure)):
        if _UPGRADES_SYSTEM.search(task.script):
            upgraded = True
        elif upgraded and task.action == "reboot":
            upgraded, reboot = False, task
        elif task.action in ("setup", "gather_facts") or (
            task.action == "meta" and task.free_form == "clear_facts"
        ):
            reboot = None
    if reboot:
        yield Problem(
            reboot.origin,
            f"{named(reboot)} boots a new system, and later tasks use the old one's facts and Python.",
            "Follow it with 'meta: clear_facts' and 'setup'.",
        )


RULE = Rule("stale-facts", "warning", "Facts are out of date after a reboot into a new system", find)
