"""The result of a rehearsal, as it is stored."""

from __future__ import annotations

from typing import TypedDict

FORMAT, VERSION = "upstep-rehearsal", 1
FAILED, NOT_REPEATABLE, LEFT_DOWN = "failed", "fails when repeated", "left down"
TEMPLATE, STAND_IN = "template", "stand-in"
TASK_VARIABLE, AGAIN_VARIABLE = "__upstep_rehearsed", "__upstep_again"


class Place(TypedDict):
    step: str
    name: str
    file: str
    line: int


class Fault(Place):
    kind: str
    cause: str
    """The template, or a stand-in."""
    message: str


class TaskResult(Place):
    ran: bool
    condition: str
    """Why it did not."""
    by_default: bool
    """No tag must ask for it, and it is in no rescue."""


class Outage(Place):
    """At the task that stopped it."""

    kind: str
    target: str
    seconds: float
    end: str
    """The step that started it again; empty if none did."""
    retired: bool


class Trial(TypedDict):
    """One role in one workflow."""

    workflow: str
    role: str
    digest: str
    container: str
    system: str
    tasks: list[TaskResult]
    faults: list[Fault]
    outages: list[Outage]
    stand_ins: dict[str, int]
    """How often each was called."""


class Result(TypedDict):
    format: str
    version: int
    trials: list[Trial]
