"""The plan as a page for a change ticket: a grid of services by steps, the tasks, and the findings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from .._base.yaml_text import dump
from .._model.rehearsal import Trial
from .._model.workflows import phase_of
from . import document_format as stored
from . import wording
from .anchors import Anchors
from .outages import runs_unasked
from .page import page
from .rehearsal import outage_words

_KINDS = ("stop", "start", "change", "run", "read")
"""A cell shows the first of these that any of its tasks has."""


@dataclass(frozen=True)
class About:
    """What the plan itself does not hold, since it is no part of what runs."""

    site: str
    release: str
    sources: Sequence[str]
    date: str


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
    def unseen(self) -> int:
        """How many tasks run a role or a command of which the effect is not known."""
        return len(
            {wording.place(task) for task in self._tasks if task["kind"] == "run" and runs_unasked(task)}
        )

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


def _rows(role: stored.RoleEntry, anchor: str) -> list[Row]:
    stages = {stage: index for index, stage in enumerate(role["stages"])}
    busy = [task["service"] for step in role["steps"] for task in step["tasks"]]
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


def _columns(role: stored.RoleEntry) -> Iterator[tuple[str, list[str]]]:
    """The grid's two rows of headings: each list's name, and its steps' numbers."""
    steps = {step["id"]: step for step in role["steps"]}

    def title(stage: str) -> str:
        step = steps.get(stage)
        return f"{phase_of(step['key']).replace('_', ' ')} {step['release']}".strip() if step else stage

    for name, stages in groupby(role["stages"], title):
        numbers = [steps[stage]["number"] if stage in steps else None for stage in stages]
        yield name, ["" if number is None else str(number) for number in numbers]


def task_yaml(task: stored.TaskEntry) -> str:
    free_form, arguments = task["free_form"], task["arguments"]
    action: dict[str, object] = {task["module"]: (arguments or None) if free_form is None else free_form}
    if free_form is not None and arguments:
        action["args"] = arguments
    selectors = {key: value for key, value in (("when", task["when"]), ("tags", task["tags"])) if value}
    return dump({**action, **task["keywords"], **selectors})


def plan_page(document: stored.Document, about: About, trials: Sequence[Trial] = ()) -> str:
    return page(
        "plan",
        plan=document,
        about=about,
        anchors=Anchors(document),
        rows_of=_rows,
        columns_of=_columns,
        bar=bar,
        task_yaml=task_yaml,
        runs_of=lambda step: [list(run) for _, run in groupby(step["tasks"], lambda task: task["service"])],
        findings_of=lambda workflow, role: [
            found
            for found in document["findings"]
            if {"workflow": workflow["name"], "role": role["name"]} in found["places"]
        ],
        trials={(trial["workflow"], trial["role"]): trial for trial in trials},
        outage_words=outage_words,
        stage_notes=wording.STAGE_NOTES,
    )
