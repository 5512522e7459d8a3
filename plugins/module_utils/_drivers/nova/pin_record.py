"""The record of what [upgrade_levels] held before Upstep first changed it."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..._base.errors import UpstepError

VERSION = 1
SECTION = "upgrade_levels"


def updated(stored: str, files: Iterable[Mapping[str, str]], options: list[str]) -> dict[str, Any]:
    """``files`` are results of slurp. An option that the record has already keeps its first value."""
    before = _recorded(stored) if stored else {}
    for file in files:
        path = file["source"]
        text = base64.b64decode(file["content"]).decode("utf-8-sig", "replace")
        before[path] = {**_levels(path, text, options), **before.get(path, {})}
    return {"version": VERSION, "before": before}


def _recorded(stored: str) -> dict[str, dict[str, str | None]]:
    try:
        record = json.loads(stored)
        if record["version"] > VERSION:
            raise UpstepError(
                f"The pin record has version {record['version']}; this Upstep reads {VERSION}. "
                "Upgrade Upstep."
            )
        return {path: dict(levels) for path, levels in record["before"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UpstepError(
            "The pin record, nova-pins.json in the state folder, is damaged. Restore or remove it."
        ) from None


def _levels(path: str, text: str, options: list[str]) -> dict[str, str | None]:
    """The options as oslo.config reads them. configparser could not say on which line one stands."""
    levels: dict[str, str | None] = dict.fromkeys(options)
    section, sections = "", []
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(r"\[(.*)\]", line):
            section = header[1]
            sections.append(section)
        setting = re.match(r"(\w+)\s*([=:])(.*)", line)
        if section.lower() != SECTION or not setting or setting[1] not in levels:
            continue
        # nova merges repeated sections, in any case; ini_file edits the first one and knows only "=".
        if section != SECTION or sections.count(SECTION) > 1 or setting[2] != "=":
            raise UpstepError(
                f"{path}:{number}: nova reads this line, but it cannot be edited safely. "
                f"Write it as '{setting[1]} = VALUE' under the file's first [{SECTION}]."
            )
        levels[setting[1]] = setting[3].strip()
    return levels
