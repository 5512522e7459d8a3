"""Watch a host until it passes the gate, or cannot."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..._base.errors import UpstepError
from ..._model.snapshot import Snapshot
from .camera import Camera, Comparison
from .gate import AFTER_A_CRASH, AFTER_A_START, DOWN, YOUNG, Expectations, Fault, faults

_LOGS_SHOWN = 5


def watch(
    camera: Camera,
    mark: str,
    expected: Expectations,
    timeout: float,
    clock: Callable[[], float] = time.monotonic,
) -> tuple[Comparison, list[Fault]]:
    """The last snapshot, and what is wrong in it. A sound service gets time to last, past the timeout."""
    began, samples = clock(), list[Snapshot]()
    # Where nothing has started lately, there is nothing to wait for.
    pause = 0.0
    while True:
        comparison = camera.take_last(mark, watch=pause, units=expected.started)
        samples += comparison.samples
        found = faults(comparison.first, samples, expected)
        serious, waited = [fault for fault in found if fault.degree != YOUNG], clock() - began
        hopeless = all(fault.degree == DOWN for fault in serious) and not samples[-1].booting
        patience = min(timeout, expected.settle * AFTER_A_START) if hopeless else timeout
        # The host's clocks may be wrong about a service's age, so ours sets a bound.
        if not found or waited >= (patience if serious else timeout + expected.settle * AFTER_A_CRASH):
            return comparison, serious
        pause = max(expected.settle, 1)


def failure(camera: Camera, found: Sequence[Fault]) -> UpstepError:
    logs: dict[str, list[str]] = {}
    with suppress(UpstepError):
        logs = camera.logs({source: None for fault in found[:_LOGS_SHOWN] for source in fault.logs})
    lines = [f"The host is not healthy: {'; '.join(map(str, found))}."]
    for source, said in logs.items():
        if said:
            engine, _, name = source.partition(":")
            lines += [f"The log of {name}, from {engine}, ends:", *(f"  | {line}" for line in said)]
    return UpstepError(
        "\n".join(lines), fix="Repair it, and run again. If it is meant to stop, name it in upstep_may_stop."
    )
