"""Read the operator's upstep_* variables. Each may arrive as text, as a survey's answers do."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from copy import copy
from datetime import date
from typing import Any, TypeVar, cast

from .._base.errors import UpstepError
from .._model.settings_types import Setting, as_flag, is_blank, shown

Templater = Callable[[Any, Mapping[str, Any] | None, bool], Any]
"""Renders a value, with other variables if given, and as our own text if told so. Raises a ValueError."""
T = TypeVar("T")
Agreed = dict[tuple[str, str | None], Any]
"""What the hosts have agreed on, by ``key_of``. None where no host has the setting."""


class UnreadableError(UpstepError):
    """A variable's Jinja2 cannot be rendered, or not yet."""


def key_of(setting: Setting[Any], role: str | None = None) -> tuple[str, str | None]:
    return setting.variable, role if setting.scope == "role" else None


def plain(value: Any) -> Any:
    """Without Ansible's own types."""
    return json.loads(
        json.dumps(value, default=lambda odd: dict(odd) if isinstance(odd, Mapping) else str(odd))
    )


def _typed(value: Any) -> Any:
    """As ``plain``, but a date stays one: it is no longer the text that was written."""
    return value if isinstance(value, date) else plain(value)


class Variables:
    """One host's variables."""

    def __init__(self, values: Mapping[str, Any], templater: Templater, *, foreign: bool = False) -> None:
        self.values, self._templater, self._scope = values, templater, values if foreign else None
        self.agreed: Agreed = {}

    @property
    def host(self) -> str:
        return "".join(self.values["inventory_hostname"])

    def of_host(self, name: str) -> Variables:
        return self.of_values(self.values["hostvars"][name])

    def of_values(self, values: Mapping[str, Any]) -> Variables:
        """Another host's."""
        return Variables(values, self._templater, foreign=True).agreeing(self.agreed)

    def with_values(self, more: Mapping[str, Any]) -> Variables:
        return Variables({**self.values, **more}, self._templater).agreeing(self.agreed)

    def agreeing(self, agreed: Agreed) -> Variables:
        """With these settings in place of the host's own."""
        other = copy(self)
        other.agreed = agreed
        return other

    def read(self, setting: Setting[T], *, role: str | None = None) -> T:
        given = self.given(setting, role=role)
        return copy(setting.default) if given is None else given

    def given(self, setting: Setting[T], *, role: str | None = None) -> T | None:
        """None where the operator has not set it."""
        if (key := key_of(setting, role)) in self.agreed:
            return cast("T | None", self.agreed[key])
        return setting.parse(self.get(setting.variable), role)

    def shown(self, setting: Setting[Any]) -> str:
        """As it was given; empty if it may hold a password."""
        return "" if setting.private else shown(self.get(setting.variable))

    def get(self, name: str, default: Any = None) -> Any:
        """For variables that are no settings. A blank one counts as none."""
        if name not in self.values:
            return default
        try:
            value = _typed(self._templater(self.values[name], self._scope, False))
        except ValueError as error:
            raise UnreadableError(f"{name} cannot be read: {error}", fix="Correct the variable.") from None
        return default if is_blank(value) else value

    def text(self, name: str) -> str:
        return str(self.get(name, "")).strip()

    def flag(self, name: str) -> bool:
        return bool(as_flag(self.text(name)))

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
