"""A unit that is disabled only if it runs. One that was stopped earlier comes back at the next boot."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.model import Occurrence, Procedure, Task
from ..._plan.syntax.jinja import as_template, mentions, strings
from ..reading import named
from ..rule import Context, Problem, Rule


def _probes(found: Occurrence, procedure: Procedure) -> list[Task]:
    """The tasks whose results its conditions read, directly or through a fact."""
    names = {
        name for clause in strings(found.remaining_when) for name in mentions(as_template(clause)).variables
    }
    direct = [
        use.setter.task
        for use in procedure.uses
        if use.reader.task is found.task and use.variable in names and use.setter
    ]
    facts = [task for task in direct if task.action == "set_fact"]
    return direct + [use.setter.task for use in procedure.uses if use.reader.task in facts and use.setter]


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for action in procedure.unit_actions:
        if action.verb != "disable" or not action.occurrence.remaining_when:
            continue
        unit = re.compile(rf"(?<![\w-]){re.escape(action.unit)}(?![\w-])")
        probes = [task for task in _probes(action.occurrence, procedure) if unit.search(task.script)]
        if probes and all("is-active" in task.script and "is-enabled" not in task.script for task in probes):
            task = action.occurrence.task
            yield Problem(
                task.origin,
                f"{named(task)} disables {action.unit} only if {named(probes[0])} finds it active. If it was "
                "stopped earlier, as by a fast-forward, it stays enabled.",
                "Ask with 'systemctl is-enabled'.",
            )


RULE = Rule("disable-if-active", "warning", "A unit is disabled only if it runs", find)
