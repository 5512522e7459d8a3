"""A misspelt variable would leave its default in force, and say nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..._model.drivers import Driver
from ..._model.settings import TABLE
from ..._model.settings_types import PREFIX
from ..controller import Controller

_SET_BY_UPSTEP = ("failure", "journal", "origin", "plan_pins", "role_services", "run", "summary")
_SET_BY_UPSTEP_BEGIN = ("default_", "secret_")
_CLOSE = 0.8


class Spelling:
    """A name close to a setting's is refused. Any other is the operator's own."""

    def __init__(self, drivers: Iterable[str], controller: Controller, config_dir: str) -> None:
        self._known = set(TABLE)
        for name in drivers:
            folder = controller.role_folder(name) or Path(config_dir, "roles", name)
            self._known.update(Driver(name, name, folder).facts.get("variables", ()))
        self._meant: dict[str, str] = {}
        self._unread: set[str] = set()

    def refusals(self, values: Mapping[str, Any]) -> Iterator[str]:
        return (str(error) for _, error in self.errors(values))

    def errors(self, values: Mapping[str, Any]) -> Iterator[tuple[str, UpstepError]]:
        for name in [name for name in map(str, values) if name[:1] in "uU" and self._is_unknown(name)]:
            if name not in self._meant:
                # What a setting's own Jinja2 reads is in use.
                used = any(name in str(values[known]) for known in self._known if known in values)
                self._meant[name] = "" if used else self._nearest(name)
                if name.lower().startswith(PREFIX) and not (used or self._meant[name]):
                    self._unread.add(name)
            if meant := self._meant[name]:
                fix = f"Call it {meant}. If it is a variable of your own, give it a name that is less alike."
                yield name, UpstepError(f"Upstep has no variable {name}. The nearest is {meant}.", fix=fix)

    def warnings(self) -> list[str]:
        names = ", ".join(sorted(self._unread))
        return [f"Upstep has no such settings, and takes them for your own: {names}."] if names else []

    def _is_unknown(self, name: str) -> bool:
        own = name.removeprefix(PREFIX)
        return not (name in self._known or own in _SET_BY_UPSTEP or own.startswith(_SET_BY_UPSTEP_BEGIN))

    def _nearest(self, name: str) -> str:
        head, _, rest = name.lower().replace("-", "_").partition("_")
        known = sorted(other.removeprefix(PREFIX) for other in self._known)
        if f"{head}_" != PREFIX:
            is_close = rest in known and SequenceMatcher(None, f"{head}_", PREFIX).ratio() >= _CLOSE
            return PREFIX + rest if is_close else ""
        close = get_close_matches(rest, known, n=1, cutoff=_CLOSE)
        close += [other for other in known if sorted(other) == sorted(rest)]
        # A word too many or too few, as in batch_size and timeout.
        within = [other for other in known if rest.startswith(f"{other}_") or f"_{rest}_" in f"_{other}_"]
        close += get_close_matches(rest, within, n=1, cutoff=0)
        return PREFIX + close[0] if close else ""
