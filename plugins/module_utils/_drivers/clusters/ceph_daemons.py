"""Ceph's managers and metadata servers, of which some are active and the rest stand by."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .cluster import Turn
from .tool import NotYet

_STANDING_BY = "up:standby-replay"


@dataclass(frozen=True)
class Daemons:
    title: str
    service: str
    active: list[str]
    standing_by: list[str]
    trouble: str = ""

    def _has_own(self, turn: Turn) -> bool:
        return bool(_on(turn.host.is_called, self.active + self.standing_by))

    def is_missed(self, turn: Turn) -> bool:
        """The cluster is in trouble, and lacks the host's own."""
        return bool(self.trouble) and self.service in turn.services and not self._has_own(turn)

    def check_can_spare(self, turn: Turn) -> None:
        if self.trouble:
            raise NotYet(self.trouble)
        if not turn.resumed:
            turn.memory[self.service] = self._has_own(turn)
        # With one such host there can never be a stand-in.
        if len(turn.hosts_of(self.service)) > 1 and (own := _on(turn.host.is_called, self.active)):
            staying = set(self.standing_by) - set(_on(turn.is_leaving, self.standing_by))
            if len(staying) < len(_on(turn.is_leaving, self.active)):
                raise NotYet(f"no {self.title} stands by to take over from {', '.join(own)}")

    def check_whole(self, turn: Turn) -> None:
        expected = turn.memory.get(self.service, self.service in turn.services and bool(self.active))
        if expected and not self._has_own(turn):
            raise NotYet(f"the host's {self.title} is not back")
        if self.trouble:
            raise NotYet(self.trouble)


def _on(is_host: Callable[[str], bool], names: Iterable[str]) -> list[str]:
    """cephadm calls them HOST.SUFFIX and SERVICE.HOST.SUFFIX."""
    return [name for name in names if any(map(is_host, name.split(".")))]


def managers(dump: Mapping[str, Any]) -> Daemons:
    active = [dump["active_name"]] if dump["available"] else []
    standing_by = [it["name"] for it in dump["standbys"]]
    return Daemons("manager", "ceph_mgr", active, standing_by, "" if active else "no manager is active")


def metadata_servers(dump: Mapping[str, Any]) -> Daemons:
    active, standing_by, trouble = [], [it["name"] for it in dump["standbys"]], ""
    for system in (it["mdsmap"] for it in dump["filesystems"]):
        servers = system["info"].values()
        standing_by += [it["name"] for it in servers if it["state"] == _STANDING_BY]
        working = [it["name"] for it in servers if it["state"] == "up:active"]
        if len(working) < len(system["in"]):
            trouble = f"the file system {system['fs_name']} lacks an active metadata server"
        active += working
    return Daemons("metadata server", "ceph_mds", active, standing_by, trouble)
