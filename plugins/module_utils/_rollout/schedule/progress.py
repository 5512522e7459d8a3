"""How far a run is, for a person."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..._base.phrases import span
from ..host.model import Round
from .admission import Answer, State
from .groups import Group

PROGRESS = "Progress: "


class Progress:
    def __init__(self, state: State) -> None:
        self._state = state
        self._began: dict[str, float] = {}
        self._took: dict[Round, list[float]] = {}
        self._turns_left: dict[Round, float] = {}
        for group in state.groups:
            self._turns_left[group.round] = (
                self._turns_left.get(group.round, 0) + len(group.hosts) / group.limit
            )

    def begin(self, host: str, now: float) -> None:
        self._began[host] = now

    def end(self, host: str, group: Group, now: float) -> None:
        self._took.setdefault(group.round, []).append(now - self._began.pop(host))
        self._turns_left[group.round] -= 1 / group.limit

    def seconds_left(self) -> int | None:
        """From the time that hosts took for the same stages. None until all that is to come was seen."""
        ahead = {round_: turns for round_, turns in self._turns_left.items() if turns > 0.001}
        if not ahead.keys() <= self._took.keys():
            return None
        return round(
            sum(turns * sum(self._took[round_]) / len(self._took[round_]) for round_, turns in ahead.items())
        )

    def figures(
        self, entries: Mapping[str, Mapping[str, Any]], steps: Mapping[str, str], answer: Answer | None
    ) -> dict[str, Any]:
        """``entries`` are the report's; ``answer`` is the one for the next host."""
        under_way = self._state.under_way
        states = Counter(entry["state"] for name, entry in entries.items() if name not in under_way)
        waiting = {name for name, _ in self._state.queue} - under_way.keys()
        return {
            "done": states["done"] + states["already-done"],
            "failed": len(self._state.failed),
            "under_way": dict(steps),
            "waiting": len(waiting),
            "waiting_for": _waiting_for(answer) if waiting else "",
            "seconds_left": self.seconds_left(),
        }


def _waiting_for(answer: Answer | None) -> str:
    return "" if not answer else "for the next run" if answer.verdict == "hold" else answer.reason


def progress_line(figures: Mapping[str, Any]) -> str:
    by_step: dict[str, list[str]] = {}
    for host, step in figures["under_way"].items():
        by_step.setdefault(step, []).append(host)
    parts = [
        f"{figures['done']} done",
        figures["failed"] and f"{figures['failed']} failed",
        *(f"{', '.join(hosts)} in {step}" for step, hosts in by_step.items()),
        figures["waiting"] and f"{figures['waiting']} waiting {figures['waiting_for']}".rstrip("."),
        figures["seconds_left"] and f"about {span(figures['seconds_left'])} left",
    ]
    return f"{PROGRESS}{'; '.join(filter(None, parts))}."
