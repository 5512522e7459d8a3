"""One role's grid of services by stages, with what is down in each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from .._model.workflows import CONVERGE, phase_of
from . import document_format as stored
from . import wording
from .risks import risks_of
from .wording import runs_unasked

_KINDS = ("stop", "start", "change", "run", "read")
"""A cell shows the first of these that any of its tasks has."""


@dataclass
class Cell:
    """One service in one stage."""

    anchor: str
    tasks: list[stored.TaskEntry] = field(default_factory=list)
    down: list[stored.OutageEntry] = field(default_factory=list)
    """What is down as the stage begins."""
    stays_down: list[stored.OutageEntry] = field(default_factory=list)
    """What is down as it ends."""

    @property
    def kind(self) -> str:
        return min(
            (task["kind"] for task in filter(runs_unasked, self.tasks)), key=_KINDS.index, default="idle"
        )

    @property
    def stops_if_asked(self) -> bool:
        return any(task["kind"] == "stop" and not runs_unasked(task) for task in self.tasks)


@dataclass(frozen=True)
class Row:
    service: str
    cells: list[Cell]
    outages: list[stored.OutageEntry]

    @property
    def _tasks(self) -> list[stored.TaskEntry]:
        return [task for cell in self.cells for task in cell.tasks]

    @property
    def unseen(self) -> list[stored.TaskEntry]:
        """The tasks that run a role or a command of which the effect is not known."""
        unread = (
            it for it in self._tasks if it["kind"] == "run" and runs_unasked(it) and not any(risks_of(it))
        )
        return list({wording.place(task): task for task in reversed([*unread])}.values())[::-1]

    @property
    def asked_stops(self) -> dict[str, list[str]]:
        """What stops only under a tag or after a failure, by that condition."""
        stops: dict[str, dict[str, None]] = {}
        for task in (task for task in self._tasks if task["kind"] == "stop" and not runs_unasked(task)):
            tags = wording.waking_tags(task)
            cause = f"with --tags {' or '.join(tags)}" if tags else "after a failure"
            stops.setdefault(cause, {})[wording.effects(task)] = None
        return {cause: list(effects) for cause, effects in stops.items()}

    @property
    def time_down(self) -> str:
        ended = [outage for outage in self.outages if not outage["stays_down"]]
        if not ended:
            return "stays down"
        if not all(outage["started_in"] for outage in ended):
            return "no start seen"
        stages = sum(any(outage in ended for outage in cell.down + cell.stays_down) for cell in self.cells)
        return wording.counted(stages, "stage") if stages else "within a step"


def bar(outages: list[stored.OutageEntry]) -> str:
    """Solid where something is down that is seen to come back."""
    if not outages:
        return ""
    return "down" if any(outage["started_in"] for outage in outages) else "open"


def rows_of(role: stored.RoleEntry, anchor: str) -> list[Row]:
    stages = {stage: index for index, stage in enumerate(role["stages"])}
    busy = [task["service"] for step in role["steps"] for task in step["tasks"]]
    busy += [outage["service"] for outage in role["outages"]]
    rows = {
        service: Row(service, [Cell(f"{anchor}-{number}-{index}") for index in stages.values()], [])
        for number, service in enumerate(dict.fromkeys([*role["services"], *busy]))
        if service in busy
    }
    for step in role["steps"]:
        for task in step["tasks"]:
            rows[task["service"]].cells[stages[step["id"]]].tasks.append(task)
    for outage in role["outages"]:
        row, first = rows[outage["service"]], stages[outage["stopped_in"]]
        last = stages[outage["started_in"]] if outage["started_in"] else len(stages)
        row.outages.append(outage)
        for cell in row.cells[first:last]:
            cell.stays_down.append(outage)
        for cell in row.cells[first + 1 : last + 1]:
            cell.down.append(outage)
    return list(rows.values())


def columns_of(role: stored.RoleEntry) -> Iterator[tuple[str, list[str]]]:
    """The grid's two rows of headings: each list's name, and its steps' numbers."""
    steps = {step["id"]: step for step in role["steps"]}

    def title(stage: str) -> str:
        if not (step := steps.get(stage)):
            return stage
        if "phase" in step:
            return CONVERGE if step["phase"] == CONVERGE else "folder"
        return f"{phase_of(step['key']).replace('_', ' ')} {step['release']}".strip()

    for name, stages in groupby(role["stages"], title):
        numbers = [steps[stage]["number"] if stage in steps else None for stage in stages]
        yield name, ["" if number is None else str(number) for number in numbers]
