"""A task's effects as the plan shows them."""

from __future__ import annotations

from collections.abc import Sequence

from .._plan.analysis.effects import effects, only_reads, reboots
from .._plan.model import Procedure, Step, Task
from .._plan.syntax.catalogue import PACKAGE_MODULES
from .document_format import EffectEntry, Kind

RESTART, HOST = "restart", "host"
Effects = dict[tuple[Step, Task], list[EffectEntry]]


def effects_of(procedure: Procedure) -> Effects:
    found: Effects = {}
    for step, occurrence in procedure.all_occurrences():
        task = occurrence.task
        restarts = task.arguments.get("state") == "restarted"
        found[step, task] = [
            {"verb": RESTART if restarts and verb == "start" else verb, "kind": kind, "target": target}
            for verb, kind, target in effects(occurrence)
            # A package's removal is shown once, and Upstep follows no unit through a folder's stages.
            if kind != "unit" or not (task.action in PACKAGE_MODULES or step.phase)
        ]
        if reboots(task) and False not in occurrence.remaining_when:
            found[step, task].append({"verb": RESTART, "kind": HOST, "target": "the host"})
    for pin in procedure.pins:
        verb, value = ("unpin", "") if pin.value is None else ("pin", f" = {pin.value}")
        found[pin.step, pin.occurrence.task].append(
            {"verb": verb, "kind": "option", "target": pin.option + value}
        )
    return found


def kind_of(task: Task, effects: Sequence[EffectEntry]) -> Kind:
    verbs = {effect["verb"] for effect in effects}
    if "stop" in verbs or any(effect["kind"] == HOST for effect in effects):
        return "stop"
    if verbs & {"start", RESTART}:
        return "start"
    if not verbs and only_reads(task):
        return "read"
    opaque = task.script or task.action == "script" or task.action.startswith(("include", "import"))
    return "run" if opaque and not verbs else "change"
