"""Hidden values travel as markers, so that only the last step before a file is written sees them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

MASK = "********"
MARKER = re.compile(r"__hidden_(\w{1,128}?)_marker__", re.ASCII)


def map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    """Copy plain data with ``change`` applied to every string, keys included."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {map_strings(key, change): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [map_strings(item, change) for item in value]
    return value


def mask(value: Any) -> Any:
    return map_strings(value, lambda text: MARKER.sub(MASK, text))


def hidden_names(value: Any) -> list[str]:
    """The names of the hidden values in ``value``."""
    return sorted(set(MARKER.findall(json.dumps(value, default=str))))


class Secrets:
    """The values behind the markers of one extraction."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def mark(self, name: str, value: Any) -> str:
        """Return a marker for ``value``. It is a Jinja2 identifier, so it parses wherever it lands."""
        base = unique = re.sub(r"\W", "_", name[:100], flags=re.ASCII)
        count = 1
        while self.values.setdefault(unique, value) != value:
            count += 1
            unique = f"{base}_{count}"
        return f"__hidden_{unique}_marker__"

    def reveal(self, value: Any) -> Any:
        return map_strings(value, self._reveal_text)

    def _reveal_text(self, text: str) -> Any:
        whole = MARKER.fullmatch(text)
        if whole:
            return self.values.get(whole[1], text)
        return MARKER.sub(lambda found: str(self.values.get(found[1], found[0])), text)
