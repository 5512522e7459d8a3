"""Container images. TripleO's client turns ContainerImagePrepare into their parameters; Heat never does."""

from __future__ import annotations

import re
from typing import Any

from ..._base.errors import Origin
from ..._hot.session import Session
from ..._hot.values import plain
from ..._model.extraction import Notice

PREPARE = "ContainerImagePrepare"
_PREPARED = re.compile(r"(Container|Docker)\w+Image(Stein)?|\w+ContainerImage")
_MAY_HOLD_CREDENTIALS = "modify_vars"


def is_prepared(name: str) -> bool:
    return bool(_PREPARED.fullmatch(name))


class Images:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._names = sorted({*session.environment.names(), *session.options})
        # From Wallaby on, a role may have one of its own.
        settings = {name: session.setting(name, "json") for name in self._names if name.endswith(PREPARE)}
        self._recipes = {name: setting for name, setting in settings.items() if setting and setting.value}

    @property
    def are_prepared(self) -> bool:
        return bool(self._recipes)

    def unprepared(self, name: str, declared: Origin) -> Notice | None:
        """A value counts as prepared if it is given after ContainerImagePrepare.

        One that comes with it or before it may be from the stack's export, and so from the last update.
        """
        session, environment = self._session, self._session.environment
        if not (self._recipes and is_prepared(name)) or session.options.get(name) is not None:
            return None
        recipe = max(self._recipes, key=environment.position)
        given = self._recipes[recipe].origin
        if given and environment.position(name) > environment.position(recipe):
            return None
        setting = session.setting(name, "string")
        detail = f"{recipe} is set {f'at {given}' if given else 'as an option'}"
        return Notice("unprepared-image", (setting and setting.origin) or declared, name, detail)

    def settings(self) -> dict[str, Any]:
        found = {name: _without_credentials(plain(setting.value)) for name, setting in self._recipes.items()}
        for name in self._names:
            if (name.endswith("Image") or is_prepared(name)) and not self._session.is_secret(name):
                # Not through the session, which would then take a mistyped option for a known name.
                given = self._session.environment.setting(name, "string", top_level=True)
                found[name] = plain(self._session.options.get(name, given and given[0]))
        return found


def _without_credentials(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if key != _MAY_HOLD_CREDENTIALS}
    return [_without_credentials(item) for item in value] if isinstance(value, list) else value
