"""What a setting is, and how each type of value is read. Any value may come as text, as from a survey."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import yaml

from .._base.errors import UpstepError
from .._base.lists import listed

T = TypeVar("T")
PREFIX, OTHER_ROLES = "upstep_", "default"
Scope = Literal["run", "role", "host"]
"""The hosts that must agree on a setting: all of a run, those of a role, or none."""
KEYED = re.compile(r"\s*([A-Za-z_][\w-]*)(?:\s*=|:\s)")
"""The start of a map that is written without braces."""

_AMOUNT = re.compile(r"([0-9]{1,9})\s*(%?)")
_FLAGS = {
    **dict.fromkeys(("y", "yes", "on", "1", "1.0", "true", "t"), True),
    **dict.fromkeys(("n", "no", "off", "0", "0.0", "false", "f"), False),
}
_QUOTE = "Put it in quotes, as it was written: YAML reads 16.10 as 16.1, and no as false."


class UnfitError(ValueError):
    """Its text is the fix."""


@dataclass(frozen=True)
class Type(Generic[T]):
    parse: Callable[[Any], T]
    """Takes a value that is not blank. Raises an UnfitError."""
    option: str = "str"
    """Its type as a module's option."""
    elements: str = ""
    choices: tuple[str, ...] = ()
    free: bool = False
    """A value may itself look like NAME=VALUE, so only braces make text a map by role."""


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    name: str
    """The module's option. The variable has the prefix too."""
    type: Type[T]
    default: T
    scope: Scope
    _: KW_ONLY
    help: str
    by_role: bool = False
    """It may be a map by role."""
    flags: tuple[str, ...] = ()
    metavar: str = ""
    private: bool = False
    """Its value may hold a password, and is never shown."""
    once: bool = False
    """It is meant for one run, and is left out of the command that resumes."""

    @property
    def variable(self) -> str:
        return PREFIX + self.name

    @property
    def spec(self) -> dict[str, Any]:
        """As a module's option."""
        kind = self.type
        more = {"elements": kind.elements, "choices": list(kind.choices)}
        default = {} if is_blank(self.default) else {"default": copy(self.default)}
        return {"type": kind.option, **{key: value for key, value in more.items() if value}, **default}

    def read(self, value: Any, *, called: str) -> T:
        """A flag's or an option's value, or else the default."""
        given = self.of_roles(value, called=called).get(OTHER_ROLES)
        return copy(self.default) if given is None else given

    def parse(self, value: Any, role: str | None = None) -> T | None:
        """None if it is not given. A blank answer counts as none."""
        values = self.of_roles(value)
        return values.get(role or OTHER_ROLES, values.get(OTHER_ROLES))

    def of_roles(self, value: Any, *, called: str = "") -> dict[str, T | None]:
        """Every role's value, so that a wrong one is found whichever role is asked for."""
        try:
            by_role = _by_key(value, free=self.type.free) if self.by_role else {OTHER_ROLES: value}
            return {role: None if is_blank(own) else self.type.parse(own) for role, own in by_role.items()}
        except UnfitError as fix:
            what = "cannot be read" if self.private else f"is {shown(value)}"
            raise UpstepError(f"{called or self.variable} {what}.", fix=str(fix)) from None


def shown(value: Any) -> str:
    return str(value) if isinstance(value, date) else repr(value)


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_flag(value: Any) -> bool | None:
    return _FLAGS.get(str(value).strip().lower())


def amount(value: str, *, of: int) -> int:
    """A count, or a percentage of ``of`` rounded down."""
    return of * int(value[:-1]) // 100 if value.endswith("%") else int(value)


def _text(value: Any) -> str:
    if isinstance(value, (list, dict)):
        raise UnfitError("Give one value, and no list or map.")
    if isinstance(value, (bool, float, datetime)):
        raise UnfitError(_QUOTE)
    return str(value).strip()


def _flag(value: Any) -> bool:
    if (flag := as_flag(value)) is None:
        raise UnfitError("Give true or false.")
    return flag


def _number(value: Any) -> int:
    if not re.fullmatch("[0-9]{1,18}", str(value).strip()):
        raise UnfitError("Give a whole number.")
    return int(value)


def _positive(value: Any) -> int:
    if not _number(value):
        raise UnfitError("Give 1 or more.")
    return int(value)


def _amount(value: Any) -> str:
    if not (found := _AMOUNT.fullmatch(str(value).strip())):
        raise UnfitError("Give a whole number, or a percentage such as 10%.")
    return f"{int(found[1])}{found[2]}"


def _size(value: Any) -> str:
    if not amount(_amount(value), of=100):
        raise UnfitError("Give 1 or more, or a percentage up to 100%.")
    return _amount(value)


def _items(value: Any, commas: bool = True) -> list[str]:
    if isinstance(value, dict):
        raise UnfitError("Give a list, and no map.")
    if isinstance(value, list):
        return listed([_text(item) for item in value if item is not None])
    return listed(_text(value), commas)


def _skips(value: Any) -> list[str]:
    """A task's name may hold commas."""
    items = _items(value, commas=False)
    if not all(re.fullmatch(r"[^\s:]\S*:\s*\S.*", item) for item in items):
        raise UnfitError("Give HOST:TASK or HOST:STAGE, one on each line.")
    return items


def _map(value: Any) -> dict[str, Any]:
    """YAML or JSON, or a NAME=VALUE on each line."""
    if isinstance(value, str):
        pairs = [line.partition("=") for line in value.splitlines() if line.strip()]
        if all(equals and not set(key) & set(":{") for key, equals, _ in pairs):
            return {key.strip(): item.strip() for key, _, item in pairs}
        try:
            value = yaml.safe_load(value)
        except (yaml.YAMLError, ValueError):
            value = None  # The parser's message would quote the text, which may hold a password.
    if not isinstance(value, dict):
        raise UnfitError("Give a map: YAML or JSON, or a NAME=VALUE on each line.")
    return {str(key): _undated(item) for key, item in value.items()}


def _undated(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _undated(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_undated(item) for item in value]
    return str(value) if isinstance(value, date) else value


def _by_key(value: Any, *, free: bool = False) -> dict[str, Any]:
    is_map = isinstance(value, str) and (value.lstrip().startswith("{") or (not free and KEYED.match(value)))
    return _map(value) if is_map or isinstance(value, dict) else {OTHER_ROLES: value}


def _expanded(path: str) -> str:
    """As Ansible reads a module's path."""
    return os.path.expanduser(os.path.expandvars(path))  # noqa: PTH111  It never raises.


def _time(value: Any) -> float:
    """Without an offset, it is in the controller's time zone."""
    # Python 3.10 knows neither Z nor an offset without its colon.
    spelt = re.sub(r"(T.*[+-]\d\d)(\d\d)$", r"\1:\2", re.sub(r"[Zz]$", "+00:00", str(value).strip()))
    try:
        return datetime.fromisoformat(spelt).timestamp()
    except ValueError:
        raise UnfitError("Give a date and a time, such as 2027-01-31T05:30+01:00.") from None


def _checked(check: Callable[[str], object], fix: str) -> Type[str]:
    def parse(value: Any) -> str:
        text = _text(value)
        try:
            check(text)
        except (ValueError, re.error):
            raise UnfitError(fix) from None
        return text

    return Type(parse)


def one_of(*choices: str) -> Type[str]:
    def parse(value: Any) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise UnfitError(f"Give {' or '.join(choices)}, or leave it out.")
        return choice

    return Type(parse, choices=choices)


def some_of(choices: Sequence[str], suffix: str = "") -> Type[list[str]]:
    """Each may be followed by the suffix."""

    def parse(value: Any) -> list[str]:
        chosen = [item.lower().removesuffix(suffix) for item in _items(value)]
        if set(chosen) - set(choices):
            raise UnfitError(f"Choose among {', '.join(choices)}.")
        return chosen

    return Type(parse, "list", "str", tuple(choices))


def flag_or(word: str) -> Type[bool | str]:
    return Type(lambda value: word if str(value).strip().lower() == word else _flag(value))


TEXT = Type(_text)
RELEASE = Type(lambda value: _text(str(value) if isinstance(value, float) else value))
"""YAML reads 2023.1 as a number, and no release's date ends in a zero."""
FLAG = Type(_flag, "bool")
NUMBER = Type(_number, "int")
OPTIONAL_NUMBER: Type[int | None] = Type(_number, "int")
POSITIVE = Type(_positive, "int")
AMOUNT = Type(_amount)
SIZE = Type(_size)
TIME: Type[float | None] = Type(_time)
LIST = Type(_items, "list", "str")
LINES = Type(lambda value: _items(value, commas=False), "list", "str", free=True)
SKIPS = Type(_skips, "list", "str")
MAP = Type(_map, "dict")
TEXT_BY_KEY = Type(lambda value: {key: _text(item) for key, item in _by_key(value).items()})
PATTERN = Type(lambda value: ",".join(_items(value)), "raw")
"""Of hosts."""
FILE = Type(lambda value: str(Path(_expanded(_text(value))).absolute()), "path", free=True)
"""On the controller, from the working directory."""
SOURCE_PATH = Type(lambda value: _expanded(_text(value)), "path")
"""It stays relative, since it may be looked for in the template trees."""
SOURCE_PATHS = Type(lambda value: [_expanded(path) for path in _items(value)], "list", "path")
COMMAND = _checked(shlex.split, "Give words as a shell reads them, with every quote closed.")
REGEX = _checked(re.compile, "Give a regular expression.")
