"""How much input may ask of us, and the means of stopping it there."""

from __future__ import annotations

import resource
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn

MAX_FILE_BYTES = 4 * 2**20
MAX_DEPTH = 64
MAX_NESTED_TEMPLATES = 20
MAX_VALUES = 200_000
"""In one file with its aliases expanded, or in one result."""
MAX_FOLDER_FILE_BYTES, MAX_FOLDER_VALUES = 32 * 2**20, 2_000_000
"""A config-download folder's variables list every host three times for each of its services."""
CHARACTERS_PER_VALUE = 32
MAX_CHARACTERS = MAX_VALUES * CHARACTERS_PER_VALUE
MAX_STEPS = 1_500_000
"""For one service, nested templates included. A step is about the cost of looking at one value."""
MAX_EXPRESSION_SECONDS = 0.6
MAX_JINJA_SECONDS = 1.0
MAX_EXTRA_BYTES = 256 * 2**20


class Misuse(Exception):
    """A fault whose place in the file only the caller knows."""


class TooLarge(Exception):
    """A limit was passed."""


class _OutOfTime(BaseException):
    """Not an Exception, so that no library's handler swallows it."""


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"the text grows past the limit of {MAX_CHARACTERS:,} characters")


def check_count(values: int) -> None:
    if values > MAX_VALUES:
        raise TooLarge(f"the data grows past the limit of {MAX_VALUES:,} values")


class Budget:
    """The work left for one service."""

    def __init__(self) -> None:
        self.steps = MAX_STEPS
        self.seconds = MAX_EXPRESSION_SECONDS

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLarge(f"resolving this takes more than the limit of {MAX_STEPS:,} steps")

    def weigh(self, value: Any) -> int:
        """Count the values in ``value``. Parts are shared, so this must precede any other walk."""
        level, weight = [value], 1
        for _ in range(MAX_DEPTH + 1):
            below: list[Any] = []
            for item in level:
                if isinstance(item, str):
                    weight += len(item) // CHARACTERS_PER_VALUE
                elif isinstance(item, (list, dict)):
                    before = len(below)
                    below += item
                    if isinstance(item, dict):
                        below += item.values()
                    weight += len(below) - before
                    check_count(weight)
            if not below:
                check_count(weight)
                self.spend(weight)
                return weight
            level = below
        raise TooLarge(f"the data is nested deeper than the limit of {MAX_DEPTH} levels")

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Run a user's yaql or regular expression on what is left of the service's time."""
        started = time.process_time()
        try:
            with confined(max(self.seconds, 0.001), stated=MAX_EXPRESSION_SECONDS):
                yield
        finally:
            self.seconds -= time.process_time() - started


@contextmanager
def confined(seconds: float, *, stated: float | None = None) -> Iterator[None]:
    """Stop the block when it has used ``seconds`` of processor time, or too much memory.

    The timer counts processor time, so a busy machine refuses nothing more and Ansible's own alarm is
    left alone. Python gives signals to the main thread only: in another, the block runs unconfined.
    """
    try:
        with ExitStack() as undo:
            if threading.current_thread() is threading.main_thread():
                _cap_memory(undo)
                undo.callback(signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, _interrupt))
                undo.callback(signal.setitimer, signal.ITIMER_PROF, 0)
                signal.setitimer(signal.ITIMER_PROF, seconds)
            yield
    except _OutOfTime:
        raise TooLarge(f"this runs past the limit of {stated or seconds} s of processor time") from None
    except MemoryError:
        raise TooLarge(f"this needs more than the limit of {MAX_EXTRA_BYTES >> 20} MiB of memory") from None


def _interrupt(*_: object) -> NoReturn:
    raise _OutOfTime


def _cap_memory(undo: ExitStack) -> None:
    usage = Path("/proc/self/statm")
    if not usage.exists():  # Only Linux enforces RLIMIT_AS.
        return
    cap = int(usage.read_bytes().split()[0]) * resource.getpagesize() + MAX_EXTRA_BYTES
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY or cap < soft:
        resource.setrlimit(resource.RLIMIT_AS, (cap, hard))
        undo.callback(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))
