"""The file in which a template's author says what the stand-ins are to answer."""

from __future__ import annotations

import json
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._hot.files import read_text
from ...module_utils._hot.loader import parse
from ...module_utils._hot.values import Map

_SECTIONS = {"commands": list, "files": dict, "variables": dict}
_OF_A_COMMAND = {"match": str, "stdout": str, "stderr": str, "status": int}
_WORDS = {list: "a list", dict: "a map", str: "text, in quotes", int: "a number"}


def read_answers(path: str) -> dict[str, Any]:
    text = read_text(path)
    if (data := parse(text)) is None:
        return {}
    if not isinstance(data, Map):
        raise UpstepError("It is no map.", origin=text.origin(), fix="Begin it with `commands:`.")
    _check(data, _SECTIONS)
    for answer in data.get("commands") or ():
        if not (isinstance(answer, Map) and str(answer.get("match") or "").strip()):
            fix = "Begin each with `- match: COMMAND LINE`."
            raise UpstepError("An answer has no match.", origin=data.origin_of("commands"), fix=fix)
        _check(answer, _OF_A_COMMAND)
    if files := data.get("files"):
        _check(files, {name: str for name in files if str(name).startswith("/")}, "Give a full path.")
    plain: dict[str, Any] = json.loads(json.dumps(data, default=str))
    return {name: value for name, value in plain.items() if value}


def _check(data: Map, kinds: dict[str, Any], fix: str = "") -> None:
    for notice in data.repeated:
        raise UpstepError(f"{notice.subject} is set twice.", origin=notice.origin, fix="Keep one.")
    for key, value in data.items():
        if key not in kinds:
            fix = fix or f"Choose among {', '.join(kinds)}."
            raise UpstepError(f"'{key}' means nothing here.", origin=data.origin_of(key), fix=fix)
        if value is not None and (isinstance(value, bool) or not isinstance(value, kinds[key])):
            raise UpstepError(
                f"{key} does not fit.", origin=data.origin_of(key), fix=f"Give {_WORDS[kinds[key]]}."
            )
