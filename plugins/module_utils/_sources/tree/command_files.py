"""The two files in which a deploy command keeps more of its options: the answers and the plan environment."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.files import read_text
from ..._hot.loader import parse
from ..._hot.template import section
from ..._hot.values import Map, Text, kind_of, suggestion
from ..source import Source
from .trees import Trees

PLAN_ENVIRONMENT = "plan-environment.yaml"
_ANSWERS = ("templates", "environments", "roles", "networks")
_PLAN_PARAMETERS = ("passwords", "derived_parameters", "parameter_defaults")
_PLAN_SECTIONS = ("environments", "resource_registry", *_PLAN_PARAMETERS)
_PLAN_LABELS = ("version", "name", "template", "workflow_parameters", "playbook_parameters")


@dataclass(frozen=True)
class NamedFile:
    name: str
    origin: Origin | None = None
    """The line that names it; None for an option."""


@dataclass(frozen=True)
class Plan:
    """A plan environment. But for the files, each part is the body of an environment."""

    path: str = ""
    files: tuple[NamedFile, ...] = ()
    inline: tuple[Map, ...] = ()
    registry: Map | None = None


def answered(source: Source) -> tuple[Source, list[NamedFile]]:
    """The source with what its answers file says where no option speaks, and that file's environments."""
    if not source.answers_file:
        return source, []
    body = _body(read_text(os.path.expanduser(source.answers_file)), "an answers file", _ANSWERS)  # noqa: PTH111
    tree, roles, networks = (
        None if body.get(key) is None else _path(body[key], body.origin_of(key), key)
        for key in ("templates", "roles", "networks")
    )
    if not (tree or source.templates):
        fix = "add 'templates: DIR', or give --templates"
        raise UpstepError("the answers file names no template tree", origin=body.origin, fix=fix)
    origin = body.origin_of("environments")
    files = [NamedFile(_path(entry, origin, "an environment"), origin) for entry in _environments(body)]
    return replace(
        source,
        templates=source.templates or (str(tree),),
        roles_file=source.roles_file or roles,
        networks_file=source.networks_file or networks,
    ), files


def plan_environment(trees: Trees, given: str | None) -> Plan:
    """The file given takes the place of the tree's own."""
    text = trees.text(trees.find(given, trees_first=False)) if given else trees.stored_text(PLAN_ENVIRONMENT)
    if text is None:
        return Plan()
    body = _body(text, "a plan environment", (*_PLAN_SECTIONS, *_PLAN_LABELS))
    files, inline = [], []
    for entry in _environments(body):
        if isinstance(entry, Map) and entry.get("path"):
            origin = entry.origin_of("path")
            files.append(NamedFile(_path(entry["path"], origin, "path"), origin))
        elif isinstance(entry, Map) and entry.get("data"):
            inline.append(section(entry, "data"))
        else:
            origin = entry.origin if isinstance(entry, Map) else body.origin_of("environments")
            fix = "write each as '- path: environments/NAME.yaml'"
            raise UpstepError("an environment of the plan has no path", origin=origin, fix=fix)
    inline += [body.holding({"parameter_defaults": section(body, key)}) for key in _PLAN_PARAMETERS]
    registry = body.holding({"resource_registry": section(body, "resource_registry")})
    return Plan(text.path, tuple(files), tuple(inline), registry)


def _body(text: Text, what: str, keys: tuple[str, ...]) -> Map:
    """The client passes over keys that it does not know. So do we, unless one would lose environments."""
    body = parse(text)
    if not isinstance(body, Map):
        held = "nothing" if body is None else f"{kind_of(body)}, not a map"
        raise UpstepError(f"not {what}: it holds {held}", origin=text.origin())
    for notice in body.repeated:
        message = f"{notice.subject} is written twice: {notice.detail}"
        raise UpstepError(message, origin=notice.origin, fix="join the two")
    for key in body:
        if key not in keys and (fix := suggestion(key.strip().lower(), keys)):
            raise UpstepError(f"{key!r} is not a key of {what}", origin=body.origin_of(key), fix=fix)
    if not body.keys() & keys:
        raise UpstepError(f"not {what}: it has none of {', '.join(keys)}", origin=body.origin)
    return body


def _environments(body: Map) -> list[Any]:
    entries = body.get("environments") or []
    if not isinstance(entries, list):
        message = f"environments must be a list, not {kind_of(entries)}"
        raise UpstepError(message, origin=body.origin_of("environments"), fix="start each entry with '- '")
    return [entry for entry in entries if entry is not None]


def _path(value: Any, origin: Origin, what: str) -> str:
    if not isinstance(value, str):
        raise UpstepError(f"{what} must be a path, not {kind_of(value)}", origin=origin)
    return value
