"""Follow the units that the plan stops and starts, to know which to restart and which to watch."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...module_utils._plan.jinja import has_jinja
from ...module_utils._render.manifest_format import RoleEntry, UnitEntry
from .journal import Journal, Unit
from .remote import Probe
from .tags import Selection
from .variables import Variables

_UP = ("active", "activating", "reloading")


def _names(
    entry: UnitEntry, variables: Variables, running: list[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The units that an entry names, each with its loop's variable."""
    if not has_jinja(entry["unit"]):
        found: list[tuple[Any, dict[str, Any]]] = [(entry["unit"], {})]
    else:
        loop = variables.render(entry["loop"])
        items = [one for item in (loop if isinstance(loop, list) else [loop]) for one in _as_list(item)]
        scopes = [{} if entry["loop"] is None else {entry["loop_variable"]: item} for item in items]
        found = [(variables.render(entry["unit"], **scope), scope) for scope in scopes]
    for text, scope in found:
        for name in (
            word.removesuffix(".service") for word in (text.split() if isinstance(text, str) else ())
        ):
            yield from (
                (match, scope) for match in (fnmatch.filter(running, name) if "*" in name else [name])
            )


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _selected(role: RoleEntry, step: str) -> list[UnitEntry]:
    entries = role["steps"][step]["units"] if step in role["steps"] else []
    return [entry for entry in entries if Selection.current().selects(entry["tags"])]


def names_in(role: RoleEntry, steps: Iterable[str], variables: Variables, journal: Journal) -> set[str]:
    """The units that those steps stop or start, as far as their names can be told by now."""
    entries = [
        entry for step in steps for entry in _selected(role, step) if entry["verb"] in ("stop", "start")
    ]
    return {name for entry in entries for name, _ in _names(entry, variables, journal.running or [])}


def acts_on_units(role: RoleEntry, steps: Iterable[str]) -> bool:
    return any(entry["verb"] in ("stop", "start") for step in steps for entry in _selected(role, step))


def enrol(journal: Journal, names: Iterable[str], probe: Probe) -> None:
    """Start to follow units. What was running is taken once, before the first step, and never again."""
    first = journal.running is None
    journal.running = probe.active if journal.running is None else journal.running
    for name in names:
        state = probe.units.get(name, {})
        aliases = {name, state.get("Id", "").removesuffix(".service")}
        unit = Unit(
            was_running=bool(aliases & set(journal.running)),
            was_enabled=state.get("UnitFileState") == "enabled",
        )
        unit.activation = state.get("InactiveExitTimestampMonotonic", "") if first else ""
        journal.units.setdefault(name, unit)


def expect(journal: Journal, role: RoleEntry, step: str, variables: Variables) -> None:
    """Note a step's stops before it runs: it may never get to say so itself."""
    for entry in _selected(role, step):
        for name, _ in _names(entry, variables, journal.running or []) if entry["verb"] == "stop" else ():
            if name in journal.units:
                journal.units[name].stopped = True


def settle(
    journal: Journal, role: RoleEntry, step: str, variables: Variables, probe: Probe, *, final: bool
) -> None:
    """Take in what a finished step did. After a ``final`` one no restart follows."""
    for entry in _selected(role, step):
        for name, scope in _names(entry, variables, journal.running or []):
            unit, state = journal.units.get(name), probe.units.get(name, {})
            if unit is None:
                continue
            if entry["verb"] == "start" and state.get("ActiveState", "inactive") != "inactive":
                unit.started, unit.stays_down = True, False
            elif state.get("ActiveState") in _UP:
                continue
            elif entry["verb"] == "stop":
                unit.stays_down |= final
            elif entry["verb"] == "remove" or (
                entry["verb"] == "disable" and state.get("UnitFileState") != "enabled"
            ):
                unit.stays_down |= variables.holds(entry["when"], **scope) is True


def observe(journal: Journal, probe: Probe, *, since: float, now: float) -> None:
    """Bring the outages up to date. Each is an upper bound, from the start of a stage to the end of one."""
    for name, unit in journal.units.items():
        if not (state := probe.units.get(name)):
            continue
        up, activation = state.get("ActiveState") in _UP, state.get("InactiveExitTimestampMonotonic", "")
        if unit.was_running and (unit.stopped or unit.started):
            if up and unit.is_down:
                unit.outages[-1][1] = now
            elif not up and not unit.is_down:
                unit.outages.append([since, None])
            elif up and unit.activation not in ("", activation):
                unit.outages.append([since, now])
        unit.activation = activation
        unit.stays_down |= not up and _is_retired(unit, state)


def _is_retired(unit: Unit, state: Mapping[str, str]) -> bool:
    gone = state.get("LoadState") in ("not-found", "masked")
    return gone or (unit.was_enabled and state.get("UnitFileState") == "disabled")


def watched(journal: Journal) -> list[str]:
    """The units that must be up at the end."""
    return [
        name
        for name, unit in journal.units.items()
        if not unit.stays_down and (unit.started or (unit.stopped and unit.was_running))
    ]


def to_restart(journal: Journal) -> list[str]:
    """In the reverse of the order in which they went down."""
    down = [
        name for name, unit in journal.units.items() if unit.stopped and unit.is_down and not unit.stays_down
    ]
    return sorted(down, key=lambda name: -journal.units[name].outages[-1][0])
