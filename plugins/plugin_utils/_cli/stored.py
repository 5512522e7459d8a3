"""Read a JSON file that Upstep wrote earlier, and refuse any other."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

from ...module_utils._base.errors import Origin, UpstepError

MAX_BYTES = 128 << 20
MAX_DEPTH = 200
_fields = cache(get_type_hints)


class _Misshapen(Exception):
    """Its arguments are what is wrong, and the path to it."""


def read_stored(path: str, *, what: str, mark: str, version: int, shape: Any, fix: str) -> Any:
    """``mark`` is a key that only such a file has; ``shape`` is its TypedDict."""

    def refusal(cause: str, line: int = 1, fix: str = fix) -> UpstepError:
        return UpstepError(cause, origin=Origin(path, line), fix=fix)

    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise refusal(f"the file is larger than the limit of {MAX_BYTES >> 20} MiB")
        data = json.loads(content)
    except OSError as error:
        raise UpstepError(f"cannot read {path}: {error.strerror}", fix="check the path") from None
    except json.JSONDecodeError as error:
        raise refusal(f"the file is not JSON: {error.msg}", error.lineno) from None
    except UnicodeDecodeError:
        raise refusal("the file is not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise refusal("the file holds a number too long or nesting too deep to read") from None
    if not isinstance(data, dict) or mark not in data or type(data.get("version")) is not int:
        raise refusal(f"this is not a {what}")
    if data["version"] != version:
        cause = f"the {what} has version {data['version']}, and this Upstep reads version {version}"
        raise refusal(cause, fix=f"use the Upstep that wrote it, or {fix}")
    try:
        _check(data, shape, ())
    except _Misshapen as error:
        problem, where = error.args
        raise refusal(f"the {what} is damaged: {'.'.join(map(str, where[:12]))} {problem}") from None
    return data


def _check(value: Any, shape: Any, path: tuple[str | int, ...]) -> None:
    if len(path) > MAX_DEPTH:
        raise _Misshapen(f"is nested deeper than the limit of {MAX_DEPTH}", path)
    if shape is Any:
        containers: dict[type, Any] = {dict: dict[str, Any], list: list[Any]}
        shape = containers.get(type(value), type(value))
    shape = next((option for option in _options(shape) if _fits(value, option)), None)
    if shape is None:
        raise _Misshapen("has a value of the wrong kind", path)
    if is_typeddict(shape):
        for name, inner in _fields(shape).items():
            if name in value:
                _check(value[name], inner, (*path, name))
            elif name in shape.__required_keys__:
                raise _Misshapen("is missing", (*path, name))
    elif isinstance(value, (list, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check(item, get_args(shape)[-1], (*path, key))


def _options(shape: Any) -> tuple[Any, ...]:
    return get_args(shape) if isinstance(shape, UnionType) else (shape,)


def _fits(value: Any, shape: Any) -> bool:
    if get_origin(shape) is Literal:
        return value in get_args(shape)
    kind = dict if is_typeddict(shape) else get_origin(shape) or shape
    return type(value) is kind or (kind is float and type(value) is int)
