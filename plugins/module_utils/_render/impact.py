"""What a task stops, changes or starts, as far as its text tells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .._plan.arguments import is_true
from .._plan.catalogue import PACKAGE_MODULES, ROLE_MODULES
from .._plan.effects import package_names
from .._plan.model import Procedure, Step, Task
from .._plan.reading import flattened
from .document_format import EffectEntry, Kind

RESTART = "restart"
_READING = (
    *("assert", "debug", "fail", "include_vars", "meta", "pause", "set_fact"),
    *("find", "getent", "package_facts", "service_facts", "setup", "slurp", "stat"),
    *("ping", "wait_for", "wait_for_connection", "pacemaker_is_active"),
)
_CLUSTER_STATES = {"offline": "stop", "online": "start", "restart": "restart"}
_RESOURCE_STATES = {"disable": "stop", "enable": "start", "restart": "restart", "delete": "remove"}
_CONTAINER_STATES = {"stopped": "stop", "started": "start", "absent": "remove"}
_STATEFUL = {
    "pacemaker_cluster": ("cluster", _CLUSTER_STATES),
    "pacemaker_resource": ("resource", _RESOURCE_STATES),
    **dict.fromkeys(("docker", "docker_container", "podman_container"), ("container", _CONTAINER_STATES)),
}
_CLUSTER = "Pacemaker"
_NAME = r"(?:\{\{[^{}]*\}\}|\w[\w.-]*)"
_COMMANDS = re.compile(
    rf"""^[ \t]*(?:pcs\ +cluster\ +(?P<cluster>stop|start)\b
    | (?:pcs\ +resource\ +(?P<resource>disable|enable|restart)
        | (?:docker|podman)\ +(?P<container>stop|start|restart))
    \ +["']?(?P<name>{_NAME}))""",
    re.MULTILINE | re.VERBOSE,
)
_CONTAINER_ROLES = {
    "tripleo_container_stop": ("stop", "to_stop"),
    "tripleo_container_rm": ("remove", "to_rm"),
}
"""tripleo-ansible's roles, each with the ending of the variable that lists its containers."""

Effects = dict[tuple[Step, Task], list[EffectEntry]]


def _effect(verb: str, kind: str, target: str) -> EffectEntry:
    return {"verb": verb, "kind": kind, "target": target}


def effects_of(procedure: Procedure) -> Effects:
    found: Effects = {}
    for step, occurrence in procedure.all_occurrences():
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
    if state in verbs and not _only_reads(task):
        target = task.arguments.get("resource") or task.arguments.get("name") or _CLUSTER
        yield _effect(verbs[state], kind, str(target))
    for found in _COMMANDS.finditer(task.script):
        kind = next(kind for kind in ("cluster", "resource", "container") if found[kind])
        yield _effect(_RESOURCE_STATES.get(found[kind], found[kind]), kind, found["name"] or _CLUSTER)
    role, variables = str(task.arguments.get("name")).replace("-", "_"), task.keywords.get("vars")
    if task.action in ROLE_MODULES and role in _CONTAINER_ROLES and isinstance(variables, dict):
        verb, ending = _CONTAINER_ROLES[role]
        lists = [names for key, names in variables.items() if str(key).endswith(f"containers_{ending}")]
        yield from (_effect(verb, "container", str(name)) for name in flattened(lists))


def _only_reads(task: Task) -> bool:
    checking = task.arguments.get("check_and_fail") or task.arguments.get("check_mode")
    return task.action in _READING or is_true(checking)


def kind_of(task: Task, effects: Sequence[EffectEntry]) -> Kind:
    verbs = {effect["verb"] for effect in effects}
    if "stop" in verbs:
        return "stop"
    if verbs & {"start", RESTART}:
        return "start"
    if not verbs and _only_reads(task):
        return "read"
    opaque = task.script or task.action == "script" or task.action.startswith(("include", "import"))
    return "run" if opaque and not verbs else "change"
