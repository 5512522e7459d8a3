"""The roles file, the networks file and a file of Jinja2 variables."""

from __future__ import annotations

from typing import Any

from ..._base.errors import UpstepError
from ..._hot.loader import parse
from ..._hot.values import Map, Text, kind_of, plain


def named_entries(text: Text, what: str) -> dict[str, Map]:
    """The roles or networks in a file, by name."""
    body = parse(text)
    fix = f'start each {what} with "- name: NAME"'
    if body is not None and not isinstance(body, list):
        raise UpstepError(
            f"not a {what}s file: it holds {kind_of(body)}, not a list", origin=text.origin(), fix=fix
        )
    entries: dict[str, Map] = {}
    for entry in body or []:
        if not isinstance(entry, Map) or not entry.get("name") or not isinstance(entry["name"], str):
            origin = entry.origin if isinstance(entry, Map) else text.origin()
            raise UpstepError(f"a {what} has no name", origin=origin, fix=fix)
        name = entry["name"]
        if name in entries:
            message = f"the {what} {name} is already defined on line {entries[name].line}"
            raise UpstepError(message, origin=entry.origin, fix="remove or rename one of them")
        entries[name] = entry
    return entries


def variables_in(text: Text) -> dict[str, Any]:
    body = parse(text, json_keys=False)
    if body is not None and not isinstance(body, Map):
        raise UpstepError(
            f"not a file of variables: it holds {kind_of(body)}, not a map", origin=text.origin()
        )
    return {str(name): plain(value) for name, value in (body or {}).items()}
