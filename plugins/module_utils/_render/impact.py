"""What a task stops, changes or starts, as far as its text tells, and how long things stay down."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .._plan.catalogue import PACKAGE_MODULES
from .._plan.effects import package_names
from .._plan.model import Procedure, Step, Task
from .document_format import EffectEntry, Kind, OutageEntry, StepEntry

RESTART = "restart"
_READING = frozenset(
    """assert debug fail find getent include_vars meta package_facts pause ping service_facts set_fact setup
    slurp stat wait_for wait_for_connection pacemaker_is_active""".split()
)
_CLUSTER_STATES = {"offline": "stop", "online": "start", "restart": "restart"}
_RESOURCE_STATES = {"disable": "stop", "enable": "start", "restart": "restart", "delete": "remove"}
_CONTAINER_STATES = {"stopped": "stop", "started": "start", "absent": "remove"}
_STATEFUL = {
    "pacemaker_cluster": ("cluster", _CLUSTER_STATES),
    "pacemaker_resource": ("resource", _RESOURCE_STATES),
    **dict.fromkeys(("docker", "docker_container", "podman_container"), ("container", _CONTAINER_STATES)),
}
_PCS_CLUSTER = re.compile(r"^[ \t]*pcs +cluster +(stop|start)\b", re.MULTILINE)
_CLUSTER = "Pacemaker"

Effects = dict[tuple[Step, Task], list[EffectEntry]]


def _effect(verb: str, kind: str, target: str) -> EffectEntry:
    return {"verb": verb, "kind": kind, "target": target}


def effects_of(procedure: Procedure) -> Effects:
    found: Effects = {}
    for step, occurrence in procedure.occurrences():
        found[step, occurrence.task] = [] if False in occurrence.residue else [*_own(occurrence.task)]
    for action in procedure.unit_actions:
        task = action.occurrence.task
        if task.action not in PACKAGE_MODULES:
            verb = (
                RESTART
                if task.arguments.get("state") == "restarted" and action.verb == "start"
                else action.verb
            )
            found[action.step, task].append(_effect(verb, "unit", action.unit))
    for pin in procedure.pins:
        verb, value = ("unpin", "") if pin.value is None else ("pin", f" = {pin.value}")
        found[pin.step, pin.occurrence.task].append(_effect(verb, "option", pin.option + value))
    return found


def _own(task: Task) -> Iterator[EffectEntry]:
    state = str(task.arguments.get("state"))
    if task.action in PACKAGE_MODULES:
        verb = {"absent": "remove", "removed": "remove", "latest": "update"}.get(state, "install")
        yield from (_effect(verb, "package", name) for name in package_names(task))
    kind, verbs = _STATEFUL.get(task.action, ("", {}))
    if state in verbs:
        target = task.arguments.get("resource") or task.arguments.get("name") or _CLUSTER
        yield _effect(verbs[state], kind, str(target))
    yield from (_effect(verb, "cluster", _CLUSTER) for verb in _PCS_CLUSTER.findall(task.command))


def kind_of(task: Task, effects: Sequence[EffectEntry]) -> Kind:
    verbs = {effect["verb"] for effect in effects}
    if "stop" in verbs:
        return "stop"
    if verbs & {"start", RESTART}:
        return "start"
    if not verbs and task.action in _READING:
        return "read"
    opaque = task.command or task.action == "script" or task.action.startswith(("include", "import"))
    return "run" if opaque and not verbs else "change"


def outages(steps: Sequence[StepEntry], *, restarts: bool) -> list[OutageEntry]:
    """Each stop with the start that ends it. With ``restarts``, Upstep starts the units that no task does."""
    found: list[OutageEntry] = []
    down: dict[tuple[str, str], OutageEntry] = {}
    for step in steps:
        if restarts and step["key"].startswith("post_"):
            _restart(down)
            restarts = False
        for task in step["tasks"]:
            for effect in task["effects"]:
                verb, target = effect["verb"], effect["target"]
                key = ("unit" if effect["kind"] == "package" else effect["kind"], target)
                if verb == "stop" and key not in down:
                    down[key] = {
                        "kind": effect["kind"],
                        "target": target,
                        "service": task["service"],
                        "stopped_in": step["id"],
                        "started_in": None,
                        "stays_down": False,
                        "conditional": bool(task["when"]),
                    }
                    found.append(down[key])
                elif verb in ("start", RESTART) and key in down:
                    outage = down.pop(key)
                    outage["started_in"], outage["stays_down"] = step["id"], False
                elif verb in ("disable", "remove") and key in down:
                    down[key]["stays_down"] = True
    if restarts:
        _restart(down)
    return found


def _restart(down: dict[tuple[str, str], OutageEntry]) -> None:
    for key, outage in list(down.items()):
        if outage["kind"] == "unit" and not outage["stays_down"]:
            down.pop(key)["started_in"] = RESTART
