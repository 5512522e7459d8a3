"""Make every way of ending a run, short of kill -9, a request that the run heeds when it is safe to."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM)
_TERMINAL_LOST = "The run lost its terminal or its output."


class Signals:
    def __init__(self) -> None:
        self.interruption = self.stop = ""
        self.end_play: Callable[[], None] | None = None
        """None while nothing may cut the work short, as when locks are taken or released."""
        self._main: int | None = None
        os.register_at_fork(after_in_child=self._in_worker)

    @contextmanager
    def heeded(self) -> Iterator[None]:
        numbers = [it for it in (*_INTERRUPTS, signal.SIGHUP) if signal.getsignal(it) != signal.SIG_IGN]
        before = {number: signal.signal(number, self._receive) for number in numbers}
        self._main = os.getpid()
        # For good: Ansible has still to print its recap.
        sys.stdout, sys.stderr = (
            _Outlasting(stream, self._lose_terminal) for stream in (sys.stdout, sys.stderr)
        )
        try:
            yield
        finally:
            if self.interruption:
                # The playbook is about to fail. One more Ctrl-C could hang Ansible as it starts a worker.
                before.pop(signal.SIGINT, None)
            else:
                self._main = None
            for number, handler in before.items():
                signal.signal(number, handler)

    def _receive(self, number: int, frame: object) -> None:
        """It raises nothing, since Ansible may be anywhere, and would swallow it or trip over it."""
        if number == signal.SIGHUP:
            self._lose_terminal()
        elif os.getpid() == self._main:
            self.interruption = "The run was interrupted."
            if self.end_play:
                self.end_play()

    def _lose_terminal(self) -> None:
        self.stop = _TERMINAL_LOST

    def _in_worker(self) -> None:
        """A terminal signals the whole process group, and so a worker's commands too."""
        if self._main == os.getppid():
            unheard = [signal.SIGHUP, *(() if self.end_play else _INTERRUPTS)]
            for number in (
                it for it in (signal.SIGHUP, *_INTERRUPTS) if signal.getsignal(it) != signal.SIG_IGN
            ):
                signal.signal(number, signal.SIG_IGN if number in unheard else signal.SIG_DFL)
            # Both, since ssh catches a signal that is ignored, and a shell lets through one that is blocked.
            signal.pthread_sigmask(signal.SIG_BLOCK, unheard)


class _Outlasting:
    """An output that goes to /dev/null once its reader is gone."""

    def __init__(self, stream: TextIO | Any, on_loss: Callable[[], None]) -> None:
        self._stream, self._on_loss = stream, on_loss

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._try(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._try(self._stream.flush)

    def _try(self, method: Callable[..., object], *arguments: str) -> None:
        try:
            method(*arguments)
        except OSError:
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
            self._on_loss()
