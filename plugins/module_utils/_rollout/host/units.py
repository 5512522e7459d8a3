"""Follow the units that the plan stops and starts, to know which to restart and which to watch."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.yaml_text import has_jinja
from ..._model.manifest import RoleEntry, UnitEntry
from ..tags import Selection
from ..variables import Variables
from .journal import Journal, Unit
from .remote import Probe

_UP = ("active", "activating", "reloading")


def _selected(role: RoleEntry, steps: Iterable[str], selection: Selection) -> list[UnitEntry]:
    entries = (entry for step in steps if step in role["steps"] for entry in role["steps"][step]["units"])
    return [entry for entry in entries if selection.selects(entry["tags"])]


def acts_on_units(role: RoleEntry, steps: Iterable[str], selection: Selection) -> bool:
    return any(entry["verb"] in ("stop", "start") for entry in _selected(role, steps, selection))


@dataclass(frozen=True)
class Units:
    journal: Journal
    role: RoleEntry
    variables: Variables
    selection: Selection

    def _named(self, *steps: str) -> Iterator[tuple[UnitEntry, str, dict[str, Any]]]:
        """The units that those steps name, as far as can be told by now, each with its loop's variable."""
        for entry in _selected(self.role, steps, self.selection):
            loop = self.variables.render(entry["loop"]) if has_jinja(entry["unit"]) else None
            for item in (one for some in _as_list(loop) for one in _as_list(some)):
                scope = {} if entry["loop"] is None else {entry["loop_variable"]: item}
                text = self.variables.render(entry["unit"], **scope)
                for name in (
                    (word.removesuffix(".service") for word in text.split()) if isinstance(text, str) else ()
                ):
                    matches = fnmatch.filter(self.journal.running or [], name) if "*" in name else [name]
                    yield from ((entry, match, scope) for match in matches)

    def names_in(self, steps: Iterable[str]) -> set[str]:
        return {name for entry, name, _ in self._named(*steps) if entry["verb"] in ("stop", "start")}

    def enrol(self, names: Iterable[str], probe: Probe) -> None:
        """Start to follow units. What was running is taken once, before the first step, and never again."""
        journal, first = self.journal, self.journal.running is None
        journal.running = probe.active if journal.running is None else journal.running
        for name in names:
            state = probe.units.get(name, {})
            aliases = {name, state.get("Id", "").removesuffix(".service")}
            unit = Unit(
                bool(aliases & set(journal.running)), was_enabled=state.get("UnitFileState") == "enabled"
            )
            unit.activation = state.get("InactiveExitTimestampMonotonic", "") if first else ""
            journal.units.setdefault(name, unit)

    def expect(self, step: str) -> None:
        """Note a step's stops before it runs: it may never get to say so itself."""
        for entry, name, _ in self._named(step):
            if entry["verb"] == "stop" and name in self.journal.units:
                self.journal.units[name].stopped = True

    def settle(self, step: str, probe: Probe, *, final: bool) -> None:
        """Take in what a finished step did. After a ``final`` one no restart follows."""
        for entry, name, scope in self._named(step):
            unit, state, verb = self.journal.units.get(name), probe.units.get(name, {}), entry["verb"]
            if unit is None:
                continue
            if verb == "start" and state.get("ActiveState", "inactive") != "inactive":
                unit.started, unit.stays_down = True, False
            elif state.get("ActiveState") in _UP:
                continue
            elif verb == "stop":
                unit.stays_down |= final
            elif verb == "remove" or (verb == "disable" and state.get("UnitFileState") != "enabled"):
                unit.stays_down |= self.variables.holds(entry["when"], **scope) is True


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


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
