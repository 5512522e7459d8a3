"""The functions that build or search lists and maps."""

from __future__ import annotations

import itertools
import math
from functools import partial
from typing import Any

from .call import Call, expect, named, positional
from .limits import CHARACTERS_PER_VALUE, Misuse, check_count, check_length
from .values import Map, Placeholder, frozen, rewrite


def _map(value: Any, what: str) -> dict[Any, Any]:
    if isinstance(value, Placeholder):
        return {value: value}
    return {} if value is None else expect(value, dict, what)


def _placed_like(models: list[Any], items: dict[Any, Any]) -> dict[Any, Any]:
    """A task put together from maps is where its name is written, or else where it starts."""
    written = [model for model in models if isinstance(model, Map) and model]
    titled = [model for model in written if "name" in model]
    return (titled[-1:] or written)[0].holding(items) if written else items


def map_merge(args: Any, call: Call) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for item in () if args == "" else expect(args, list, "the argument"):
        merged.update(_map(item, "each item to merge"))
    return _placed_like(args or [], merged)


def map_replace(args: Any, call: Call) -> dict[Any, Any]:
    source, changes = (_map(item, "each argument") for item in positional(args, 2))
    named(changes, only=("keys", "values"))
    keys, values = _map(changes.get("keys"), "keys"), _map(changes.get("values"), "values")
    result: dict[Any, Any] = {}
    for old, value in source.items():
        new = keys.get(old)
        if new is None:
            new = old
        elif isinstance(new, (dict, list)):
            raise Misuse(f"the new key for {old} is not a string")
        elif new in result or (new != old and new in source):
            raise Misuse(f"the new key for {old} collides with another key")
        result[new] = value if isinstance(value, (dict, list)) else values.get(value, value)
    return _placed_like([source], result)


def list_concat(args: Any, call: Call) -> list[Any]:
    result: list[Any] = []
    for items in expect(args, list, "the argument"):
        if items is not None:
            result += [items] if isinstance(items, Placeholder) else expect(items, list, "each item to join")
    return result


def list_concat_unique(args: Any, call: Call) -> list[Any]:
    first: dict[Any, Any] = {}
    for item in list_concat(args, call):
        first.setdefault(frozen(item), item)
    return list(first.values())


def filter_list(args: Any, call: Call) -> Any:
    unwanted, items = positional(args, 2)
    if not items:
        return items
    dropped = {frozen(item) for item in expect(unwanted or [], list, "the values to remove")}
    return [item for item in expect(items, list, "what is filtered") if frozen(item) not in dropped]


def contains(args: Any, call: Call) -> bool:
    wanted, items = positional(args, 2)
    if isinstance(items, str):
        return expect(wanted, str, "what is sought in a string") in items
    return wanted in expect(items, list, "the second argument")


def equals(args: Any, call: Call) -> bool:
    left, right = positional(args, 2)
    return bool(left == right)


def repeat(args: Any, call: Call, *, maps: bool = True, permutations: bool = True) -> list[Any]:
    """``maps`` and ``permutations`` say whether the template's version has those features."""
    named(args, "for_each", "template")
    loops = expect(args["for_each"], dict, "for_each")
    if not loops:
        raise Misuse("for_each is empty")
    nested = expect(args.get("permutations", True), bool, "permutations") if permutations else True
    given = [
        items
        if maps and nested and isinstance(items, dict)
        else expect(items, list, "each value of for_each")
        for items in loops.values()
        if items is not None
    ]
    if not nested and len({len(items) for items in given}) > 1:
        raise Misuse("without permutations, the lists of for_each must be equally long")
    if len(given) < len(loops):
        return []
    rounds = math.prod(map(len, given)) if nested else len(given[0])
    size = rounds * call.budget.weigh(args["template"])
    check_count(size)
    call.budget.spend(size * (4 + len(loops)))

    def fill(row: tuple[Any, ...], item: Any) -> Any:
        if isinstance(item, str):
            for key, text in zip(loops, row, strict=True):
                growth = item.count(expect(key, str, "a key of for_each")) * len(
                    expect(text, str, "each item of for_each")
                )
                check_length(len(item) + growth)
                call.budget.spend(growth // CHARACTERS_PER_VALUE)
                item = item.replace(key, text)
        return item

    rows = itertools.product(*given) if nested else zip(*given, strict=True)
    return [rewrite(args["template"], partial(fill, row)) for row in rows]
