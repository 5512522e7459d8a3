"""What tasks do to systemd units, packages and nova's pins, as far as their text tells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from .arguments import is_false, is_true
from .catalogue import PACKAGE_MODULES, ROLE_MODULES, SERVICE_MODULES
from .jinja import has_jinja
from .model import Pin, Step, Task, UnitAction
from .reading import flattened

Verb = Literal["stop", "start", "disable", "remove"]
_STATES: dict[str, Verb] = {"stopped": "stop", "started": "start", "restarted": "start", "reloaded": "start"}
_VERBS: dict[str, Verb] = {
    "stop": "stop",
    "start": "start",
    "restart": "start",
    "disable": "disable",
    "mask": "disable",
}
_WORD = r"(?:\{\{[^{}]*\}\}|[^\s;&|<>()`#])+"
_SYSTEMCTL = re.compile(rf"(?<![\w-])systemctl((?:[ \t]+{_WORD})+)")
_SERVICE = re.compile(rf"(?<![\w.-])service[ \t]+({_WORD})[ \t]+(stop|start|restart)\b")
_UNIT = re.compile(r"(?:\{\{[^{}]*\}\}|[\w@:.*-])+")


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
        if state in _STATES or has_jinja(state):
            # A state that only the run knows may be a stop.
            yield _STATES.get(state, "stop"), str(name)
        if is_false(arguments.get("enabled")) or is_true(arguments.get("masked")):
            yield "disable", str(name)
    variables = task.keywords.get("vars")
    if task.action in ROLE_MODULES and name == "upstep.openstack.services" and isinstance(variables, dict):
        verb = _STATES.get(str(variables.get("services_state")), "stop")
        yield from ((verb, str(unit)) for unit in flattened(variables.get("services_names")))


def _command_actions(command: str) -> Iterator[tuple[Verb, str]]:
    for call in _SYSTEMCTL.finditer(command):
        words = [word.strip("\"'") for word in re.findall(_WORD, call[1])]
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


def _unrolled(task: Task, unit: str) -> list[str]:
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


def unit_actions(steps: Sequence[Step]) -> Iterator[UnitAction]:
    for step in steps:
        for occurrence in step.occurrences():
            task = occurrence.task
            if False in occurrence.residue or any(
                "delegate_to" in owner.keywords for owner in occurrence.chain
            ):
                continue
            for verb, written in (*_module_actions(task), *_command_actions(task.script)):
                for unit in _unrolled(task, written):
                    yield UnitAction(verb, unit.removesuffix(".service"), occurrence, step)


_CRUDINI = re.compile(
    rf"(?:crudini|openstack-config)\s+--(set|del)\s+({_WORD})\s+upgrade_levels\s+(\w+)(?:[ \t]+({_WORD}))?"
)


def pins(steps: Sequence[Step]) -> Iterator[Pin]:
    for step in steps:
        for occurrence in step.occurrences():
            if False not in occurrence.residue:
                yield from (Pin(*found, occurrence, step) for found in _pins_of(occurrence.task))


def _pins_of(task: Task) -> Iterator[tuple[str, str | None, str]]:
    arguments = task.arguments
    if task.action == "ini_file" and arguments.get("section") == "upgrade_levels":
        value = "" if arguments.get("value") is None else str(arguments["value"])
        path = str(arguments.get("path") or arguments.get("dest") or "")
        yield str(arguments.get("option", "")), None if arguments.get("state") == "absent" else value, path
    for verb, path, option, value in _CRUDINI.findall(task.script):
        yield option, value.strip("\"'") if verb == "set" else None, path
