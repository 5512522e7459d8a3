"""A package is updated under a service that is stopped only afterwards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..._plan.analysis.effects import package_names
from ..._plan.model import Procedure, Step, Task
from ..._plan.syntax.catalogue import PACKAGE_MODULES
from ..reading import named, running
from ..rule import Context, Problem, Rule

_UPDATE = re.compile(
    r"\b(?:yum|dnf|apt|apt-get)(?:[ \t]+-\S+)*[ \t]+(?:update|upgrade|dist-upgrade|distro-sync)\b([^;&|>\n]*)"
)


def _updated(task: Task) -> list[str]:
    """The packages that the task updates, as patterns."""
    if task.action in PACKAGE_MODULES and task.arguments.get("state") == "latest":
        return package_names(task)
    patterns = []
    for found in _UPDATE.finditer(task.script):
        # To apt, update means only the lists.
        if not re.match(r"apt.*\supdate\b", found[0]):
            words = [word.strip("\"'") for word in found[1].split()]
            patterns += [word for word in words if not word.startswith("-") and not word.isdigit()] or ["*"]
    return patterns


def _holds(package: str, unit: str) -> bool:
    package, unit = package.removeprefix("openstack-"), unit.removeprefix("openstack-")
    return fnmatchcase(unit, package) or unit == f"{package}d" or unit.startswith(f"{package}-")


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    stops: dict[tuple[Step, Task], list[str]] = {}
    for action in procedure.unit_actions:
        if action.verb == "stop":
            stops.setdefault((action.step, action.occurrence.task), []).append(action.unit)
    updates: list[tuple[Step, Task, str]] = []
    stopped: set[str] = set()
    for step, found in running(procedure):
        # A task that is tagged never belongs to another run.
        if "never" in found.tags:
            continue
        for unit in stops.get((step, found.task), ()):
            early = next(((at, task) for at, task, package in updates if _holds(package, unit)), None)
            if early and unit not in stopped:
                yield Problem(
                    early[1].origin,
                    f"{named(early[1])} updates packages in {early[0].id}, while {unit} still runs: "
                    f"{named(found.task)} stops it later, in {step.id}.",
                    "Stop the service first.",
                )
            stopped.add(unit)
        updates += [(step, found.task, package) for package in _updated(found.task)]


RULE = Rule("update-before-stop", "warning", "A package is updated before its service stops", find)
