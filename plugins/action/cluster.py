"""The decisions of Upstep's cluster drivers. A task is delegated to each host that is to be asked."""

from __future__ import annotations

import re
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from ..module_utils._base.errors import UpstepError
from ..module_utils._drivers.clusters.ceph import Ceph
from ..module_utils._drivers.clusters.cluster import Cluster, Member, Turn, short
from ..module_utils._drivers.clusters.galera import Galera
from ..module_utils._drivers.clusters.haproxy import HAProxy
from ..module_utils._drivers.clusters.pacemaker import Pacemaker
from ..module_utils._drivers.clusters.patience import Patience, read
from ..module_utils._drivers.clusters.rabbitmq import RabbitMQ
from ..module_utils._drivers.clusters.tool import Absent, NotRunning, NotYet, Place, Tool
from ..module_utils._model import settings as table
from ..module_utils._rollout.host import others
from ..module_utils._rollout.preflight.groups import service_hosts
from ..module_utils._rollout.variables import plain
from ..plugin_utils._ansible.action import OperationAction
from ..plugin_utils._ansible.controller import current_run

T = TypeVar("T")
KINDS: dict[str, type[Cluster]] = {
    kind.title.lower(): kind for kind in (Pacemaker, Galera, RabbitMQ, HAProxy, Ceph)
}
# Only the leader of each passes HAProxy's check, so the others are always down.
_IDENTITY = "hostname; hostname -I 2>/dev/null || true"


class ActionModule(OperationAction):
    @contextmanager
    def _asking(self, driver: str, member: str) -> Iterator[Cluster]:
        self._run, self._driver = current_run(), plain(driver)
        self._host = self._run.host(self.variables.host)
        kind = KINDS[self._driver]
        prefix = shlex.split(self.variables.read(table.TABLE[f"upstep_{self._driver}_exec"]))
        try:
            yield kind(
                Tool(self._execute, plain(member) or self._host.name, kind.place, prefix), self._turn()
            )
        finally:
            self._run.save(self._host)

    def _execute(self, argv: list[str], stdin: str) -> Mapping[str, Any]:
        """A member that cannot be reached is a reason to wait, and no fault of the host in its turn."""
        try:
            return self.execute(argv, stdin)
        except AnsibleConnectionFailure:
            return {"msg": "it cannot be reached"}

    def _turn(self) -> Turn:
        run, host, variables = self._run, self._host, self.variables
        memory, under_way = host.memory.setdefault(self._driver, {}), run.under_way
        at = under_way.index(host.name) if host.name in under_way else 0
        peers = [run.host(name).memory.get(self._driver, {}).get("identity") for name in under_way]
        return Turn(
            memory.get("identity", Member(frozenset())),
            services=[service.replace("-", "_") for service in run.role(host.role)["services"]],
            members=memory.get("members", ()),
            excluded=memory.get("excluded", ()),
            earlier=list(filter(None, peers[:at])),
            later=list(filter(None, peers[at + 1 :])),
            resumed=host.resumed,
            plan_leaves_cluster=others.leaves_cluster(run.role(host.role), variables, run.settings.selection),
            settings={"single_backends": variables.read(table.HAPROXY_SINGLE_BACKENDS)},
            memory=memory,
        )

    def _members(self, kind: type[Cluster]) -> list[str]:
        """By the plan's services; failing that, by the inventory's group; failing that, the host's role."""
        settings, groups = self._run.settings, self.variables.values["groups"]
        for known in (service_hosts(self._run.manifest["fleet"], settings.members), groups):
            names = [name for name in known if re.fullmatch(kind.service, name.replace("-", "_"))]
            if hosts := [host for name in names for host in plain(known[name])]:
                return list(dict.fromkeys(hosts))
        return settings.members[self._host.role]

    def _wait(self, cluster: Cluster, goal: str, question: Callable[[], T], *, steady: int = 0) -> T:
        run, host = self._run, self._host
        patience = Patience(
            max(host.journal.updated, cluster.turn.memory.get("excused", 0)),
            self.variables.read(table.DRIVER_TIMEOUT, role=host.role),
            lambda reason: Display().display(f"{host.name} waits for {cluster.title} {goal}: {reason}."),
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
                fix=f"Mend that, and run again. To go unguarded, set upstep_drivers without {self._driver}.",
            ) from None
        finally:
            cluster.turn.memory["excused"] = patience.since

    def _keys(self, cluster: Cluster) -> list[str]:
        recorded = self._host.journal.changes.get(self._driver, {})
        return [key for key in recorded if cluster.concerns(key, cluster.tool.host)]

    def operation_identify(self, driver: str) -> dict[str, Any]:
        with self._asking(driver, "") as cluster:
            host, excluded = self._host, self._run.settings.excluded
            for setting in (table.DRIVER_TIMEOUT, table.HAPROXY_DRAIN_TIMEOUT):
                self.variables.read(setting, role=host.role)
            try:
                re.compile(cluster.turn.settings["single_backends"])
                name, *addresses = Tool(self.execute, host.name, Place()).text("sh", "-c", _IDENTITY).split()
            except (NotYet, ValueError, re.error) as error:
                raise UpstepError(
                    f"{cluster.title}'s driver cannot start: {error}.",
                    fix="Check the host's name, and upstep_haproxy_single_backends if it is set.",
                ) from None
            members = self._members(type(cluster))
            cluster.turn.memory.update(
                identity=Member(frozenset({short(name), short(host.name)}), frozenset(addresses)),
                members=[name for name in members if name not in excluded] or [host.name],
                excluded=[name for name in members if name in excluded],
            )
            return {"asks": cluster.hosts_to_ask(host.name, cluster.turn.memory["members"])}

    def operation_find(self, driver: str, member: str) -> None:
        with self._asking(driver, member) as cluster:
            host = self._host
            try:
                host.warnings += filter(None, [read(cluster.check_presence)])
            except Absent as reason:
                # Only this driver can put back what it has changed.
                if not host.journal.changes.get(self._driver):
                    host.drop_driver(self._driver)
                    host.warnings.append(
                        f"Only your health checks guard {cluster.title}: {reason}. "
                        f"If a command can reach it, set upstep_{self._driver}_exec."
                    )
            except NotYet:
                pass  # It is there, and the host's turn will wait for it.

    def operation_ready(self, driver: str, member: str = "") -> None:
        with self._asking(driver, member) as cluster:

            def spared() -> None:
                try:
                    cluster.ready()
                except NotRunning:
                    if not (self._host.resumed and cluster.tool.host == self._host.name):
                        raise
                    # The cluster is already doing without it, and only going on can bring it back.
                    cluster.turn.memory["is_out"] = True

            if not cluster.turn.memory.get("is_out"):
                self._wait(cluster, "to spare it", spared)

    def operation_intend(self, driver: str, member: str = "") -> None:
        with self._asking(driver, member) as cluster:
            # A run that pauses between phases would leave every host drained.
            if self._run.workflow.phases[-1] in self._run.settings.phases and not cluster.turn.memory.get(
                "is_out"
            ):
                for key, words in self._wait(cluster, "to answer", cluster.changes_to_make).items():
                    self._host.journal.note_change(self._driver, key, words)

    def operation_change(self, driver: str, member: str = "") -> dict[str, Any]:
        with self._asking(driver, member) as cluster:
            if keys := self._keys(cluster):
                self._wait(cluster, "to let it go", lambda: cluster.change(keys))
            return {"changed": bool(keys)}

    def operation_quiet(self, driver: str, member: str = "") -> None:
        """Pooled connections never end by themselves, so this wait ends in a note."""
        with self._asking(driver, member) as cluster:
            host, keys = self._host, self._keys(cluster)
            seconds = self.variables.read(table.HAPROXY_DRAIN_TIMEOUT, role=host.role)
            since = cluster.turn.memory.setdefault("drained", time.time())
            try:
                Patience(since, seconds, lambda _: None).until(lambda: cluster.quiet(keys) if keys else None)
            except NotYet as reason:
                host.warnings.append(f"It went on after {seconds} s of draining: {reason}.")

    def operation_undo(self, driver: str, member: str = "") -> dict[str, Any]:
        with self._asking(driver, member) as cluster:
            if keys := self._keys(cluster):
                self._wait(cluster, "to take it back", lambda: cluster.undo(keys))
            for key in keys:
                self._host.journal.forget_change(self._driver, key)
            return {"changed": bool(keys)}

    def operation_whole(self, driver: str, member: str = "") -> None:
        with self._asking(driver, member) as cluster:
            self._wait(cluster, "to be whole", cluster.whole, steady=cluster.steady_seconds)
