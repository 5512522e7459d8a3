"""The run's report as a page: a timeline of hosts by steps, with failures and downtime."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import pairwise
from typing import Any, TypedDict

from .._model import change_words, minor_update
from .._model.fleet_table import fleet_table
from .._model.snapshot import KINDS, Changes
from .._model.workflows import CONVERGE, RUNS
from .page import page

Host = Mapping[str, Any]
_TONES = {
    "excluded": "idle",
    **dict.fromkeys(("done", "already-done", "prefetched"), "good"),
    **dict.fromkeys(("paused", "running", "stopped", "unconfirmed"), "waiting"),
    **dict.fromkeys(("untouched", "not begun"), "idle"),
}
"""Any other state is trouble."""
_UNFOLDED_HOSTS = 30
_FAILED = "failed"
_TICKS = 6
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)
_LONGEST_PAUSE = 0.1
"""Of the time in which something ran. A longer pause, as before a resumed run, is drawn shortened."""


class _StepEntry(TypedDict):
    id: str
    started: float
    ended: float


class _Skip(TypedDict):
    name: str
    reason: str


class _LaterFields(TypedDict, total=False):
    """The earliest reports lack these."""

    failed_from: float | None
    failed_until: float | None
    command: str
    exit_status: int | None
    output: str
    left_down: dict[str, list[str]]
    left_changed: list[str]
    skipped: list[_Skip]
    changes: Changes | None
    needs_reboot: bool | None
    reboot_reasons: list[str]


class _HostEntry(_LaterFields):
    name: str
    role: str
    state: str
    batch: int | None
    steps: list[_StepEntry]
    failed_step: str | None
    task: str | None
    origin: str | None
    message: str
    left_stopped: list[str]
    downtime_seconds: float


class _Time(TypedDict, total=False):
    at: float


class _Progress(_Time):
    done: int
    failed: int
    under_way: dict[str, str]
    waiting: int
    waiting_for: str
    seconds_left: int | None


class _Part(TypedDict):
    title: str
    state: str


class _Finished(TypedDict):
    workflow: str
    id: str
    when: float


class _FleetRow(TypedDict):
    name: str
    role: str
    last: _Finished | None
    trouble: list[str]
    behind: list[str]
    needs_reboot: bool
    reboot_reasons: list[str]


class _Optional(TypedDict, total=False):
    undo: str
    fleet: list[_FleetRow]
    progress: _Progress | None
    left_out: list[str]
    owed: list[str]
    parts: list[_Part]
    remains: list[str]


class Report(_Optional):
    """What the page reads of a report."""

    workflow: str
    id: str
    digest: str
    outcome: str
    check_mode: bool
    started: float
    ended: float | None
    message: str
    resume: str
    warnings: list[str]
    hosts: list[_HostEntry]


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{round(seconds, 1):g} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"
    return f"{minutes // 60} h {minutes % 60:02} min"


def clock(moment: float, form: str = "%H:%M:%S") -> str:
    return datetime.fromtimestamp(moment, timezone.utc).strftime(form)


def tone(state: str) -> str:
    return _TONES.get(state, "bad")


class Axis:
    """Places moments between 0 and 100."""

    def __init__(self, spans: Sequence[tuple[float, float]]) -> None:
        busy: list[list[float]] = []
        for start, end in sorted(spans):
            if busy and start <= busy[-1][1]:
                busy[-1][1] = max(busy[-1][1], end)
            else:
                busy.append([start, end])
        self.start, self.end = (busy[0][0], busy[-1][1]) if busy else (0.0, 0.0)
        kept = max(60.0, _LONGEST_PAUSE * sum(end - start for start, end in busy))
        self.cuts = [
            (before[1] + kept / 2, after[0] - kept / 2)
            for before, after in pairwise(busy)
            if after[0] - before[1] > 2 * kept
        ]
        self.length = self._elapsed(self.end) or 1.0

    def _elapsed(self, moment: float) -> float:
        return (
            moment - self.start - sum(min(moment, end) - start for start, end in self.cuts if start < moment)
        )

    def at(self, moment: float) -> float:
        return round(100 * self._elapsed(moment) / self.length, 3)

    def ticks(self) -> list[tuple[float, str]]:
        every = next(
            (gap for gap in _TICK_SECONDS if self.length / gap <= _TICKS), int(self.length) // _TICKS
        )
        edges = [self.start, *(edge for cut in self.cuts for edge in cut), self.end]
        form = "%H:%M:%S" if every < 60 else "%H:%M"
        form = f"%b %d {form}" if self.end - self.start > 86400 else form
        ticks: list[tuple[float, str]] = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for moment in range(-int(-start // every) * every, int(end) + 1, every):
                if not ticks or self.at(moment) - ticks[-1][0] > 50 / _TICKS:
                    ticks.append((self.at(moment), clock(moment, form)))
        return ticks


@dataclass(frozen=True)
class Stage:
    """A step or other stage, over all hosts that finished it."""

    id: str
    colour: str
    times: list[tuple[float, str]]
    """Seconds and host, the quickest first."""


def _colour(stage: str) -> str:
    """Steps of one number look alike in every list and release."""
    _, step, number = stage.rpartition(" step ")
    if step and number.isdecimal():
        return "post" if stage.startswith("post_") else f"s{int(number) % 7}"
    return (
        stage
        if stage in (CONVERGE, _FAILED)
        else "gate"
        if "health" in stage or stage == "restart"
        else "other"
    )


def _stages(hosts: Sequence[Host]) -> dict[str, Stage]:
    order: list[str] = []
    times: dict[str, list[tuple[float, str]]] = {}
    for host in hosts:
        position = 0
        for step in host["steps"]:
            if step["id"] not in times:
                order.insert(position, step["id"])
            position = order.index(step["id"]) + 1
            times.setdefault(step["id"], []).append((step["ended"] - step["started"], host["name"]))
    return {name: Stage(name, _colour(name), sorted(times[name])) for name in order}


def left_behind(host: Host) -> dict[str, list[str]]:
    down = host.get("left_down", {})
    found = {
        "Left stopped": host["left_stopped"],
        **{f"{kind.capitalize()}s left down": names for kind, names in down.items() if kind != "cluster"},
        "Has left its cluster": down.get("cluster"),
        "Not put back": host.get("left_changed"),
    }
    return {title: names for title, names in found.items() if names}


def _troubles(hosts: Sequence[Host]) -> list[list[Host]]:
    """The hosts that need attention; those with the same story are together."""
    groups: dict[str, list[Host]] = {}
    for host in hosts:
        at_rest = host["state"] not in ("running", "unconfirmed")
        if tone(host["state"]) == "bad" or host["message"] or (at_rest and left_behind(host)):
            keys = ("state", "failed_step", "task", "origin", "message", "command", "exit_status", "output")
            story = [*map(host.get, keys), left_behind(host)]
            groups.setdefault(repr(story), []).append(host)
    return list(groups.values())


def _skips(hosts: Sequence[Host]) -> dict[tuple[str, str], dict[str, None]]:
    """The hosts, by what never ran and why."""
    found: dict[tuple[str, str], dict[str, None]] = {}
    for host in hosts:
        for skip in host.get("skipped", ()):
            found.setdefault((skip["name"], skip["reason"]), {})[host["name"]] = None
    return found


def _lanes(hosts: Sequence[Host]) -> list[tuple[Host, list[Host]]]:
    """A role's rows. In a large role, each batch folds into one row that spans its hosts."""
    if len(hosts) <= _UNFOLDED_HOSTS:
        return [(host, []) for host in hosts]
    batches: dict[object, list[Host]] = {}
    for host in hosts:
        batches.setdefault(host["batch"] or host["state"], []).append(host)
    return [(_spanning(batch), batch) if len(batch) > 1 else (batch[0], []) for batch in batches.values()]


def _spanning(hosts: Sequence[Host]) -> Host:
    spans: dict[str, list[_StepEntry]] = {}
    for step in (step for host in hosts for step in bars(host)):
        spans.setdefault(step["id"], []).append(step)
    states = Counter(host["state"] for host in hosts)
    worst = min(states, key=lambda state: ("bad", "waiting", "idle", "good").index(tone(state)))
    return {
        "name": f"{len(hosts)} hosts from {hosts[0]['name']}",
        "batch": hosts[0]["batch"],
        "state": worst,
        "count": states[worst] if len(states) > 1 else "",
        "steps": [
            {"id": name, "started": min(s["started"] for s in steps), "ended": max(s["ended"] for s in steps)}
            for name, steps in spans.items()
        ],
        "downtime_seconds": max(host["downtime_seconds"] for host in hosts),
    }


def bars(host: Host) -> list[_StepEntry]:
    """Its finished steps, and then the one that failed."""
    started, ended = host.get("failed_from"), host.get("failed_until")
    failed: list[_StepEntry] = (
        [{"id": _FAILED, "started": started, "ended": ended}] if started and ended else []
    )
    return [*host["steps"], *failed]


def _busy(host: Host) -> float:
    return float(sum(step["ended"] - step["started"] for step in bars(host)))


def report_page(report: Mapping[str, Any], *, live: bool = False) -> str:
    """A ``live`` page reloads itself. It has no timeline, which is too slow to draw for each host."""
    everyone = report["hosts"]
    hosts = [] if live else everyone
    roles: dict[str, list[Host]] = {}
    for host in sorted(hosts, key=lambda host: bars(host)[0]["started"] if bars(host) else float("inf")):
        roles.setdefault(host["role"], []).append(host)
    lanes = {role: _lanes(members) for role, members in roles.items()}
    titles = {minor_update.NAME: minor_update.TITLE, **{name: it.title for name, it in RUNS.items()}}
    return page(
        "report",
        report=report,
        title=titles.get(report["workflow"], report["workflow"]),
        states=Counter(host["state"] for host in everyone).most_common(),
        live=live,
        progress=report.get("progress") if report["outcome"] == "running" else None,
        left_behind=left_behind,
        roles=roles,
        lanes=lanes,
        busiest=max((_busy(row) for rows in lanes.values() for row, _ in rows), default=0) or 1,
        stages=_stages(hosts),
        troubles=_troubles(everyone),
        skips=_skips(everyone),
        changes=change_words.alike(hosts),
        reboots=change_words.reboots(everyone),
        kinds=KINDS,
        words=change_words,
        longest=max(hosts, key=lambda host: host["downtime_seconds"], default=None),
        axis=Axis([(step["started"], step["ended"]) for host in hosts for step in bars(host)]),
        bars=bars,
        colour=_colour,
        fleet=fleet_table(report.get("fleet", ())),
        tone=tone,
        duration=duration,
        clock=clock,
    )
