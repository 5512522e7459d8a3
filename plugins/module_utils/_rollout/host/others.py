"""Follow what a plan takes down besides units: containers, cluster resources, and the node in its cluster."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..._model.manifest import RoleEntry
from ..tags import Selection
from ..variables import Variables
from .journal import Journal


def may_stop_any(role: RoleEntry) -> bool:
    steps = role["steps"].values()
    return any(step["others"] or any(task["kind"] == "include" for task in step["tasks"]) for step in steps)


def _effects(
    role: RoleEntry, stage: str, variables: Variables, selection: Selection
) -> Iterator[tuple[str, str, str]]:
    for entry in role["steps"][stage]["others"] if stage in role["steps"] else ():
        if selection.selects(entry["tags"]) and variables.holds(entry["when"]) is not False:
            yield entry["verb"], entry["kind"], str(variables.render(entry["target"]) or entry["target"])


def expect(journal: Journal, role: RoleEntry, stage: str, variables: Variables, selection: Selection) -> None:
    """Note a stage's stops before it runs: it may never get to say so itself."""
    for verb, kind, target in _effects(role, stage, variables, selection):
        if verb == "stop":
            journal.down[kind] = sorted({*journal.down.get(kind, ()), target})


def settle(journal: Journal, role: RoleEntry, stage: str, variables: Variables, selection: Selection) -> None:
    """Take in what a finished stage did. What it has removed is not missed."""
    for verb, kind, target in _effects(role, stage, variables, selection):
        rest = set(journal.down.pop(kind, ())) - {target}
        if names := sorted(rest | {target} if verb == "stop" else rest):
            journal.down[kind] = names


def observe(journal: Journal, now: Mapping[str, list[str]]) -> None:
    """What the host itself can tell replaces what the tasks' text suggests."""
    for kind, before in (journal.before or {}).items():
        journal.down.pop(kind, None)
        if missing := sorted(set(before) - set(now.get(kind, ()))):
            journal.down[kind] = missing


def leaves_cluster(role: RoleEntry, variables: Variables, selection: Selection) -> bool:
    """Whether the plan's own tasks take the node out of its cluster."""
    found = (effect for stage in role["steps"] for effect in _effects(role, stage, variables, selection))
    return any(verb in ("stop", "restart") and kind == "cluster" for verb, kind, _ in found)
