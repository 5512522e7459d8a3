"""RabbitMQ from 3.6 on. Its tools' tables differ by release, so the node is asked in Erlang."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .cluster import Cluster, are
from .tool import NotRunning, NotYet, Place

_QUESTION = """
Running = rabbit_mnesia:cluster_nodes(running),
Drained = [N || N <- Running, (catch rabbit_maintenance:is_being_drained_local_read(N)) =:= true],
{{own, [node()]}, {all, rabbit_mnesia:cluster_nodes(all)}, {running, Running}, {drained, Drained},
 {serving, [node() || rabbit:is_running()]}, {parted, rabbit_node_monitor:partitions()},
 {version, [list_to_atom(rabbit_misc:version())]}}.
"""
_LIST = re.compile(r"\{(\w+),\[([^\]]*)\]\}")
_NODE_DOWN = re.compile(r"nodedown|unable to (connect to|perform an operation on) node|not running|noproc")
_CAN_DRAIN = (3, 8, 8)
_CRITICAL = 69


@dataclass(frozen=True)
class _Status:
    own: str
    members: list[str]
    running: list[str]
    drained: list[str]
    can_drain: bool


class RabbitMQ(Cluster):
    title, service = "RabbitMQ", "rabbitmq|oslo_messaging_(rpc|notify)"
    place = Place(
        container="rabbitmq-bundle-.*|rabbitmq",
        marker="/var/lib/config-data/puppet-generated/rabbitmq",
        installed="command -v rabbitmqctl",
    )

    def _status(self) -> _Status:
        reply = self.tool.run("rabbitmqctl", "-q", "eval", " ".join(_QUESTION.split()))
        if reply.status and _NODE_DOWN.search(reply.errors + reply.output):
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("rabbitmqctl", reply)
        lists = {
            name: re.findall(r"[^,']+", items) for name, items in _LIST.findall("".join(reply.output.split()))
        }
        if not lists["serving"]:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if lists["parted"]:
            raise NotYet(f"{are(lists['parted'])} in another partition")
        version = tuple(map(int, re.findall(r"\d+", lists["version"][0])))
        return _Status(
            lists["own"][0], lists["all"], lists["running"], lists["drained"], version >= _CAN_DRAIN
        )

    def ready(self) -> None:
        status = self._status()
        self.turn.check_can_spare(status.own, status.members, status.running)
        if len(status.members) == 1 or status.own in status.drained:
            return
        if status.drained:
            raise NotYet(f"{are(status.drained)} in maintenance mode")
        if status.can_drain:
            reply = self.tool.run("rabbitmq-queues", "-q", "check_if_node_is_quorum_critical")
            if reply.status == _CRITICAL:
                raise NotYet(f"a queue would lose its quorum: {reply.quoted}")
            if reply.status:
                raise self.tool.refusal("rabbitmq-queues", reply)
        self._check_mirrors(status.own)

    def _check_mirrors(self, own: str) -> None:
        """From 3.7 on each table has a heading, which names no virtual host and no process."""
        for vhost in self.tool.text("rabbitmqctl", "-q", "list_vhosts").removeprefix("name\n").splitlines():
            columns = ("name", "pid", "slave_pids", "synchronised_slave_pids")
            for line in self.tool.text(
                "rabbitmqctl", "-q", "list_queues", "-p", vhost, *columns
            ).splitlines():
                name, leader, mirrors, in_step = f"{line}\t\t".split("\t")[:4]
                if leader.replace("'", "").startswith(f"<{own}.") and "<" in mirrors and "<" not in in_step:
                    raise NotYet(f"no mirror of the queue {name} is in step, until `rabbitmqctl sync_queue`")

    def changes_to_make(self) -> dict[str, str]:
        status = self._status()
        wanted = status.can_drain and len(status.running) > 1 and status.own not in status.drained
        return {status.own: "in RabbitMQ's maintenance mode"} if wanted else {}

    def change(self, keys: Sequence[str]) -> None:
        self.tool.text("rabbitmq-upgrade", "-q", "drain")

    def undo(self, keys: Sequence[str]) -> None:
        # A restart ends maintenance mode by itself.
        status = self._status()
        if status.own in status.drained:
            self.tool.text("rabbitmq-upgrade", "-q", "revive")

    def whole(self) -> None:
        status, turn = self._status(), self.turn
        away = len(turn.excluded) + len(turn.earlier) + len(turn.later)
        if len(missing := set(status.members) - set(status.running)) > away:
            raise NotYet(f"{are(missing)} down")
