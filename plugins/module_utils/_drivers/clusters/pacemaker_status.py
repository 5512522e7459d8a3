"""What crm_mon says, from Pacemaker 1.1 to 2.1. pcs changes its output with every release."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

_FOLLOWING = ("Slave", "Unpromoted")
_LEADING = ("Master", "Promoted")
_RUNNING = ("Started", *_FOLLOWING, *_LEADING)


@dataclass(frozen=True)
class Node:
    name: str
    votes: bool
    """A remote node does not."""
    is_online: bool
    in_standby: bool
    in_maintenance: bool

    @property
    def takes_work(self) -> bool:
        return self.is_online and not (self.in_standby or self.in_maintenance)


@dataclass(frozen=True)
class Service:
    """A bundle, a clone or a lone resource, which is meant to run."""

    name: str
    hosts: list[str]
    """One for each copy that runs."""
    replicas: int = 0
    """Only a bundle tells how many it wants."""
    lacks_leader: bool = False
    is_address: bool = False


class Status:
    def __init__(self, text: str) -> None:
        self._root = root = fromstring(text)
        (leader,), (options,) = root.findall("summary/current_dc"), root.findall("summary/cluster_options")
        self.has_quorum, self.coordinator = leader.get("with_quorum") == "true", leader.get("name", "")
        self.fences = options.attrib["stonith-enabled"] == "true"
        self.in_maintenance = options.get("maintenance-mode") == "true"
        # The others are the guests inside bundles.
        nodes = (it for it in root.iterfind("nodes/node") if "id_as_resource" not in it.attrib)
        running = {it.attrib["id"] for it in root.iterfind("resources//resource") if _runs(it)}
        self.nodes = {node.attrib["name"]: _node(node, running) for node in nodes}

    @property
    def services(self) -> Iterator[Service]:
        for top in (*self._root.iterfind("resources/*"), *self._root.iterfind("resources/group/resource")):
            parts = [it for it in top.iter("resource") if _is_wanted(it)]
            if top.tag == "group" or not parts or parts[0].attrib["resource_agent"].startswith("stonith:"):
                continue
            copies = top.findall("replica") if top.tag == "bundle" else parts
            if top.tag == "bundle" and len(parts) < len(list(top.iter("resource"))):
                continue
            roles = {part.get("role") for part in parts}
            yield Service(
                top.attrib["id"],
                [host for copy in copies if _runs(copy) for host in self._hosts(copy)],
                len(copies) if top.tag == "bundle" else 0,
                lacks_leader=not roles.isdisjoint(_FOLLOWING) and roles.isdisjoint(_LEADING),
                is_address=top.get("resource_agent", "").endswith(":IPaddr2")
                and top.get("managed") == "true",
            )

    def _hosts(self, element: Element) -> set[str]:
        return {node.attrib["name"] for node in element.iter("node")} & self.nodes.keys()

    def meant_for(self, bundle: str) -> list[Node]:
        """TripleO marks the nodes of galera-bundle with galera-role, and so on."""
        role = f"{bundle.removeprefix('openstack-').removesuffix('-bundle')}-role"
        marked = [
            self.nodes[node.attrib["name"]]
            for node in self._root.iterfind("node_attributes/node")
            if any((it.get("name"), it.get("value")) == (role, "true") for it in node)
        ]
        return marked or [node for node in self.nodes.values() if node.votes]

    @property
    def failures(self) -> set[tuple[str, str]]:
        """Resources, each with its node."""
        failed = {
            (resource.attrib["id"], node.attrib["name"])
            for resource in self._root.iterfind("resources//resource[@failed='true']")
            for node in resource.iterfind("node")
        }
        # Pacemaker has given up on these, so they no longer show as failed.
        return failed | {
            (failure.attrib["op_key"].rpartition("_start")[0], failure.attrib["node"])
            for failure in self._root.iterfind("failures/failure[@task='start']")
        }

    @property
    def moving(self) -> dict[str, str]:
        """What is being done to each resource."""
        return {
            it.attrib["id"]: it.get("pending", it.attrib["role"]).lower()
            for it in self._root.iterfind("resources//resource")
            if "pending" in it.attrib or it.attrib["role"].endswith("ing")
        }


def _node(element: Element, running: set[str]) -> Node:
    name, votes = element.attrib["name"], element.attrib["type"] == "member"
    unsure = "true" in map(element.get, ("unclean", "pending", "shutdown"))
    return Node(
        name,
        votes,
        # A dead remote node is called online for as long as Pacemaker tries to connect to it.
        is_online=element.attrib["online"] == "true" and not unsure and (votes or name in running),
        in_standby=element.get("standby") == "true",
        in_maintenance=element.get("maintenance") == "true",
    )


def _is_wanted(resource: Element) -> bool:
    return resource.get("target_role") != "Stopped" and resource.get("orphaned") != "true"


def _runs(copy: Element) -> bool:
    return all(it.get("role") in _RUNNING for it in copy.iter("resource"))
