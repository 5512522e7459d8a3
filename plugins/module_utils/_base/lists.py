"""Read a list that may have been typed as text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable


def listed(value: Iterable[object] | int | None, commas: bool = True) -> list[str]:
    if isinstance(value, (str, int)):
        value = _split(str(value), commas)
    items = (str(item).strip() for item in value or () if item is not None)
    return [item for item in items if item]


def _split(text: str, commas: bool) -> Iterable[object]:
    try:
        items = json.loads(text)
    except ValueError:
        # A shell test and an IPv6 address begin with a bracket too.
        items = None
    return items if isinstance(items, list) else re.split("[\n,]" if commas else "\n", text)
