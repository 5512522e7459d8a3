"""Maps that were meant as a function, and that Heat leaves as they are without a word."""

from __future__ import annotations

import difflib
from functools import lru_cache

from .._model.extraction import Notice
from .values import Map
from .versions import INTRODUCED

_UNMISTAKABLE = frozenset(name for name in INTRODUCED if "_" in name)
"""Words such as filter and repeat are also ordinary keys."""


def lookalike(node: Map) -> Notice | None:
    """``node`` is a map that is no function in its template's version."""
    if len(node) != 1:
        if _UNMISTAKABLE.isdisjoint(node):
            return None
        name = min(_UNMISTAKABLE.intersection(node))
        return Notice(
            "unknown-function", node.origin_of(name), name, "a function must be the only key of its map"
        )
    ((name, args),) = node.items()
    if name in INTRODUCED and (name in _UNMISTAKABLE or isinstance(args, (list, dict))):
        detail = f"it needs heat_template_version {INTRODUCED[name]} or later"
    elif meant := _misspelt(name):
        detail = f"did you mean {meant}?"
    else:
        return None
    return Notice("unknown-function", node.origin, name, detail)


@lru_cache(maxsize=4096)
def _misspelt(name: str) -> str | None:
    if not name.startswith(("get", "str", "list", "map", "make")) or len(name) > 24:
        return None
    return next(iter(difflib.get_close_matches(name, _UNMISTAKABLE, n=1, cutoff=0.87)), None)
