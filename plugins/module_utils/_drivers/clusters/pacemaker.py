"""Pacemaker 1.1 to 2.1, through crm_mon. pcs changes its output with every release."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree import ElementTree

from .cluster import Cluster, are
from .tool import NotRunning, NotYet, Place

_USAGE = 64
_NOT_CONNECTED = (102, 107)
"""The exit statuses of 2.x and of 1.1."""


class Pacemaker(Cluster):
    title, service = "Pacemaker", "pacemaker"
    place = Place(installed="command -v crm_mon && test -e /etc/corosync/corosync.conf")

    def _status(self) -> ElementTree.Element:
        reply = self.tool.run("crm_mon", "--inactive", "--as-xml")
        if reply.status == _USAGE:
            reply = self.tool.run("crm_mon", "--inactive", "--output-as=xml")
        if reply.status in _NOT_CONNECTED:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("crm_mon", reply)
        return ElementTree.fromstring(reply.output)

    def _own_name(self) -> str:
        return self.tool.text("crm_node", "--name")

    def _check_settled(self, status: ElementTree.Element) -> None:
        if status.find("summary/current_dc[@with_quorum='true']") is None:
            raise NotYet(f"{self.tool.host} sees no quorum")
        failed = {
            f"{resource.attrib['id']} on {node.attrib['name']}"
            for resource in status.iterfind("resources//resource[@failed='true']")
            for node in resource.iterfind("node")
        }
        # Pacemaker has given up on these, so they no longer show as failed.
        failed |= {
            f"{failure.attrib['op_key'].rpartition('_start')[0]} on {failure.attrib['node']}"
            for failure in status.iterfind("failures/failure[@task='start']")
        }
        if failed:
            raise NotYet(f"{are(failed)} failed, until `pcs resource cleanup`")
        if self.tool.run("crm_resource", "--wait", "--timeout=10s").status:
            raise NotYet("resources are still moving")

    def ready(self) -> None:
        status, own = self._status(), self._own_name()
        nodes = _nodes(status)
        self.turn.check_can_spare(own, nodes, [name for name, node in nodes.items() if _is_online(node)])
        if len(nodes) > 1 and not _is_resting(nodes[own]) and not self._stand_ins(nodes, own):
            raise NotYet(f"{are(nodes.keys() - {own})} in standby or leaving, and can take nothing over")
        self._check_settled(status)

    def _stand_ins(self, nodes: dict[str, ElementTree.Element], own: str) -> list[str]:
        return [
            name
            for name, node in nodes.items()
            if name != own and not self.turn.is_leaving(name) and _is_online(node) and not _is_resting(node)
        ]

    def changes_to_make(self) -> dict[str, str]:
        if self.turn.plan_leaves_cluster:
            return {}
        nodes, own = _nodes(self._status()), self._own_name()
        wanted = not _is_resting(nodes[own]) and self._stand_ins(nodes, own)
        return {own: "in Pacemaker's standby"} if wanted else {}

    def _standby(self, node: str, *action: str) -> None:
        self.tool.text("crm_attribute", "--node", node, "--name", "standby", "--lifetime", "forever", *action)

    def change(self, keys: Sequence[str]) -> None:
        self._standby(keys[0], "--update", "on")
        self._check_settled(self._status())

    def undo(self, keys: Sequence[str]) -> None:
        self._standby(keys[0], "--delete")
        self.whole()

    def whole(self) -> None:
        status, own = self._status(), self._own_name()
        if not _is_online(_nodes(status)[own]):
            raise NotYet(f"{own} is not online")
        self._check_settled(status)


def _nodes(status: ElementTree.Element) -> dict[str, ElementTree.Element]:
    """Remote nodes and bundles have no vote."""
    return {node.attrib["name"]: node for node in status.iterfind("nodes/node[@type='member']")}


def _is_online(node: ElementTree.Element) -> bool:
    return node.attrib["online"] == "true" and "true" not in map(node.get, ("unclean", "pending", "shutdown"))


def _is_resting(node: ElementTree.Element) -> bool:
    return "true" in map(node.get, ("standby", "maintenance"))
