"""Bring a stored journal up to this version. A new field gets a new version, and a step here."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Stored = dict[str, Any]
_RENAMED_STAGES = {"drain": "nova leave", "nova health": "nova verify", "undrain": "nova rejoin"}


def _from_1(old: Stored) -> Stored:
    """Version 1 had one driver built in, and followed only units."""

    def renamed(stage: Any) -> Any:
        return _RENAMED_STAGES.get(stage, stage)

    new = dict(old)
    pin_files, failure = new.pop("pin_files"), old["failure"]
    return new | {
        "steps": [{**step, "id": renamed(step["id"])} for step in old["steps"]],
        "current": renamed(old["current"]),
        "failure": failure and {**failure, "step": renamed(failure["step"])},
        "notes": {"pin_files": pin_files} if pin_files else {},
        "before": None,
        "down": {},
        "changes": {},
    }


def _from_2(old: Stored) -> Stored:
    """Version 2 kept nothing of a stage that had not finished, and took no snapshots."""
    unfinished: Stored = {"host": "", "run": "", "attempt": None, "skipped": []}
    return old | unfinished | {"snapshot": "", "stopped_by_hook": []}


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_1, 2: _from_2}
JOURNAL_VERSION = max(_STEPS) + 1


def migrated(stored: Stored) -> Stored:
    for version in range(stored["version"], JOURNAL_VERSION):
        stored = {**_STEPS[version](stored), "version": version + 1}
    return stored
