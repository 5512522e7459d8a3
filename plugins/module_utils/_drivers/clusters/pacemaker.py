"""Pacemaker, with its bundles, remote nodes and fencing, and TripleO's shutdown lock."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from xml.etree import ElementTree

from ..._base.errors import UpstepError
from .cluster import Cluster, are
from .pacemaker_status import Node, Service, Status
from .tool import NotRunning, NotYet, Place

_USAGE = 64
_NOT_CONNECTED = (102, 107)
"""The exit statuses of 2.x and of 1.1."""
_FENCING, _BAN, _LOCK = "stonith-enabled", "upstep-ban", "tripleo-shutdown-lock"


class Pacemaker(Cluster):
    title, service = "Pacemaker", "pacemaker"
    place = Place(installed="command -v crm_mon && test -e /etc/corosync/corosync.conf")
    shared = (_FENCING,)

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        """A remote node cannot see the cluster while it is out of it."""
        return [host if host in members else members[0]]

    def _status(self) -> Status:
        reply = self.tool.run("crm_mon", "--inactive", "--as-xml")
        if reply.status == _USAGE:
            reply = self.tool.run("crm_mon", "--inactive", "--output-as=xml")
        if reply.status in _NOT_CONNECTED:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("crm_mon", reply)
        return Status(reply.output)

    def _own(self, status: Status) -> Node:
        host = self.turn.host
        if name := next(filter(host.is_called, status.nodes), None):
            return status.nodes[name]
        if not host.is_called(self.tool.host):
            raise NotYet(f"it knows no node called {' or '.join(sorted(host.names))}")
        return status.nodes[self.tool.text("crm_node", "--name")]

    def check_presence(self) -> str:
        if self._status().fences and not self.turn.settings["fencing"]:
            raise UpstepError(
                "Pacemaker's fencing is on, and may power off a host in the middle of its update.",
                fix="Set upstep_fencing to suspend, which turns it off during each host's turn, or to keep.",
            )
        return ""

    def ready(self) -> None:
        turn, status = self.turn, self._status()
        own = self._own(status)
        if status.fences and not turn.settings["fencing"]:
            raise NotYet("fencing is on, and upstep_fencing is not set")
        self._check_in_charge(status, own)
        if not (own.is_online or turn.resumed):
            raise NotYet(f"{own.name} is down")
        if _carries_services(status, own):
            self._check_others_can_take_over(status, own)
            self._check_services(status, without=[own.name] if turn.resumed else [])
            self._check_lock(status, but_for=[own.name])
            self._check_settled(status)
        if not turn.resumed:
            turn.memory["ran"] = {it.name for it in status.services if it.hosts}

    def _check_in_charge(self, status: Status, own: Node) -> None:
        if not status.has_quorum:
            raise NotYet(f"{self.tool.host} sees no quorum")
        if status.in_maintenance or own.in_maintenance:
            who = "the cluster" if status.in_maintenance else own.name
            raise NotYet(f"{who} is in maintenance mode, in which no resource moves or starts")

    def _check_others_can_take_over(self, status: Status, own: Node) -> None:
        turn, voters = self.turn, [node for node in status.nodes.values() if node.votes]
        if own.votes:
            turn.check_can_spare(
                own.name, [it.name for it in voters], [it.name for it in voters if it.is_online]
            )
            if len(voters) > 1 and own.takes_work and not self._stand_ins(status, own):
                others = [node.name for node in voters if node != own]
                raise NotYet(f"{are(others)} in standby or leaving, and can take nothing over")
        connected = {service.name for service in status.services}
        if down := [
            node.name
            for node in status.nodes.values()
            if node.name in connected and not node.is_online and node != own and not turn.is_away(node.name)
        ]:
            raise NotYet(f"the remote node {are(down)} down")
        for service in status.services:
            places = min(service.replicas, len(status.meant_for(service.name)))
            if (
                places > 1
                and own.name in service.hosts
                and all(map(turn.is_leaving, {*service.hosts} - {own.name}))
            ):
                raise NotYet(f"no other replica of {service.name} would be left")

    def _stand_ins(self, status: Status, own: Node) -> list[Node]:
        staying = (it for it in status.nodes.values() if it != own and not self.turn.is_leaving(it.name))
        return [node for node in staying if node.votes and node.takes_work]

    def _check_services(self, status: Status, without: Collection[str] = ()) -> None:
        """A replica can be stopped with nothing failed, as after a ban."""
        turn = self.turn
        if failed := [
            f"{resource} on {node}"
            for resource, node in status.failures
            if not (turn.is_excluded(resource) or turn.is_excluded(node))
        ]:
            raise NotYet(f"{are(failed)} failed, until `pcs resource cleanup`")
        for service in status.services:
            nodes = (node for node in status.meant_for(service.name) if node.takes_work)
            places = {it.name for it in nodes if it.name not in without and not turn.is_away(it.name)}
            if len(service.hosts) < service.replicas and (idle := places - set(service.hosts)):
                raise NotYet(f"{service.name} is stopped on {', '.join(sorted(idle))}")
            if service.lacks_leader:
                raise NotYet(f"no copy of {service.name} is promoted")

    def _check_settled(self, status: Status) -> None:
        """`crm_resource --wait` guesses with its own version's scheduler. The coordinator knows."""
        # It never stops trying to connect to a dead remote node.
        if (moving := status.moving) and all(map(self.turn.is_excluded, moving)):
            return
        answer = self.tool.text("crmadmin", "--status", status.coordinator)
        if (state := re.findall(r"\bS_[A-Z_]+", answer)[0]) != "S_IDLE":
            what = ", ".join(f"{name} is {doing}" for name, doing in sorted(moving.items()))
            raise NotYet(
                f"resources are still moving: {what or f'{status.coordinator} is in the state {state}'}"
            )

    def _lock(self) -> str:
        """As OWNER:EXPIRY, if it is held."""
        properties = ElementTree.fromstring(self.tool.text("cibadmin", "--query", "--scope", "crm_config"))
        for pair in properties.iterfind(f".//nvpair[@name='{_LOCK}']"):
            if int(pair.attrib["value"].partition(":")[2]) > int(self.tool.text("date", "+%s")):
                return pair.attrib["value"]
        return ""

    def _check_lock(self, status: Status, but_for: Collection[str]) -> None:
        owner = self._lock().partition(":")[0]
        # TripleO's script takes it from a node that has stopped.
        if (
            owner
            and owner not in but_for
            and not (owner in status.nodes and not status.nodes[owner].is_online)
        ):
            raise NotYet(f"{owner} holds TripleO's shutdown lock")

    def changes_to_make(self) -> dict[str, str]:
        turn, changes = self.turn, {}
        # In this order: a host forgets its record only after it has turned fencing on again.
        suspended = turn.settings["fencing"] == "suspend" and turn.is_shared(_FENCING)
        status = self._status()
        if suspended or (turn.settings["fencing"] == "suspend" and status.fences):
            changes[_FENCING] = "Pacemaker's fencing is off"
        own = self._own(status)
        if own.takes_work and _carries_services(status, own) and self._stand_ins(status, own):
            # As a node stops, TripleO's constraints stop its proxy seconds before they move the address.
            addresses = [it.name for it in status.services if it.is_address and own.name in it.hosts]
            changes |= {f"{_BAN} {name} {own.name}": f"{name} is banned from it" for name in addresses}
            changes |= {} if turn.plan_leaves_cluster else {own.name: "in Pacemaker's standby"}
        return changes

    @staticmethod
    def is_brief(key: str) -> bool:
        return key.startswith(f"{_BAN} ")

    def _set(self, key: str, *, changed: bool) -> None:
        if key == _FENCING:
            self.tool.text("crm_attribute", "--name", key, "--update", "false" if changed else "true")
        elif self.is_brief(key):
            # Under our own id: `crm_resource --clear` would take the operator's constraints too.
            name, (_, resource, node) = key.replace(" ", "-"), key.split()
            ban = f'<rsc_location id="{name}" rsc="{resource}" node="{node}" score="-INFINITY"/>'
            action = ("--modify", "--allow-create") if changed else ("--delete",)
            self.tool.text("cibadmin", *action, "--scope", "constraints", "--xml-text", ban)
        else:
            action = ("--update", "on") if changed else ("--delete",)
            self.tool.text(
                "crm_attribute", "--node", key, "--name", "standby", "--lifetime", "forever", *action
            )

    def change(self, keys: Sequence[str]) -> None:
        bans, standby = list(filter(self.is_brief, keys)), self._standby_in(keys)
        for key in (key for key in keys if key not in standby):
            self._set(key, changed=True)
        status = self._status()
        if _FENCING in keys and status.fences:
            raise NotYet("fencing is still on")
        if bans:
            self._check_left(status, lambda service: any(key.split()[1] == service.name for key in bans))
        for key in standby:
            self._set(key, changed=True)
            self._check_left(self._status(), lambda service: True)

    def _standby_in(self, keys: Sequence[str]) -> list[str]:
        return [key for key in keys if key != _FENCING and not self.is_brief(key)]

    def _check_left(self, status: Status, must_leave: Callable[[Service], bool]) -> None:
        own = self._own(status).name
        if left := [it.name for it in status.services if own in it.hosts and must_leave(it)]:
            raise NotYet(f"{are(left)} still on {own}")
        self._check_settled(status)

    def undo(self, keys: Sequence[str]) -> None:
        for key in keys:
            self._set(key, changed=False)
        if self._standby_in(keys):
            self.whole()

    def whole(self) -> None:
        turn, status = self.turn, self._status()
        own = self._own(status)
        if not own.is_online:
            raise NotYet(f"{own.name} is not online")
        self._check_in_charge(status, own)
        if not _carries_services(status, own):
            if failed := [resource for resource, node in status.failures if own.name in (resource, node)]:
                raise NotYet(f"{are(failed)} failed, until `pcs resource cleanup`")
            return
        if turn.plan_leaves_cluster:
            self._release_lock(own)
        self._check_lock(status, but_for=list(filter(turn.is_away, status.nodes)))
        self._check_services(status)
        ran = {name for name in turn.memory.get("ran", ()) if not turn.is_away(name)}
        if stopped := [it.name for it in status.services if not it.hosts and it.name in ran]:
            raise NotYet(f"{are(stopped)} stopped")
        self._check_settled(status)

    def _release_lock(self, own: Node) -> None:
        """TripleO's own release does nothing, and succeeds, if it comes before Pacemaker answers."""
        if (lock := self._lock()).partition(":")[0] == own.name:
            entry = f"//cluster_property_set/nvpair[@name='{_LOCK}' and @value='{lock}']/.."
            self.tool.text("cibadmin", "--delete", "--xpath", entry)


def _carries_services(status: Status, node: Node) -> bool:
    """A remote node of instance HA does not."""
    bundles = (service for service in status.services if service.replicas)
    return node.votes or any(node in status.meant_for(bundle.name) for bundle in bundles)
