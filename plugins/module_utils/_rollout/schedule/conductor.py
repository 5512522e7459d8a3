"""Take a run through its schedule. Ansible is only asked to play one group at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from ..host.failure import FAILED_WITH_BATCH
from ..host.stages import OWN_TASKS
from ..host.task_file import write_task_file
from ..report import Reporter
from ..state import Host, Run
from ..wording import grouped, named
from . import admission
from .admission import Answer, State
from .groups import Group
from .progress import Progress, progress_line


class Player(Protocol):
    def play(self, title: str, hosts: Sequence[str], peers: Sequence[str]) -> None:
        """Run the turn's tasks on these hosts, each task on all of them. ``peers`` are the play's hosts."""

    def play_window(
        self, title: str, hosts: Sequence[str], peers: Sequence[str], follow: Callable[[str], list[str]]
    ) -> None:
        """Run them on each host under way. ``follow`` is told of one that has ended, and admits more."""

    def has_lost(self, host: str) -> bool: ...

    def say(self, text: str) -> None: ...


class Interrupted(Exception):
    """Ansible could not go on with a play. Its text says why."""


class Conductor:
    def __init__(
        self, run: Run, groups: tuple[Group, ...], player: Player, clock: Callable[[], float] = time.time
    ) -> None:
        self._run, self._player, self._clock = run, player, clock
        self._hosts = {host.name: host for host in run.hosts()}
        down = {name for name, host in self._hosts.items() if host.state in ("failed", "interrupted")}
        self._state = State(groups, run.settings.max_failures, run.settings.deadline, down=down)
        self._reporter, self._progress = Reporter(run, self._hosts.values()), Progress(self._state)
        self._answer: Answer | None = None
        self._number = 0
        self._peers: dict[object, list[str]] = {}
        for group in groups:
            self._peers.setdefault(group.round, []).extend(group.hosts)

    def conduct(self) -> tuple[str, str]:
        """The run's outcome, and why it ended early if it did."""
        if refusal := self._refusal("Not every host could be locked."):
            return "refused", refusal
        self._introduce()
        try:
            if refusal := self._prefetch():
                return "refused", refusal
            if self._run.settings.only_prefetch:
                return "prefetched", ""
            while started := self._admit():
                self._play(self._state.under_way[started[0]])
        except (Interrupted, KeyboardInterrupt) as error:
            self._state.halt = str(error) or "The run was interrupted."
            for name in list(self._state.under_way):
                self._end(name, interrupted=True)
        fault = admission.fault_of(self._state)
        if fault or self._state.failed or (self._answer and not self._answer.asked_for):
            return "failed", fault or (self._answer.reason if self._answer else "")
        if self._answer:
            return "stopped", self._answer.reason
        return "done" if all(host.is_finished for host in self._hosts.values()) else "paused", ""

    def _prefetch(self) -> str:
        names = [name for name, host in self._hosts.items() if host.downloads or host.prefetchers]
        if not names:
            if self._run.settings.only_prefetch:
                self._player.say("The plan has nothing to download.")
            return ""
        self._run.store("turn", str(OWN_TASKS / "prefetch.yml"))
        self._player.play("Prefetch", names, names)
        self._hosts |= {name: self._run.host(name) for name in names}
        self._state.stop = next(filter(None, (host.stop for host in self._hosts.values())), "")
        return self._refusal("Prefetch has failed.")

    def _refusal(self, heading: str) -> str:
        for host in self._hosts.values():
            if self._player.has_lost(host.name):
                host.state, host.problems = "unreachable", ["It became unreachable."]
                self._run.save(host)
        problems = grouped((host.name, problem) for host in self._hosts.values() for problem in host.problems)
        return "\n".join([f"{heading} No step has run.", *problems]) if problems else ""

    def _introduce(self) -> None:
        settings, hosts = self._run.settings, self._hosts.values()
        done = sum(host.state == "already-done" for host in hosts)
        plan = f", plan {settings.digest}" if settings.digest else ""
        lines = [
            f"{self._run.workflow.title} '{settings.id}'{plan}: {len(hosts)} host(s), {done} already done."
        ]
        lines += grouped(
            (host.name, host.journal.resumption)
            for host in hosts
            if host.pending and host.state != "untouched"
        )
        self._player.say("\n".join([*lines, *(f"Note: {text}" for text in self._reporter.warnings)]))

    def _play(self, group: Group) -> None:
        self._run.store(
            "turn", write_task_file(self._run, group.round, [self._hosts[name] for name in group.hosts])
        )
        step = "" if group.round.name == group.round.style else f", {group.round.name}"
        count = f"{self._number}/{len(self._state.groups)}"
        title = f"{count} {group.role} ({group.title}{step}): {named(group.hosts)}"
        if group.is_window:
            self._player.play_window(title, group.hosts, self._peers[group.round], self._follow)
        else:
            self._player.play(title, list(self._state.under_way), self._peers[group.round])
        for name in list(self._state.under_way):
            self._end(name)

    def _follow(self, ended: str) -> list[str]:
        """The hosts of this window that are now under way. "" asks before any has ended."""
        if ended:
            group = self._state.under_way[ended]
            self._end(ended)
            if self._state.queue and self._state.queue[0][1] is group:
                self._admit()
        return list(self._state.under_way)

    def _admit(self) -> list[str]:
        state, stop_file, now = self._state, self._run.settings.stop_file, self._clock()
        if stop_file and Path(stop_file).exists():
            state.stop = f"A stop was asked for with {stop_file}. Remove that file to go on."
        self._number += not state.under_way and bool(state.queue)
        started, self._answer = admission.start_all_that_may(state, now)
        for name in started:
            host = self._hosts[name]
            host.batch = self._number
            self._run.save(host)
            self._progress.begin(name, now)
            # Only this report is left if ansible-playbook is killed.
            self._reporter.update(host, state="unconfirmed")
        if started:
            self._share()
            steps = {name: self._run.host(name).step for name in state.under_way}
            figures = self._progress.figures(self._reporter.entries, steps, self._answer)
            self._reporter.write("running", progress={**figures, "at": now})
            self._player.say(progress_line(figures))
        return started

    def _end(self, name: str, *, interrupted: bool = False) -> None:
        state, host = self._state, self._run.host(name)
        group = state.under_way[name]
        unfinished = bool(host.pending) and host.pending[0].round == group.round
        if self._player.has_lost(name) and (unfinished or host.state == "failed"):
            state.halt = state.halt or f"{name} became unreachable."
            self._abandon(host, "unreachable" if unfinished else "failed")
        elif unfinished and interrupted:
            self._abandon(host, "interrupted")
        elif unfinished:
            host.fail(FAILED_WITH_BATCH)
            self._run.save(host)
        if host.held:
            state.halt = state.halt or f"{name} is held. {host.held}"
        state.stop = state.stop or host.stop
        self._hosts[name] = host
        self._reporter.update(host)
        self._progress.end(name, group, self._clock())
        admission.end(state, name, failed=unfinished or host.state == "failed")
        self._share()

    def _share(self) -> None:
        """The drivers must know who else is away."""
        under_way = self._state.under_way
        self._run.store("under-way", (list(under_way), any(group.is_window for group in under_way.values())))

    def _abandon(self, host: Host, state: str) -> None:
        host.state, host.pending = state, []
        self._run.save(host)
