"""Take a run through its schedule. Ansible is only asked to play one group at a time."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..._base.phrases import named
from ..events import LOST
from ..host.failure import describe_end
from ..host.memory import entries_of
from ..host.model import Host
from ..host.task_file import write_task_file
from ..player import Player, Turn
from ..report import Reporter
from ..state import Run
from . import admission
from .admission import Answer, State
from .groups import Group
from .progress import Progress, progress_line

_KILLED = "Ansible's process for its task was killed."


class Conductor:
    def __init__(
        self, run: Run, groups: tuple[Group, ...], player: Player, reporter: Reporter, down: set[str]
    ) -> None:
        """``down`` has the hosts outside the run that a quorum cannot count on."""
        self._run, self._player, self._reporter = run, player, reporter
        self._hosts = {host.name: host for host in run.hosts()}
        down = down | {name for name, host in self._hosts.items() if host.state in ("failed", "interrupted")}
        self._state = State(groups, run.settings.max_failures, run.settings.deadline, down=down)
        self._state.stop = next(filter(None, (host.stop for host in self._hosts.values())), "")
        self._progress = Progress(self._state)
        self._answer: Answer | None = None
        self._number = 0
        self._peers: dict[object, list[str]] = {}
        for group in groups:
            self._peers.setdefault(group.round, []).extend(group.hosts)

    def conduct(self) -> tuple[str, str]:
        """The run's outcome, and why it ended early if it did."""
        state = self._state
        try:
            while started := self._admit():
                self._play(state.under_way[started[0]])
        except (UpstepError, OSError) as error:
            state.halt = f"The run cannot go on: {error}"
            self._run.make_room()
            for name in list(state.under_way):
                self._end(name, interrupted=True)
        fault = admission.fault_of(state)
        if fault or state.failed or (self._answer and not self._answer.asked_for):
            return "failed", fault or (self._answer.reason if self._answer else "")
        if self._answer:
            return "stopped", self._answer.reason
        is_done = all(host.is_finished or host.has_no_part for host in self._hosts.values())
        return "done" if is_done else "paused", ""

    @property
    def stop(self) -> str:
        return self._state.stop or self._player.stop

    def has_moved_on(self) -> None:
        """A host has begun another stage."""
        if self._reporter.is_cheap:
            self._report()

    def _play(self, group: Group) -> None:
        run, hosts = self._run, [self._hosts[name] for name in group.hosts]
        run.task_file = str(write_task_file(run, group.round, hosts))
        step = "" if group.round.name == group.round.style else f", {group.round.name}"
        count = f"{self._number}/{len(self._state.groups)}"
        # TripleO converges a major upgrade in one play of all hosts, and its roles count on that.
        whole = {it.id for host in hosts for it in host.pending if it.converges_from_folder}
        turn = Turn(
            f"{count} {group.role} ({group.title}{step}): {named(group.hosts)}",
            group.hosts if group.is_window else list(self._state.under_way),
            self._peers[group.round],
            whole_stages=whole if run.settings.workflow == "upgrade" else (),
            everyone=list(self._hosts),
        )
        if group.is_window:
            self._player.play_window(turn, self._follow)
        else:
            self._player.play(turn)
        for name in list(self._state.under_way):
            self._end(name, interrupted=bool(self._player.interruption))

    def _follow(self, ended: str) -> list[str]:
        """The hosts of this window that are now under way. "" asks before any has ended."""
        if ended:
            group = self._state.under_way[ended]
            self._end(ended)
            if self._state.queue and self._state.queue[0][1] is group:
                self._admit()
        return list(self._state.under_way)

    def _admit(self) -> list[str]:
        state, stop_file, now = self._state, self._run.settings.stop_file, time.time()
        if stop_file and Path(stop_file).exists():
            state.stop = f"A stop was asked for with {stop_file}. Remove that file to go on."
        state.stop = state.stop or self._player.stop
        state.halt = state.halt or (self._player.interruption if state.queue else "")
        self._number += not state.under_way and bool(state.queue)
        started, self._answer = admission.start_all_that_may(state, now)
        for name in started:
            self._progress.begin(name, now)
        for name in started:
            host = self._hosts[name]
            host.batch = self._number
            self._run.save(host)
            # Only this report is left if ansible-playbook is killed.
            self._reporter.update(host, state="unconfirmed")
        if started:
            self._share()
            self._player.say(progress_line(self._report()))
        return started

    def _report(self) -> dict[str, Any]:
        steps = {name: self._run.host(name).step for name in self._state.under_way}
        figures = self._progress.figures(self._reporter.entries, steps, self._answer)
        self._reporter.write("running", progress={**figures, "at": time.time()})
        return figures

    def _end(self, name: str, *, interrupted: bool = False) -> None:
        state, host = self._state, self._run.host(name)
        group = state.under_way[name]
        # With nothing pending it is still running if its last record did not reach it.
        unfinished = host.pending[0].round == group.round if host.pending else host.state == "running"
        if self._player.has_lost(name) and (unfinished or host.state == "failed"):
            reason = self._lose(host, unfinished=unfinished)
            state.halt = state.halt or reason
        elif unfinished and interrupted:
            state.halt = state.halt or self._player.interruption
            host.state, host.pending = "interrupted", []
        elif unfinished:
            host.fail(self._cause(host))
        self._run.save(host)
        if host.held:
            state.halt = state.halt or f"{name} is held. {host.held}"
        state.stop = state.stop or host.stop
        self._hosts[name] = host
        self._reporter.update(host)
        self._progress.end(name, group, time.time())
        admission.end(state, name, failed=unfinished or host.state == "failed")
        self._share()

    def _lose(self, host: Host, *, unfinished: bool) -> str:
        """Says why the run ends. Ansible calls a host unreachable for its delegate's sake too."""
        events, killed = self._run.log.of(host.name), self._player.has_no_worker(host.name)
        delegate = events[-1].delegate if events and events[-1].outcome == LOST else ""
        if unfinished and host.pending:
            host.fail({"task": "", "origin": None, "message": _KILLED} if killed else self._cause(host))
        if killed:
            return f"{host.name}: {_KILLED}"
        if delegate:
            return f"{delegate} cannot be reached, and a task of {host.name} is delegated to it."
        host.state = "unreachable" if unfinished else host.state
        return f"{host.name} became unreachable."

    def _cause(self, host: Host) -> dict[str, Any]:
        return describe_end(entries_of(self._run, host, host.step), self._run.log.of(host.name))

    def _share(self) -> None:
        under_way = self._state.under_way
        self._run.set_under_way(list(under_way), sliding=any(it.is_window for it in under_way.values()))
