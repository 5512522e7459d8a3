"""A run from its pre-flight to its report, in Ansible's main process. However it ends, it unlocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._base.errors import UpstepError
from .._base.phrases import grouped, named
from .._model.minor_update import PARTS
from .._model.script import OVERCLOUD
from .._model.settings import TRIPLEO_ANSIBLE
from .events import Event
from .host.stages import OWN_TASKS
from .player import Player, Turn
from .preflight import peers
from .record import Logbook
from .report import Reporter, Save
from .resume import way_without
from .schedule.conductor import Conductor
from .schedule.groups import Group
from .state import Run
from .summary import summary_lines
from .variables import key_of


class _Refused(Exception):
    pass


class Director:
    def __init__(self, run: Run, player: Player, save: Save) -> None:
        self._run, self._player, self._save, self._settings = run, player, save, run.settings
        self._conductor: Conductor | None = None
        self._notes: list[str] = []
        self._schedule: tuple[Group, ...] = ()
        self.stop = ""
        """A request to stop, even if it came too late to hold any host."""
        self._logbook = Logbook("" if run.settings.check_mode else run.settings.record)

    def direct(self, *, only_preflight: bool = False) -> dict[str, Any]:
        """Gives the report."""
        player, settings = self._player, self._settings
        player.on_event = self._hear
        player.set_limit(":".join(settings.limit))
        folder = self._run.manifest["config_dir"]
        player.add_plugins(settings.agreed.get(key_of(TRIPLEO_ANSIBLE)) or "", folder)
        if folder:
            player.run_from(folder)
        player.add_groups(settings.groups)
        try:
            self._preflight()
            outcome, message = ("running", "") if only_preflight else self._go()
        except _Refused as refusal:
            outcome, message = "refused", str(refusal)
        except (UpstepError, OSError) as error:
            outcome, message = "failed", f"The run cannot go on: {error}"
        finally:
            self._release()
        return self._reporter().write(outcome, message)

    def sum_up(self, report: Mapping[str, Any]) -> None:
        self._say("\n".join(summary_lines(report)))

    def _preflight(self) -> None:
        run, settings = self._run, self._settings
        problems = self._look_at_others()
        self._play("preflight", Turn("Pre-flight", list(settings.hosts)))
        approval = run.approval
        self._refuse_for("Pre-flight refuses the run.", problems + (approval.problems if approval else []))
        if approval is None or not all(host.surveyed for host in run.hosts()):
            raise _Refused("Pre-flight did not finish. No host was changed.")
        self._notes += approval.notes
        self._schedule = approval.schedule

    def _go(self) -> tuple[str, str]:
        run, settings = self._run, self._settings
        busy = [host for host in run.hosts() if host.pending]
        if not settings.check_mode:
            self._play("lock", Turn("Take the locks", [host.name for host in busy], to_its_end=True))
            self._refuse_for("Not every host could be locked.")
            if unlocked := [host.name for host in busy if not run.host(host.name).locked]:
                raise _Refused(f"{named(unlocked)} could not be locked. No host was changed.")
        reporter = self._reporter()
        reporter.write("running")
        self._introduce(reporter.warnings)
        fetching = [it.name for it in busy if it.downloads or it.prefetchers or it.put_back]
        self._play("prefetch", Turn("Prefetch", [] if settings.check_mode else fetching))
        heading = "The update cannot be undone." if run.workflow.undoes else "Prefetch has failed."
        self._refuse_for(heading, assurance="No step has run.")
        if settings.only_prefetch:
            return "prefetched", "" if fetching else "The plan has nothing to download."
        down = self._members_down(self._schedule) | {*settings.owed}
        self._conductor = Conductor(run, self._schedule, self._player, self._reporter(), down)
        outcome = self._conductor.conduct()
        self.stop = self._conductor.stop
        return outcome

    def _members_down(self, groups: Sequence[Group]) -> set[str]:
        """Of those that the limit leaves out."""
        settings = self._settings
        members = {host for group in groups for quorum in group.quorums for host in quorum.members}
        outside = [] if settings.validating else sorted(members - {*settings.hosts, *settings.excluded})
        self._play("members", Turn("Look at the clusters' other members", outside, past_the_limit=True))
        return {host for host in outside if not self._run.is_sound(host)}

    def _look_at_others(self) -> list[str]:
        """The hosts that take no turn, but whose facts the tasks read."""
        settings, player = self._settings, self._player
        members = {host for hosts in settings.members.values() for host in hosts} - settings.hosts.keys()
        if OVERCLOUD in self._run.manifest["setup"]:
            self._play(
                "others", Turn("Look at the overcloud", [it for it in settings.limit if it in members])
            )
        self._play("others", Turn("Look at the hosts outside the limit", settings.peers, past_the_limit=True))
        if not (unseen := [host for host in settings.peers if player.has_lost(host)]):
            return []
        if settings.needs_peers and peers.PROVIDED not in settings.provided:
            message = (
                f"'{settings.needs_peers}' reads other hosts' facts, and {named(unseen)} cannot be reached."
            )
            fix = f"Bring them back. If it does not read theirs, add {peers.PROVIDED} to upstep_provided."
            return [str(UpstepError(message, fix=fix))]
        self._notes.append(f"A task may read the facts of {named(unseen)}, which cannot be reached.")
        return []

    def _play(self, name: str, turn: Turn) -> None:
        if turn.hosts:
            self._run.hand_over(OWN_TASKS / f"{name}.yml", turn.hosts)
            self._player.play(turn)

    def _hear(self, host: str, event: Event) -> None:
        self._logbook.note(host, event)
        if not host or host in self._settings.hosts:
            self._run.log.add(host, event, together=self._run.admitted)
        if self._conductor and event.is_record:
            self._conductor.has_moved_on()

    def _refuse_for(
        self, heading: str, others: Sequence[str] = (), assurance: str = "No host was changed."
    ) -> None:
        if self._player.interruption:
            raise _Refused(f"{self._player.interruption} {assurance}")
        hosts = self._run.hosts()
        for host in (host for host in hosts if self._player.has_lost(host.name)):
            last = self._run.log.of(host.name)[-1:]
            if last and last[0].delegate:
                host.problems = [f"'{last[0].name}' cannot reach its delegate, {last[0].delegate}."]
            else:
                host.state = "unreachable"
                host.problems = ["It cannot be reached."]
            self._run.save(host)
        if dead := [host.name for host in hosts if host.state == "unreachable"]:
            others = [f"  Fix: {way_without(self._settings, dead)}", *others]
        hosts.sort(key=lambda host: host.state == "unreachable")
        if problems := [*grouped((host.name, it) for host in hosts for it in host.problems), *others]:
            raise _Refused("\n".join([f"{heading} {assurance}", *problems]))

    def _introduce(self, notes: Sequence[str]) -> None:
        run, hosts = self._run, self._run.hosts()
        done = sum(host.state == "already-done" for host in hosts)
        plan = f", plan {run.manifest['digest']}" if run.manifest["digest"] else ""
        title = PARTS[run.settings.part].title if run.settings.part else run.workflow.title
        title += "," * bool(run.settings.part)
        lines = [f"{title} '{run.settings.id}'{plan}: {len(hosts)} host(s), {done} already done."]
        resumed = (host for host in hosts if host.pending and host.journal.is_half_done)
        lines += grouped((host.name, host.journal.resumption) for host in resumed)
        lines += grouped((host.name, text) for host in hosts for text in host.foreword)
        self._say("\n".join([*lines, *(f"Note: {text}" for text in notes)]))

    def _release(self) -> None:
        run, player, self._conductor = self._run, self._player, None
        run.make_room()
        run.is_interrupted = bool(player.interruption)
        locked = [host.name for host in run.hosts() if host.locked]
        if (lost := list(filter(player.has_lost, locked))) and not run.is_interrupted:
            self._say(f"Trying {named(lost)} again, for as long as upstep_reconnect_timeout says.")
        for host in lost:
            player.try_again(host)
        self._play("release", Turn("Release the locks", locked, to_its_end=True))

    def _say(self, text: str) -> None:
        self._logbook.write(text)
        self._player.say(text)

    def _reporter(self) -> Reporter:
        return Reporter(self._run, self._save, [*self._notes, *self._logbook.trouble])
