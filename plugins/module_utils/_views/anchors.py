"""The address of each task on the plan's page, and the task to which a finding leads."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import document_format as stored

_INSIDE_A_TASK = ("blank-endpoint", "repeated-key", "unknown-function", "unused-replacement")
"""These rules name a line within a task, and not its first."""


class Anchors:
    """An address names the workflow, role and step, so that it survives changes to other steps."""

    def __init__(self, document: stored.Document) -> None:
        self._of: dict[int, str] = {}
        self._at: dict[tuple[str, str, str], dict[int | None, str]] = {}
        for workflow in document["workflows"]:
            for role in workflow["roles"]:
                for step in role["steps"]:
                    for number, task in enumerate(step["tasks"], 1):
                        owners: list[stored.TaskEntry | stored.BlockEntry] = [task, *task["blocks"]]
                        places = [(owner["file"], owner["line"]) for owner in owners]
                        declared = [(used["file"], used["line"]) for o in owners for used in o["parameters"]]
                        self._add(
                            task, (workflow["name"], role["name"], step["id"], number), places + declared
                        )
                for number, omitted in enumerate(role["not_run"], 1):
                    address = (workflow["name"], role["name"], "not run", number)
                    self._add(omitted, address, [(omitted["file"], omitted["line"])])

    def _add(
        self,
        entry: object,
        address: tuple[str, str, str, int],
        places: Sequence[tuple[str | None, int | None]],
    ) -> None:
        self._of[id(entry)] = anchor = re.sub(r"\W+", "-", " ".join(map(str, address)), flags=re.ASCII)
        for file, line in places:
            self._at.setdefault((*address[:2], file or ""), {}).setdefault(line, anchor)

    def of(self, entry: object) -> str:
        return self._of[id(entry)]

    def of_finding(self, finding: stored.FindingEntry) -> str:
        """Empty for one that is about no task."""
        for place in finding["places"]:
            lines = self._at.get((place["workflow"], place["role"], finding["file"]), {})
            above = [line for line in lines if line and line <= finding["line"]]
            if above and (max(above) == finding["line"] or finding["rule"] in _INSIDE_A_TASK):
                return lines[max(above)]
        return ""
