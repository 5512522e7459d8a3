"""The history that each host keeps: a line of JSON for each turn that ended there."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace

from ..._base.errors import too_new
from ..._model.snapshot import Changes

HISTORY_VERSION = 1


@dataclass(frozen=True)
class Entry:
    workflow: str
    id: str
    tags: list[str]
    """Of a run under --tags."""
    role: str
    who: str
    started: float
    ended: float
    outcome: str
    boot: str = ""
    outdated: list[str] = field(default_factory=list)
    """The packages that want a boot after that one."""

    def line(self, changes: Changes | None) -> str:
        """The changes come last, where look.sh cuts them off for a reader that has no use for them."""
        return json.dumps({"version": HISTORY_VERSION, **asdict(self), "changes": changes})


@dataclass(frozen=True)
class History:
    entries: list[Entry]
    """Oldest first."""
    damaged: int
    """How many lines could not be read."""
    changes: Changes | None
    """Those of the run that was asked about."""


def start_of_line(workflow: str, run_id: str, tags: Iterable[str] = ()) -> str:
    """What the lines of one update have in common."""
    return json.dumps({"workflow": workflow, "id": run_id, "tags": list(tags)})[1:-1]


def read_history(lines: Iterable[str], whole: Iterable[str] = (), *, path: str) -> History:
    entries, damaged, changes = [], 0, None
    for line in filter(str.strip, lines):
        try:
            data = json.loads(line)
            if data["version"] > HISTORY_VERSION:
                raise too_new(path, data["version"])
            entry = Entry(**{key.name: data[key.name] for key in fields(Entry)})
            entries.append(replace(entry, ended=float(entry.ended)))
        except (ValueError, KeyError, TypeError):
            damaged += 1
    for line in whole:
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            found = json.loads(line)["changes"]
            changes = found if found.keys() == Changes.__required_keys__ else None
    return History(entries, damaged, changes)


def outdated_since(entries: Iterable[Entry], boot: str) -> list[str]:
    return sorted({name for entry in entries if entry.boot == boot for name in entry.outdated})
