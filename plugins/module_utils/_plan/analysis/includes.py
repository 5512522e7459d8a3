"""The task files and roles that a plan brings in only when it runs."""

from __future__ import annotations

from typing import Any

from ..._base.secrets import map_strings, mask
from ..model import Procedure
from ..syntax.catalogue import FILE_MODULES, ROLE_MODULES

_NAMING = ("file", "name", "role", "tasks_from", "handlers_from")
_APPLIED = ("any_errors_fatal", "run_once", "throttle")


def includes(procedure: Procedure) -> dict[str, dict[str, Any]]:
    """By its name and place, each task that includes one, with only what decides if a window can run it."""
    found: dict[str, dict[str, Any]] = {}
    for _, occurrence in procedure.all_occurrences():
        task = occurrence.task
        if task.action not in FILE_MODULES | ROLE_MODULES or False in occurrence.remaining_when:
            continue
        given = {"file": (task.free_form or "").strip(), **task.arguments}
        kept: dict[str, Any] = {key: str(given[key]) for key in _NAMING if given.get(key)}
        if applied := given.get("apply"):
            is_map = isinstance(applied, dict)
            kept["apply"] = {key: applied[key] for key in _APPLIED if key in applied} if is_map else "open"
        name, entry = f"'{mask(task.label)}' ({task.origin.portable})", {task.action: map_strings(kept, mask)}
        # One template, used twice, may include two things from the same line.
        while found.setdefault(name, entry) != entry:
            name += " again"
    return found
