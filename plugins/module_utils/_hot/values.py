"""The data that evaluation passes around: JSON, in which maps know their place and their history."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from .._base.errors import Origin
from .._model.extraction import Input, Notice

Fact = Input | Notice
"""Something read or noticed on the way to a value."""

OMITTED: Final = object()
"""What a false two-argument ``if`` gives: the enclosing item or key goes away."""
ABSENT: Final = object()
"""What a path that leads nowhere gives. Null is a value."""


@dataclass(frozen=True)
class Text:
    """A file's content, as read or as rendered."""

    content: str
    path: str
    short: str = ""
    sources: Sequence[Origin] = ()
    """For rendered text, where each line was written."""

    def origin(self, line: int = 1) -> Origin:
        if self.sources:
            return self.sources[min(line, len(self.sources)) - 1]
        return Origin(self.path, line, self.short)


class Map(dict[Any, Any]):
    __slots__ = ("facts", "key_lines", "line", "repeated", "text")

    def __init__(self, text: Text, line: int) -> None:
        self.text = text
        self.line = line
        self.key_lines: dict[Any, int] = {}
        self.repeated: list[Notice] = []
        self.facts: tuple[Fact, ...] = ()

    @property
    def origin(self) -> Origin:
        return self.text.origin(self.line)

    def origin_of(self, key: Any) -> Origin:
        return self.text.origin(self.key_lines.get(key, self.line))

    def holding(self, items: Mapping[Any, Any], facts: Iterable[Fact] = ()) -> Map:
        """A map written in the same place, with other content and more history."""
        result = Map(self.text, self.line)
        result.update(items)
        result.key_lines = self.key_lines
        result.facts = unique((*self.facts, *facts))
        return result


class Placeholder(str):
    """Stands for a value that nobody supplied."""

    resource: Any = None
    """The resource, if this stands for its ID."""


def unique(facts: Sequence[Fact]) -> tuple[Fact, ...]:
    return tuple({id(fact): fact for fact in facts}.values()) if facts else ()


def has_placeholder(facts: Iterable[Fact]) -> bool:
    return any(isinstance(fact, Notice) and fact.kind == "placeholder" for fact in facts)


def plain(value: Any) -> Any:
    """Copy ``value`` into the built-in types."""
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def rewrite(value: Any, change: Callable[[Any], Any], change_key: Callable[[Any], Any] | None = None) -> Any:
    """Copy ``value`` with ``change`` applied to each scalar and key. Maps keep their place."""
    if isinstance(value, dict):
        items = {
            (change_key or change)(key): rewrite(item, change, change_key) for key, item in value.items()
        }
        return value.holding(items) if isinstance(value, Map) else items
    if isinstance(value, list):
        return [rewrite(item, change, change_key) for item in value]
    return change(value)


def walk(value: Any) -> Iterator[Any]:
    """``value`` and everything in it, keys included."""
    pending = [value]
    while pending:
        item = pending.pop()
        yield item
        if isinstance(item, (list, dict)):
            pending += item
        if isinstance(item, dict):
            pending += item.values()


def frozen(value: Any) -> Hashable:
    """A key that is equal where the values are: key order is ignored and true equals 1, as in yaql."""
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def index(collection: Any, key: Any) -> Any:
    if not isinstance(collection, (dict, list, str)) or not isinstance(key, (str, int)):
        return ABSENT
    try:
        return collection[key]  # type: ignore[index]
    except (LookupError, TypeError):
        return ABSENT


def kind_of(value: Any) -> str:
    """What a message may say of a value that could be secret."""
    kinds = ((bool, "a boolean"), (str, "a string"), (dict, "a map"), (list, "a list"), (type(None), "null"))
    return next((name for kind, name in kinds if isinstance(value, kind)), "a number")


def suggestion(name: Any, known: Iterable[Any], otherwise: str = "") -> str:
    close = difflib.get_close_matches(str(name)[:200], [str(item) for item in known], n=1, cutoff=0.8)
    return f"did you mean {close[0]}?" if close else otherwise
