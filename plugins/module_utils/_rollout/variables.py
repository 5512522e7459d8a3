"""Read the operator's upstep_* variables. Each may arrive as text, as a survey's answers do."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from .._base.errors import UpstepError
from .._base.lists import listed

Templater = Callable[[Any, Mapping[str, Any] | None, bool], Any]
"""Renders a value, with other variables if given, and as our own text if told so. Raises a ValueError."""
_FLAGS = {
    **dict.fromkeys(("y", "yes", "on", "1", "1.0", "true", "t"), True),
    **dict.fromkeys(("n", "no", "off", "0", "0.0", "false", "f"), False),
}


def plain(value: Any) -> Any:
    """Without Ansible's own types."""
    return json.loads(
        json.dumps(value, default=lambda odd: dict(odd) if isinstance(odd, Mapping) else str(odd))
    )


def as_flag(value: Any) -> bool | None:
    return _FLAGS.get(str(value).strip().lower())


class Variables:
    """One host's variables."""

    def __init__(self, values: Mapping[str, Any], templater: Templater, *, foreign: bool = False) -> None:
        self.values, self._templater, self._scope = values, templater, values if foreign else None

    @property
    def host(self) -> str:
        return "".join(self.values["inventory_hostname"])

    def of_host(self, name: str) -> Variables:
        return Variables(self.values["hostvars"][name], self._templater, foreign=True)

    def with_values(self, more: Mapping[str, Any]) -> Variables:
        return Variables({**self.values, **more}, self._templater)

    def get(self, name: str, default: Any = None, *, role: str | None = None) -> Any:
        """A blank answer counts as none. With ``role``, the variable may be a map by role."""
        try:
            value = (
                plain(self._templater(self.values[name], self._scope, False)) if name in self.values else None
            )
        except ValueError as error:
            raise UpstepError(f"{name} cannot be read: {error}", fix="Correct the variable.") from None
        if role is not None and isinstance(value, str) and value.lstrip().startswith("{"):
            value = _parse_map(name, value)
        if role is not None and isinstance(value, dict):
            value = value.get(role, value.get("default"))
        return default if value is None or (isinstance(value, str) and not value.strip()) else value

    def flag(self, name: str, default: bool = False, *, role: str | None = None) -> bool:
        value = self.text(name, str(default), role=role)
        if (flag := as_flag(value)) is None:
            raise UpstepError(f"{name} is {value!r}.", fix="Give true or false.")
        return flag

    def text(self, name: str, default: str = "", *, role: str | None = None) -> str:
        return str(self.get(name, default, role=role)).strip()

    def number(self, name: str, default: int, *, role: str | None = None) -> int:
        value = self.text(name, str(default), role=role)
        if not (value.isascii() and value.isdigit()):
            raise UpstepError(f"{name} is {value!r}.", fix="Give a whole number.")
        return int(value)

    def choice(self, name: str, choices: tuple[str, ...], default: str, *, role: str | None = None) -> str:
        value = self.text(name, role=role).lower()
        if value and value not in choices:
            raise UpstepError(f"{name} is {value!r}.", fix=f"Give {' or '.join(choices)}, or leave it out.")
        return value or default

    def items(self, name: str, *, role: str | None = None, commas: bool = True) -> list[str]:
        value = self.get(name, role=role)
        return listed(value if isinstance(value, list) or value is None else str(value), commas)

    def mapping(self, name: str) -> dict[str, Any]:
        value = self.get(name, {})
        return value if isinstance(value, dict) else _parse_map(name, str(value))

    def path(self, name: str, *, role: str | None = None) -> str:
        """A path on the controller; a relative one starts at the working directory."""
        value = self.text(name, role=role)
        return str(Path(value).expanduser().absolute()) if value else ""

    def render(self, value: Any, **extra: Any) -> Any:
        """Render Jinja2 from the plan with this host's variables; None if it cannot be done yet."""
        if isinstance(value, list):
            return [self.render(item, **extra) for item in value]
        if isinstance(value, dict):
            return {key: self.render(item, **extra) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        if "{" not in value:
            return value
        try:
            return plain(self._templater(value, {**self.values, **extra}, True))
        except ValueError:
            return None

    def holds(self, clauses: list[str], **extra: Any) -> bool | None:
        """Whether all the conditions hold; None if that cannot be told."""
        answers = [self.render(f"{{{{ 'y' if ({clause}) else 'n' }}}}", **extra) for clause in clauses]
        return False if "n" in answers else None if None in answers else True


def _parse_map(name: str, text: str) -> dict[str, Any]:
    """YAML or JSON, or a NAME=VALUE on each line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    pairs = [line.partition("=") for line in lines]
    if all(equals and not set(key) & set(":{") for key, equals, _ in pairs):
        return {key.strip(): value.strip() for key, _, value in pairs}
    try:
        value = yaml.safe_load(text)
    except yaml.YAMLError:
        # The parser's message would quote the text, which may hold a password.
        value = None
    if not isinstance(value, dict):
        raise UpstepError(f"{name} is not a map.", fix="Give YAML or JSON, or a NAME=VALUE on each line.")
    return dict(plain(value))
