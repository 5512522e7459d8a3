"""What the cluster drivers' tasks ask for."""

from __future__ import annotations

import re
import shlex
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._rollout.host import others
from ..._rollout.host.remote import Execute
from ..._rollout.preflight.groups import service_hosts
from ..._rollout.state import Run
from ..._rollout.variables import Variables, plain
from .ceph import Ceph
from .cluster import Cluster, Member, Turn, short
from .galera import Galera
from .haproxy import HAProxy
from .pacemaker import Pacemaker
from .patience import Patience, read
from .rabbitmq import RabbitMQ
from .swift import Swift
from .tool import Absent, NoCluster, NotRunning, NotYet, Place, Tool

T = TypeVar("T")
KINDS: dict[str, type[Cluster]] = {
    kind.title.lower(): kind for kind in (Pacemaker, Galera, RabbitMQ, HAProxy, Ceph, Swift)
}
_IDENTITY = "hostname; hostname -I 2>/dev/null || true"


class Operations:
    """For the host in its turn. ``execute`` reaches ``member``, or with none that host itself."""

    def __init__(
        self,
        run: Run,
        variables: Variables,
        execute: Execute,
        say: Callable[[str], None],
        driver: str,
        member: str = "",
    ) -> None:
        self.run, self.variables, self.execute, self.say, self.driver = run, variables, execute, say, driver
        self.host = run.host(variables.host)
        self.memory = self.host.memory.setdefault(driver, {})
        kind, prefix = KINDS[driver], shlex.split(variables.read(table.TABLE[f"upstep_{driver}_exec"]))
        self.cluster = kind(Tool(execute, member or self.host.name, kind.place, prefix), self._turn())

    def perform(self, operation: str) -> Any:
        try:
            return getattr(self, operation)()
        finally:
            self.run.save(self.host)

    def identify(self) -> dict[str, Any]:
        host, cluster, excluded = self.host, self.cluster, self.run.settings.excluded
        for setting in (table.DRIVER_TIMEOUT, table.HAPROXY_DRAIN_TIMEOUT):
            self.variables.read(setting, role=host.role)
        try:
            name, *addresses = Tool(self.execute, host.name, Place()).text("sh", "-c", _IDENTITY).split()
        except (NotYet, ValueError) as error:
            raise UpstepError(
                f"{cluster.title}'s driver cannot start: {error}.",
                fix="Check the host's name.",
            ) from None
        # Failing that, the host's role.
        members = self._hosts_of(cluster.service) or self.run.settings.members[host.role]
        self.memory.update(
            identity=Member(frozenset({short(name), short(host.name)}), frozenset(addresses)),
            members=[name for name in members if name not in excluded] or [host.name],
            excluded=[name for name in members if name in excluded],
        )
        return {"asks": cluster.hosts_to_ask(host.name, self.memory["members"])}

    def find(self) -> None:
        host, title = self.host, self.cluster.title
        if not host.pending:
            return
        try:
            host.warnings += filter(None, [read(self.cluster.check_presence)])
        except UpstepError as error:
            host.problems.append(str(error))
        except (Absent, NoCluster) as reason:
            if isinstance(reason, NoCluster) and len(self.memory["members"]) == 1:
                host.drop_driver(self.driver)
                host.warnings.append(f"Only your health checks guard {title}: {reason}.")
            # The steps of a host that is half-way may have removed the tool.
            elif not host.resumed:
                fix = f"If a command can reach it, set upstep_{self.driver}_exec. {self._unguarded}"
                host.problems.append(str(UpstepError(f"{title} cannot be guarded: {reason}.", fix=fix)))
        except NotYet:
            pass  # It is there, and the host's turn will wait for it.

    @property
    def _unguarded(self) -> str:
        return f"To go unguarded, set upstep_drivers without {self.driver}."

    def ready(self) -> None:
        def spared() -> None:
            try:
                self.cluster.ready()
            except NotRunning:
                if not (self.host.resumed and self.cluster.tool.host == self.host.name):
                    raise
                # The cluster is already doing without it, and only going on can bring it back.
                self.memory["is_out"] = True

        if not self.memory.get("is_out"):
            self._wait("to be safe without it", spared)

    def intend(self) -> dict[str, Any]:
        """The changes to make. `change` makes only those that driver_change has since recorded."""
        # A run that pauses between phases would leave every host drained.
        pauses, shared = self.run.workflow.phases[-1] not in self.run.settings.phases, self.cluster.shared
        if (pauses and not shared) or self.memory.get("is_out"):
            return {"changes": {}}
        changes = self._wait("to answer", self.cluster.changes_to_make)
        return {"changes": {key: words for key, words in changes.items() if key in shared or not pauses}}

    def change(self) -> dict[str, Any]:
        """Gives the changes that are already put back, for driver_change to forget."""
        if self.memory.get("is_out"):
            return {"changes": {}}
        self._wait("to take over from it", self.cluster.hand_over)
        if keys := list(self._recorded()):
            self._wait("to let it go", lambda: self.cluster.change(keys))
        if brief := {key: words for key, words in self._recorded().items() if self.cluster.is_brief(key)}:
            self._wait("to return to its old settings", lambda: self.cluster.undo(list(brief)))
        return {"changed": bool(keys), "changes": brief}

    def quiet(self) -> None:
        """Pooled connections never end by themselves, so this wait ends in a note."""
        keys = list(self._recorded())
        seconds = self.variables.read(table.HAPROXY_DRAIN_TIMEOUT, role=self.host.role)
        since = self.memory.setdefault("drained", time.time())
        patience = Patience(since, seconds, lambda _: None)
        try:
            patience.until(lambda: self.cluster.quiet(keys) if keys else None)
        except NotYet as reason:
            self.host.warnings.append(f"It went on after {seconds} s of draining: {reason}.")
        self.host.waited += patience.waited

    def undo(self) -> dict[str, Any]:
        """Gives the changes that are put back, for driver_change to forget."""
        changes = {key: words for key, words in self._recorded().items() if key not in self.cluster.shared}
        if changes:
            self._wait("to take it back", lambda: self.cluster.undo(list(changes)))
        return {"changed": bool(changes), "changes": changes}

    def undo_shared(self) -> dict[str, Any]:
        """As undo, for the changes that the last host to need them puts back."""
        changes = {key: words for key, words in self._recorded().items() if key in self.cluster.shared}
        # First, or two hosts that end together would each leave it to the other.
        self.memory["is_through"] = True
        self.run.save(self.host)

        def needed() -> list[str]:
            return [key for key in changes if self._is_shared(key, still_needed=True)]

        if keys := [key for key in changes if key not in needed()]:
            self._wait("to return to its old settings", lambda: self.cluster.undo(keys))
            # For a host that began meanwhile.
            if again := [key for key in needed() if key in keys]:
                self._wait("to let the next host go", lambda: self.cluster.change(again))
        return {"changed": bool(keys), "changes": changes}

    def _is_shared(self, key: str, *, still_needed: bool = False) -> bool:
        return any(
            key in other.journal.changes.get(self.driver, ())
            for other in self.run.hosts()
            if other.name != self.host.name
            if not (still_needed and other.memory.get(self.driver, {}).get("is_through"))
        )

    def whole(self) -> None:
        self._wait("to be healthy again", self.cluster.whole, steady=self.cluster.steady_seconds)

    def _recorded(self) -> dict[str, str]:
        cluster, changes = self.cluster, self.host.journal.changes.get(self.driver, {})
        return {key: words for key, words in changes.items() if cluster.concerns(key, cluster.tool.host)}

    def _turn(self) -> Turn:
        run, host, variables, under_way = self.run, self.host, self.variables, self.run.under_way
        at = under_way.index(host.name) if host.name in under_way else 0
        peers = [run.host(name).memory.get(self.driver, {}).get("identity") for name in under_way]
        return Turn(
            self.memory.get("identity", Member(frozenset())),
            services=[service.replace("-", "_") for service in run.role(host.role)["services"]],
            members=self.memory.get("members", ()),
            excluded=self.memory.get("excluded", ()),
            all_excluded=run.settings.excluded,
            hosts_of=self._hosts_of,
            earlier=list(filter(None, peers[:at])),
            later=list(filter(None, peers[at + 1 :])),
            resumed=host.resumed,
            plan_leaves_cluster=others.leaves_cluster(run.role(host.role), variables, run.settings.selection),
            is_drained=bool(host.journal.changes.get("haproxy")),
            is_shared=self._is_shared,
            settings={
                "single_backends": variables.read(table.HAPROXY_SINGLE_BACKENDS),
                "fencing": variables.read(table.FENCING, role=host.role),
            },
            memory=self.memory,
        )

    def _hosts_of(self, service: str) -> list[str]:
        """By the plan's services; failing that, by the inventory's groups."""
        settings, groups = self.run.settings, self.variables.values["groups"]
        for known in (service_hosts(self.run.manifest["fleet"], settings.members), groups):
            names = [name for name in known if re.fullmatch(service, name.replace("-", "_"))]
            if hosts := [host for name in names for host in plain(known[name])]:
                return list(dict.fromkeys(hosts))
        return []

    def _wait(self, goal: str, question: Callable[[], T], *, steady: int = 0) -> T:
        run, host, cluster = self.run, self.host, self.cluster
        patience = Patience(
            max(host.journal.updated, self.memory.get("excused", 0)),
            self.variables.read(table.DRIVER_TIMEOUT, role=host.role),
            lambda reason: self.say(f"{host.name} waits for {cluster.title} {goal}: {reason}."),
            # In a window, it may be waiting only for a host that went before it.
            lambda: run.is_sliding and run.under_way[0] != host.name,
        )

        def afresh() -> T:
            cluster.turn = self._turn()
            return question()

        try:
            return patience.until(afresh, steady=steady)
        except NotYet as reason:
            raise UpstepError(
                f"Waited {patience.seconds} s for {cluster.title} {goal}: {reason}.",
                fix=f"Remove the cause, and run again. {self._unguarded}",
            ) from None
        finally:
            self.memory["excused"] = patience.since
            host.waited += patience.waited
