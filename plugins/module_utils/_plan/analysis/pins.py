"""Where tasks set or remove nova's pins."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..model import Pin, Step, Task
from .effects import WORD

_CRUDINI = re.compile(
    rf"(?:crudini|openstack-config)\s+--(set|del)\s+({WORD})\s+upgrade_levels\s+(\w+)(?:[ \t]+({WORD}))?"
)


def pins(steps: Sequence[Step]) -> Iterator[Pin]:
    for step in steps:
        for occurrence in step.occurrences():
            if False not in occurrence.remaining_when:
                yield from (Pin(*found, occurrence, step) for found in _pins_of(occurrence.task))


def _pins_of(task: Task) -> Iterator[tuple[str, str | None, str]]:
    arguments = task.arguments
    if task.action == "ini_file" and arguments.get("section") == "upgrade_levels":
        value = "" if arguments.get("value") is None else str(arguments["value"])
        path = str(arguments.get("path") or arguments.get("dest") or "")
        yield str(arguments.get("option", "")), None if arguments.get("state") == "absent" else value, path
    for verb, path, option, value in _CRUDINI.findall(task.script):
        yield option, value.strip("\"'") if verb == "set" else None, path
