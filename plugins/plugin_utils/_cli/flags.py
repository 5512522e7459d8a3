"""The table's settings as flags."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._model import settings
from ...module_utils._model.settings_types import Setting
from ...module_utils._sources.tree.trees import INSTALLED


def add_flags(group: argparse._ActionsContainer, among: Iterable[Setting[Any]]) -> None:
    for setting in among:
        if setting.flags:
            # As in a deploy command, --templates may stand alone.
            alone: dict[str, Any] = {"nargs": "?"} if setting is settings.TEMPLATES else {}
            group.add_argument(
                *setting.flags,
                dest=setting.name,
                action="append",
                default=[],
                metavar=metavar_of(setting),
                help=help_of(setting),
                **alone,
            )


def metavar_of(setting: Setting[Any]) -> str:
    value = setting.metavar or "|".join(setting.type.choices) or setting.name.upper()
    return f"[ROLE=]{value}" if setting.by_role else value


def help_of(setting: Setting[Any]) -> str:
    text = setting.help.replace("`", "").replace("%", "%%")
    if setting.default and isinstance(setting.default, (str, int)):
        text += f" (default: {setting.default})"
    repeatable = setting.flags and (setting.by_role or setting.type.option in ("list", "dict"))
    return f"{text} (repeatable)" if repeatable else text


def options_from(args: argparse.Namespace, among: Iterable[Setting[Any]]) -> dict[str, Any]:
    """Each setting's value, by its name: its flag's, the site file's, or else its default."""
    return {setting.name: _option(args, setting) for setting in among}


def _option(args: argparse.Namespace, setting: Setting[Any]) -> Any:
    given = _given(args, setting)
    return args.site_values.read(setting) if given is None else setting.read(given, called=_called(setting))


def variables_from(args: argparse.Namespace, among: Iterable[Setting[Any]]) -> dict[str, Any]:
    """The flags that were given, as the variables that mean the same."""
    return {setting.variable: value for setting in among if (value := _given(args, setting)) is not None}


def _called(setting: Setting[Any]) -> str:
    return setting.flags[-1] if setting.flags else setting.metavar


def _given(args: argparse.Namespace, setting: Setting[Any]) -> Any:
    if not (typed := getattr(args, setting.name, None)):
        return None
    words, called = [word for word in typed if word is not None] or [INSTALLED], _called(setting)
    # An unset shell variable must not turn --hosts "$GROUP" into all hosts.
    if not all(word.strip() for word in words):
        raise UpstepError(f"{called} is blank.", fix="Give a value, or leave it out.")
    if setting.type.option == "dict":
        pairs = [word.partition("=") for word in words]
        if not all(name and equals for name, equals, _ in pairs):
            raise UpstepError(f"{called} needs a name, = and a value.", fix=f"Give {setting.metavar}.")
        return {name: value for name, _, value in pairs}
    if setting.type.elements == "path":
        return words  # A file's name may hold a comma.
    values = [setting.of_roles(word, called=called) for word in words]
    if setting.by_role:
        return {role: value for by_role in values for role, value in by_role.items()}
    if setting.type.option == "list":
        return [item for word in words for item in setting.read(word, called=called)]
    return words[-1]
