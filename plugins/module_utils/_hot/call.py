"""What a function that only transforms its arguments gets to see, and how it checks them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from .limits import Budget, Misuse
from .values import Fact, Map, kind_of

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    node: Map
    budget: Budget
    facts: list[Fact]


def expect(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise Misuse(f"{what} must be {kind_of(kind())}, not {kind_of(value)}")
    return value


def positional(args: Any, least: int, most: int | None = None) -> list[Any]:
    items = expect(args, list, "the argument")
    if not least <= len(items) <= (most or least):
        raise Misuse(f"wrong number of arguments ({len(items)})")
    return items


def named(args: Any, *required: str, only: tuple[str, ...] = ()) -> dict[str, Any]:
    items = expect(args, dict, "the argument")
    for key in required:
        if key not in items:
            raise Misuse(f"{key} is missing")
    for key in items if only else ():
        if key not in only:
            raise Misuse(f"{key} is not one of its arguments")
    return items
