"""A misspelt variable would leave its default in force, and say nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ..._model import settings
from ..._model.drivers import Driver, own_drivers

_PREFIX = "upstep_"
_SET_BY_UPSTEP = ("default_", "journal", "plan_pins", "role_services", "run", "secret_", "summary")


def misspelt(names: Iterable[str], drivers: Iterable[Driver]) -> Iterator[str]:
    known = set(settings.TABLE)
    for driver in (*own_drivers().values(), *drivers):
        known.update(driver.facts.get("variables", ()), [driver.facts.get("switch", "")])
    for name in sorted({name for name in map(str, names) if name.lower().startswith(_PREFIX)} - known):
        own = name.removeprefix(_PREFIX)
        if not any(
            own == other or (other.endswith("_") and own.startswith(other)) for other in _SET_BY_UPSTEP
        ):
            nearest = get_close_matches(name.lower(), sorted(known), n=1, cutoff=0)
            yield f"Upstep has no variable {name}, and ignores it. The nearest is {nearest[0]}."
