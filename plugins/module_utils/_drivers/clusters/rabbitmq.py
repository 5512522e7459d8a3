"""RabbitMQ from 3.6 on. It is asked in Erlang: its tools differ by release, and not all are on the path."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .cluster import Cluster, are
from .tool import NotRunning, NotYet, Place

_QUESTION = """
Running = rabbit_mnesia:cluster_nodes(running),
Drained = [N || N <- Running, (catch rabbit_maintenance:is_being_drained_local_read(N)) =:= true],
Critical = [length(rabbit_quorum_queue:list_with_minimum_quorum())
            || rabbit:is_running(), {module, _} <- [code:ensure_loaded(rabbit_maintenance)]],
{{own, [node()]}, {all, rabbit_mnesia:cluster_nodes(all)}, {running, Running}, {drained, Drained},
 {serving, [node() || rabbit:is_running()]}, {parted, rabbit_node_monitor:partitions()},
 {critical, [integer_to_list(N) || N <- Critical, N > 0]}, {version, [list_to_atom(rabbit_misc:version())]}}.
"""
# Of the mirrored queues, those that no node that stays has in full.
_SYNCHRONISE = """
Stays = fun(Copy) -> not lists:member(node(Copy), [node() | [%s]]) end,
Lagging = fun() ->
    [Leader || erlang:function_exported(rabbit_amqqueue, sync_mirrors, 1), Q <- rabbit_amqqueue:list(),
     [{_, Leader}, {_, [_ | _]}, {_, InStep}] <-
         [rabbit_amqqueue:info(Q, [pid, slave_pids, synchronised_slave_pids])],
     not lists:any(Stays, [Leader | InStep])] end,
lists:foreach(fun(Leader) -> rabbit_amqqueue:sync_mirrors(Leader) end, Lagging()),
length(Lagging()).
"""
_LIST = re.compile(r"\{(\w+),\[([^\]]*)\]\}")
_NODE_DOWN = re.compile(r"nodedown|unable to (connect to|perform an operation on) node|not running|noproc")
_CAN_DRAIN = (3, 8, 8)


@dataclass(frozen=True)
class _Status:
    own: str
    members: list[str]
    """Pacemaker's agent takes a node that has stopped off this list."""
    running: list[str]
    drained: list[str]
    critical_queues: int
    can_drain: bool


class RabbitMQ(Cluster):
    title, service = "RabbitMQ", "rabbitmq|oslo_messaging_(rpc|notify)"
    place = Place(
        container="rabbitmq-bundle-.*|rabbitmq",
        marker="/var/lib/config-data/puppet-generated/rabbitmq",
        installed="command -v rabbitmqctl",
    )

    def _evaluate(self, erlang: str) -> str:
        reply = self.tool.run("rabbitmqctl", "-q", "eval", " ".join(erlang.split()))
        if reply.status and _NODE_DOWN.search(reply.errors + reply.output):
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("rabbitmqctl", reply)
        return "".join(reply.output.split())

    def _order(self, function: str) -> None:
        if (answer := self._evaluate(f"rabbit_maintenance:{function}().")) != "ok":
            raise NotYet(f"{self.tool.host} answers '{function}' with: {answer}")

    def _status(self) -> _Status:
        found = _LIST.findall(self._evaluate(_QUESTION))
        lists = {name: re.findall(r"[^,'\"]+", items) for name, items in found}
        if not lists["serving"]:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if lists["parted"]:
            raise NotYet(f"{are(lists['parted'])} in another partition")
        version = tuple(map(int, re.findall(r"\d+", lists["version"][0])))
        critical, own = sum(map(int, lists["critical"])), lists["own"][0]
        return _Status(own, lists["all"], lists["running"], lists["drained"], critical, version >= _CAN_DRAIN)

    def ready(self) -> None:
        status = self.turn.memory["status"] = self._status()
        self.turn.check_can_spare(status.own, status.members, status.running)
        if len(status.members) == 1 or status.own in status.drained:
            return
        if status.drained:
            raise NotYet(f"{are(status.drained)} in maintenance mode")
        if status.critical_queues:
            raise NotYet(f"{status.critical_queues} quorum queue(s) would lose their quorum")

    def _last_status(self) -> _Status:
        """Each question starts an Erlang machine, and `ready` has just asked."""
        status: _Status = self.turn.memory.get("status") or self._status()
        return status

    def hand_over(self) -> None:
        """Under TripleO's policy a new mirror stays behind for as long as old messages are not consumed."""
        leaving = ", ".join(f"'{it}'" for it in self._last_status().running if self.turn.is_leaving(it))
        if lagging := int(self._evaluate(_SYNCHRONISE % leaving)):
            raise NotYet(f"{lagging} queue(s) have no mirror in step on a node that stays")

    def changes_to_make(self) -> dict[str, str]:
        status = self._last_status()
        wanted = status.can_drain and len(status.running) > 1 and status.own not in status.drained
        return {status.own: "in RabbitMQ's maintenance mode"} if wanted else {}

    def change(self, keys: Sequence[str]) -> None:
        self._order("drain")

    def undo(self, keys: Sequence[str]) -> None:
        # A restart ends maintenance mode by itself.
        status = self._status()
        if status.own in status.drained:
            self._order("revive")

    def whole(self) -> None:
        status, turn = self._status(), self.turn
        turn.check_all_are_up(status.members, status.running, but_for=len(turn.earlier) + len(turn.later))
