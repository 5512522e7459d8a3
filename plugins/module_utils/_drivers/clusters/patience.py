"""Ask a cluster until it says yes, and say why the run is waiting."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from xml.etree.ElementTree import ParseError

from .tool import NotYet

T = TypeVar("T")
_PAUSE, _REMINDER = 1, 60


def read(question: Callable[[], T]) -> T:
    """An answer that cannot be read is never a yes."""
    try:
        return question()
    except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
        raise NotYet(f"its answer cannot be read ({type(error).__name__})") from None


@dataclass
class Patience:
    since: float
    seconds: int
    say: Callable[[str], None]
    is_excused: Callable[[], bool] = lambda: False
    """While it is, the time does not count."""
    clock: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    waited: float = 0
    """From the first question to the last no."""

    def until(self, question: Callable[[], T], *, steady: int = 0) -> T:
        """Raises the last NotYet when the time is up."""
        said, said_at, good_since = "", 0.0, None
        began = self.clock()
        while True:
            try:
                answer = read(question)
                good_since = self.clock() if good_since is None else good_since
                if self.clock() - good_since >= steady:
                    return answer
            except NotYet as reason:
                now, good_since = self.clock(), None
                self.waited = now - began
                self.since = now if self.is_excused() else self.since
                if now - self.since >= self.seconds:
                    raise
                if str(reason) != said or now - said_at >= _REMINDER:
                    said, said_at = str(reason), now
                    self.say(said)
            self.sleep(_PAUSE if good_since is None else steady)
