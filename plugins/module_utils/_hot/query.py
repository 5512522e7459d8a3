"""The yaql function. The library is slow to set up, so that waits until an expression is reached."""

from __future__ import annotations

import collections.abc  # noqa: F401  On some Pythons yaql imports only after this.
import json
from functools import cache, lru_cache
from typing import Any

from .call import Call, expect, named
from .hiding import Revealing
from .limits import Misuse, TooLarge
from .values import Map, frozen, walk

MAX_ITEMS = 10_000
MAX_BYTES = 10_000_000


@cache
def _library() -> tuple[Any, Any]:
    try:
        import yaql
    except ImportError:
        raise Misuse("the Python package yaql is not installed; run: pip install yaql") from None
    options = {
        "yaql.limitIterators": MAX_ITEMS,
        "yaql.memoryQuota": MAX_BYTES,
        "yaql.convertSetsToLists": True,
    }
    return yaql.YaqlFactory().create(options), yaql.create_context()


@lru_cache(maxsize=1024)
def _statement(expression: str) -> Any:
    return _library()[0](expression)


def yaql_query(args: Any, call: Call) -> Any:
    named(args, "expression", only=("expression", "data"))
    expression, data = expect(args["expression"], str, "expression"), args.get("data", {})
    context = _library()[1].create_child_context()
    with call.budget.timed():
        try:
            result = _statement(expression).evaluate({"data": data}, context)
            call.budget.weigh(result)
            result = json.loads(json.dumps(result, default=_as_heat_sends))
        except (TooLarge, MemoryError):
            raise
        except Exception as error:  # An expression can raise whatever Python can.
            raise Revealing(f"the expression fails: {_describe(error)}") from None
    written = {frozen(item): item for item in walk(data) if isinstance(item, Map) and item}
    return _restore(result, written) if written else result


def _as_heat_sends(value: Any) -> str:
    return value.strftime("%Y-%m-%dT%H:%M:%S.%f") if hasattr(value, "strftime") else str(value)


def _describe(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"the data has no key {error}"[:300]
    return (str(error) or type(error).__name__)[:300]


def _restore(value: Any, written: dict[Any, Map]) -> Any:
    """yaql copies its data. Give the maps that came through unchanged their places back."""
    if isinstance(value, list):
        return [_restore(item, written) for item in value]
    if not isinstance(value, dict):
        return value
    items = {key: _restore(item, written) for key, item in value.items()}
    original = written.get(frozen(value))
    return original.holding(items) if original else items
