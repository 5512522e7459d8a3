"""A HOT file whose outline has been checked. Its entries are checked when they are read."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .._base.errors import Origin, UpstepError
from . import versions
from .files import Files
from .loader import parse
from .values import Map, Text, kind_of, suggestion

_SECTIONS = ("heat_template_version", "description", "parameter_groups", "parameters", "resources", "outputs")


def section(owner: Map, key: str) -> Map:
    """The map under ``key``; an empty one if there is none."""
    value: Any = owner.get(key)
    if not value:
        return Map(owner.text, owner.key_lines.get(key, owner.line))
    if not isinstance(value, Map):
        raise UpstepError(f"{key} must be a map, not {kind_of(value)}", origin=owner.origin_of(key))
    return value


def check_keys(owner: Map, allowed: tuple[str, ...], what: str) -> None:
    for key in owner:
        if key not in allowed:
            fix = suggestion(
                key, allowed, f"indent it, remove it or make it a comment; allowed are {', '.join(allowed)}"
            )
            raise UpstepError(f"{key!r} is not {what}", origin=owner.origin_of(key), fix=fix)


class Template:
    def __init__(self, files: Files, path: str, at: Origin | None = None) -> None:
        text = _stripped(files.text(path, at))
        body = parse(text)
        if not isinstance(body, Map) or "heat_template_version" not in body:
            raise UpstepError(
                f"not a Heat template: {_what_else(body)}", origin=text.origin(), fix=_advice(body)
            )
        written = str(body["heat_template_version"])
        if written not in versions.DATES:
            raise UpstepError(
                f"heat_template_version {written[:40]} does not exist",
                origin=body.origin_of("heat_template_version"),
                fix=f"use one of {', '.join(versions.DATES)}",
            )
        self.path = text.path
        self.body = body
        self.version = versions.DATES[written]
        conditions = ("conditions",) if self.version >= versions.CONDITIONS_SINCE else ()
        check_keys(body, (*_SECTIONS, *conditions), f"a section of a {written} template")
        self.parameters = section(body, "parameters")
        self.resources = section(body, "resources")
        self.outputs = section(body, "outputs")
        self.conditions = section(body, "conditions")


def _stripped(text: Text) -> Text:
    """Heat's client strips a template, so a block of text at its very end loses its last newline."""
    content = text.content.lstrip()
    blank_lines = text.content.count("\n", 0, len(text.content) - len(content))
    return replace(text, content="\n" * blank_lines + content.rstrip())


def _what_else(body: Any) -> str:
    if body is None:
        return "the file is empty"
    return (
        "it has no heat_template_version" if isinstance(body, Map) else f"it holds {kind_of(body)}, not a map"
    )


def _advice(body: Any) -> str:
    if isinstance(body, Map) and ("resource_registry" in body or "parameter_defaults" in body):
        return "this is an environment file: give it with -e"
    return "name a file that has a heat_template_version at its top level"
