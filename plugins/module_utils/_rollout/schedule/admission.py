"""The one rule that says whether a host may start. The preview, every workflow and finalize ask it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ..._base.phrases import named
from .groups import Group


@dataclass(frozen=True)
class Answer:
    verdict: Literal["go", "wait", "hold"]
    """A wait ends when some host does. A hold lasts for the rest of the run."""
    reason: str = ""
    asked_for: bool = False
    """The operator's stop or deadline, and no fault, is what holds the host."""


@dataclass
class State:
    groups: tuple[Group, ...]
    max_failures: int = 0
    deadline: float | None = None
    stop: str = ""
    """Who has asked for a stop."""
    halt: str = ""
    """A fault that ends the run whatever the budget."""
    down: set[str] = field(default_factory=set)
    """The hosts that a failure, in this run or the last, has left half-way."""
    failed: dict[str, Group] = field(default_factory=dict)
    under_way: dict[str, Group] = field(default_factory=dict)
    queue: deque[tuple[str, Group]] = field(init=False)
    """The turns that are still to come, in order."""

    def __post_init__(self) -> None:
        self.queue = deque((host, group) for group in self.groups for host in group.hosts)


def admit(state: State, host: str, now: float) -> Answer:
    group = next((group for name, group in state.queue if name == host), None)
    if group is None:
        return Answer("hold", f"{host} has nothing left to do.")
    if fault := fault_of(state):
        return Answer("hold", fault)
    first, first_group = state.queue[0]
    if not first_group.continues:
        if state.stop:
            return Answer("hold", state.stop, asked_for=True)
        if state.deadline is not None and now >= state.deadline:
            when = datetime.fromtimestamp(state.deadline).astimezone().isoformat(timespec="seconds")
            return Answer("hold", f"The deadline, {when}, has passed.", asked_for=True)
    if earlier := [name for name, other in state.under_way.items() if other is not group]:
        return Answer("wait", f"for {named(earlier)} ({state.under_way[earlier[0]].title}) to finish")
    if len(state.under_way) >= group.limit:
        return Answer("wait", f"for a place in the {group.title}")
    if first != host:
        return Answer("wait", f"for {first} to start")
    for quorum in group.quorums if host not in state.down else ():
        away = sorted(quorum.members & (state.down | state.under_way.keys()))
        if host in quorum.members and len(away) >= quorum.spare:
            if state.under_way:
                return Answer("wait", f"for {named(away)}, to keep the quorum of {quorum.service}")
            return Answer("hold", f"{quorum.service} would lose its quorum: {named(away)} is not back.")
    return Answer("go")


def fault_of(state: State) -> str:
    if state.halt:
        return state.halt
    for host, group in state.failed.items():
        if not group.allows_failures:
            return f"{host} failed. No host of its role may fail, so no further host starts."
    if len(state.failed) > state.max_failures:
        return f"{len(state.failed)} host(s) failed, and upstep_max_failures is {state.max_failures}."
    return ""


def start_all_that_may(state: State, now: float) -> tuple[list[str], Answer | None]:
    """The hosts that have started, and the answer for the next one, if there is one."""
    started: list[str] = []
    while state.queue:
        answer = admit(state, state.queue[0][0], now)
        if answer.verdict != "go":
            return started, answer
        host, group = state.queue.popleft()
        state.under_way[host] = group
        started.append(host)
        if host == group.hosts[-1]:
            state.stop = state.stop or group.then_stop
    return started, None


def end(state: State, host: str, *, failed: bool = False) -> None:
    group = state.under_way.pop(host)
    state.down.discard(host)
    if failed:
        state.failed[host] = group
        state.down.add(host)
        state.queue = deque(turn for turn in state.queue if turn[0] != host)


def starting_order(groups: Iterable[Group]) -> list[tuple[Group, list[str]]]:
    """Each group with its hosts in the order in which they start, if none fails."""
    state = State(tuple(groups))
    order: list[tuple[Group, list[str]]] = []
    while (started := start_all_that_may(state, 0)[0]) or state.under_way:
        for host in started:
            if not order or order[-1][0] is not state.under_way[host]:
                order.append((state.under_way[host], []))
            order[-1][1].append(host)
        end(state, next(iter(state.under_way)))
    return order
