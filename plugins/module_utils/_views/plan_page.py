"""The plan as a page for a change ticket: what is at risk, the schedule, the findings and the tasks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from .._base.yaml_text import dump
from .._checks.catalogue import RULES
from .._model import rehearsal
from . import briefing, plan_grid, risks, wording
from . import document_format as stored
from .anchors import Anchors
from .page import page
from .rehearsal import outage_words


@dataclass(frozen=True)
class About:
    """What the plan itself does not hold, since it is no part of what runs."""

    site: str
    release: str
    sources: Sequence[str]
    date: str


def task_yaml(task: stored.TaskEntry) -> str:
    free_form, arguments = task["free_form"], task["arguments"]
    action: dict[str, object] = {task["module"]: (arguments or None) if free_form is None else free_form}
    if free_form is not None and arguments:
        action["args"] = arguments
    selectors = {key: value for key, value in (("when", task["when"]), ("tags", task["tags"])) if value}
    return dump({**action, **task["keywords"], **selectors})


def _tasks_in(role: stored.RoleEntry, stage: str) -> Iterable[stored.TaskEntry]:
    return (task for step in role["steps"] if step["id"] == stage for task in step["tasks"])


def stopper_of(role: stored.RoleEntry, outage: stored.OutageEntry) -> stored.TaskEntry | None:
    """The task that stops the thing itself, or else its cluster."""
    stops = [
        (effect, task)
        for task in filter(wording.runs_unasked, _tasks_in(role, outage["stopped_in"]))
        for effect in task["effects"]
        if task["kind"] == "stop"
    ]
    own = [task for effect, task in stops if effect["target"] == outage["target"]]
    cluster = [task for effect, task in stops if effect["kind"] == "cluster" and outage["kind"] == "resource"]
    is_brief = outage["started_in"] == outage["stopped_in"]
    return next(iter(own + cluster if is_brief else cluster + own), None)


def rehearsed_task(role: stored.RoleEntry, seen: rehearsal.Place) -> stored.TaskEntry | None:
    """Not by its file, which a rehearsal names from another folder."""
    same = (
        it for it in _tasks_in(role, seen["step"]) if (it["name"], it["line"]) == (seen["name"], seen["line"])
    )
    return next(same, None)


def plan_page(document: stored.Document, about: About, trials: Sequence[rehearsal.Trial] = ()) -> str:
    return page(
        "plan",
        plan=document,
        about=about,
        anchors=Anchors(document),
        brief=briefing,
        grids=plan_grid,
        risks=risks,
        rules=RULES,
        stopper_of=stopper_of,
        rehearsed_task=rehearsed_task,
        task_yaml=task_yaml,
        runs_of=lambda step: [list(run) for _, run in groupby(step["tasks"], lambda task: task["service"])],
        trials={(trial["workflow"], trial["role"]): trial for trial in trials},
        outage_words=outage_words,
    )
