"""TripleO's procedure for a minor update. Each of its parts is an ordinary run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict

NAME, TITLE = "minor_update", "Whole minor update"
WORKFLOWS = ("update", "external_update")


@dataclass(frozen=True)
class Part:
    title: str
    tag: str = ""
    """Of the external tasks."""
    role: str = ""
    """One that has the tag inside, where the templates do not show it."""

    @property
    def workflow(self) -> str:
        return WORKFLOWS[bool(self.tag)]


NODES = "nodes"
PARTS = {
    "images": Part(
        "Put the new images in the undercloud's registry",
        "container_image_prepare",
        role="tripleo_container_image_prepare",
    ),
    "ovn": Part("Update ovn-controller on all hosts, before its databases", "ovn"),
    NODES: Part("Update the nodes, controllers first"),
    "ceph": Part("Update Ceph", "ceph"),
    "migrations": Part("Run the online data migrations", "online_upgrade"),
}
BEFORE = (
    "Back up the cloud: openstack overcloud backup, or your own tool",
    "For an undo, keep the present config-download folder, and the present packages and images",
    "Set the repositories, and update the undercloud: openstack undercloud upgrade",
)
AFTER = (
    "If your release has it, with your deploy command's options: openstack overcloud update converge",
    "Reboot the hosts that need it: upstep reboot",
)


class PartEntry(TypedDict):
    name: str
    title: str
    command: str
    """Runs this part alone."""


class Outline(TypedDict):
    """One site's minor update."""

    parts: list[PartEntry]
    before: list[str]
    after: list[str]
    """With ``before``, what is left to the operator."""
