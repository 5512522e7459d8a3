"""The one analysis of what a task does, by its text, to units, packages, containers and clusters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from ..._base.yaml_text import has_jinja
from ..model import Occurrence, Step, Task, UnitAction
from ..syntax.arguments import is_false, is_true
from ..syntax.catalogue import PACKAGE_MODULES, ROLE_MODULES, SERVICE_MODULES
from ..syntax.reading import flattened

Verb = Literal["stop", "start", "disable", "remove", "mask", "unmask"]
_STATES: dict[str, Verb] = {"stopped": "stop", "started": "start", "restarted": "start", "reloaded": "start"}
_VERBS: dict[str, Verb] = {
    "stop": "stop",
    "start": "start",
    "restart": "start",
    "disable": "disable",
    "mask": "mask",
    "unmask": "unmask",
}
WORD = r"(?:\{\{[^{}]*\}\}|[^\s;&|<>()`#])+"
_SYSTEMCTL = re.compile(rf"(?<![\w-])systemctl((?:[ \t]+{WORD})+)")
_SERVICE = re.compile(rf"(?<![\w.-])service[ \t]+({WORD})[ \t]+(stop|start|restart)\b")
_UNIT = re.compile(r"(?:\{\{[^{}]*\}\}|[\w@:.*-])+")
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
_REBOOT = re.compile(
    r"(?:^|[;&|])\s*(?:sudo\s+)?(?:\S*/)?(?:reboot|shutdown\s+-r|systemctl\s+reboot)(?![\w.-])", re.MULTILINE
)
_CONTAINER_ROLES = {
    "tripleo_container_stop": ("stop", "to_stop"),
    "tripleo_container_rm": ("remove", "to_rm"),
}
"""tripleo-ansible's roles, each with the ending of the variable that lists its containers."""


class Effect(NamedTuple):
    verb: str
    kind: str
    target: str
    """May hold Jinja2 that only the run can resolve."""


def package_names(task: Task) -> list[str]:
    names = flattened(task.arguments.get("name", task.arguments.get("pkg")))
    return [
        part.strip() for name in map(str, names) for part in ([name] if has_jinja(name) else name.split(","))
    ]


def _module_actions(task: Task) -> Iterator[tuple[Verb, str]]:
    arguments = task.arguments
    state = str(arguments.get("state"))
    if task.action in PACKAGE_MODULES and state in ("absent", "removed"):
        yield from (("remove", name) for name in package_names(task))
    name = arguments.get("name") or arguments.get("unit") or arguments.get("service")
    if task.action in SERVICE_MODULES and name:
        if "masked" in arguments and not is_true(arguments["masked"]):
            yield "unmask", str(name)
        if state in _STATES or has_jinja(state):
            # A state that only the run knows may be a stop.
            yield _STATES.get(state, "stop"), str(name)
        if is_true(arguments.get("masked")):
            yield "mask", str(name)
        elif is_false(arguments.get("enabled")):
            yield "disable", str(name)
    variables = task.keywords.get("vars")
    if task.action in ROLE_MODULES and name == "upstep.openstack.services" and isinstance(variables, dict):
        verb = _STATES.get(str(variables.get("services_state")), "stop")
        yield from ((verb, str(unit)) for unit in flattened(variables.get("services_names")))


def _command_actions(command: str) -> Iterator[tuple[Verb, str]]:
    for call in _SYSTEMCTL.finditer(command):
        words = [word.strip("\"'") for word in re.findall(WORD, call[1])]
        word, *units = [word for word in words if not word.startswith("-")] or [""]
        verbs = [_VERBS[word]] if word in _VERBS else []
        if "--now" in words and word in ("enable", "disable", "mask"):
            verbs.insert(0, "start" if word == "enable" else "stop")
        # A lone digit is the start of a redirection.
        yield from (
            (verb, unit) for verb in verbs for unit in units if _UNIT.fullmatch(unit) and not unit.isdigit()
        )
    for call in _SERVICE.finditer(command):
        if _UNIT.fullmatch(unit := call[1].strip("\"'")):
            yield _VERBS[call[2]], unit


def loop_of(task: Task) -> tuple[str, Any]:
    """The name of the loop's variable and its items; the items are None without a plain loop."""
    control = task.keywords.get("loop_control")
    variable = str(control.get("loop_var", "item")) if isinstance(control, dict) else "item"
    keys = [key for key in ("loop", "with_items", "with_list") if key in task.keywords]
    return variable, task.keywords[keys[0]] if keys else None


def unrolled(task: Task, unit: str) -> list[str]:
    variable, items = loop_of(task)
    placeholder = re.compile(r"\{\{\s*" + re.escape(variable) + r"\s*\}\}")
    names = flattened(items) if isinstance(items, list) else None
    if (
        names is None
        or not placeholder.search(unit)
        or any(not isinstance(n, str) or has_jinja(n) for n in names)
    ):
        return [unit]
    return [name.join(placeholder.split(unit)) for name in names]


def _other_effects(task: Task) -> Iterator[Effect]:
    state = str(task.arguments.get("state"))
    if task.action in PACKAGE_MODULES:
        verb = {"absent": "remove", "removed": "remove", "latest": "update"}.get(state, "install")
        yield from (Effect(verb, "package", name) for name in package_names(task))
    kind, verbs = _STATEFUL.get(task.action, ("", {}))
    if state in verbs and not only_reads(task):
        target = task.arguments.get("resource") or task.arguments.get("name") or _CLUSTER
        yield from (Effect(verbs[state], kind, name) for name in unrolled(task, str(target)))
    for found in _COMMANDS.finditer(task.script):
        kind = next(kind for kind in ("cluster", "resource", "container") if found[kind])
        verb = _RESOURCE_STATES.get(found[kind], found[kind])
        yield from (Effect(verb, kind, name) for name in unrolled(task, found["name"] or _CLUSTER))
    role, variables = str(task.arguments.get("name")).replace("-", "_"), task.keywords.get("vars")
    if task.action in ROLE_MODULES and role in _CONTAINER_ROLES and isinstance(variables, dict):
        verb, ending = _CONTAINER_ROLES[role]
        lists = [names for key, names in variables.items() if str(key).endswith(f"containers_{ending}")]
        yield from (Effect(verb, "container", str(name)) for name in flattened(lists))


def reboots(task: Task) -> bool:
    return task.action == "reboot" or bool(_REBOOT.search(task.script))


def only_reads(task: Task) -> bool:
    checking = task.arguments.get("check_and_fail") or task.arguments.get("check_mode")
    return task.action in _READING or is_true(checking)


def effects(occurrence: Occurrence) -> Iterator[Effect]:
    if False in occurrence.remaining_when:
        return
    yield from _other_effects(occurrence.task)
    for verb, unit in unit_orders(occurrence):
        if verb != "unmask":
            yield Effect("disable" if verb == "mask" else verb, "unit", unit)


def unit_orders(occurrence: Occurrence) -> Iterator[tuple[Verb, str]]:
    """What the task tells this host's systemd, in order."""
    task = occurrence.task
    for verb, written in (
        () if is_delegated(occurrence) else (*_module_actions(task), *_command_actions(task.script))
    ):
        yield from ((verb, unit.removesuffix(".service")) for unit in unrolled(task, written))


def is_delegated(occurrence: Occurrence) -> bool:
    return any("delegate_to" in owner.keywords for owner in occurrence.chain)


def unit_actions(steps: Sequence[Step]) -> Iterator[UnitAction]:
    for step in steps:
        for found in step.occurrences():
            yield from (
                UnitAction(verb, target, found, step)
                for verb, kind, target in effects(found)
                if kind == "unit"
            )
