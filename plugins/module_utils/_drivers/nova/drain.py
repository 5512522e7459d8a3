"""Live-migrates every server off a compute host."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..._base.errors import UpstepError
from .api import Api, ApiError

Server = Mapping[str, Any]

_MOVABLE = ("ACTIVE", "PAUSED")
_STOPPED = ("SHUTOFF", "SUSPENDED")
_OVER = ("completed", "done", "finished", "confirmed", "reverted", "cancelled", "error", "failed")
_TASK = "OS-EXT-STS:task_state"
# nova also answers 409 for a server that can never move, such as one with encrypted memory.
_MAX_CONFLICTS = 5
_AFTERWARDS = "Then run again. Meanwhile the host stays disabled, and its services keep running."


@dataclass
class Drain:
    """All that it needs to go on after a crash is in nova: it waits for moves that it did not start."""

    api: Api
    host: str
    parallel: int = 1
    leave_stopped: bool = False
    _seen: set[str] = field(default_factory=set)
    _asked: list[str] = field(default_factory=list)
    _conflicts: Counter[str] = field(default_factory=Counter)

    def preview(self) -> list[str]:
        """The servers that would move. Refuses if one cannot."""
        return [server["id"] for server in self._to_move()]

    def run(self, *, timeout: float, interval: float) -> list[str]:
        """Returns the servers that it moved, once the host is empty."""
        deadline = time.monotonic() + timeout
        while True:
            # Moves first: a server that arrives between the two questions then shows in the second.
            unfinished = self._unfinished_moves()
            servers = self._to_move()
            if not servers and not unfinished:
                self._check_arrivals()
                return self._asked
            if time.monotonic() >= deadline:
                raise UpstepError(
                    f"{self.host} is not empty after {timeout:g} s: "
                    f"{_listed(servers) or ', '.join(unfinished)}.",
                    fix=f"Let the migrations end, or raise upstep_nova_drain_timeout. {_AFTERWARDS}",
                )
            self._start_moves(servers)
            time.sleep(interval)

    def _to_move(self) -> list[Server]:
        servers: list[Server] = [
            server
            for server in self.api.servers(self.host)
            if _busy(server) or not (self.leave_stopped and server["status"] in _STOPPED)
        ]
        self._seen.update(server["id"] for server in servers)
        idle = [server for server in servers if not _busy(server)]
        if returned := [server for server in idle if server["id"] in self._asked]:
            raise UpstepError(
                f"The live migration off {self.host} failed for {_listed(returned)}.",
                fix=f"See `openstack server event list`, and move or stop the server. {_AFTERWARDS}",
            )
        if fixed := [server for server in idle if server["status"] not in _MOVABLE]:
            raise UpstepError(
                f"These servers on {self.host} cannot be live-migrated: {_listed(fixed)}.",
                fix="Move, repair or delete them; upstep_nova_leave_stopped lets stopped and suspended "
                f"ones stay. {_AFTERWARDS}",
            )
        return servers

    def _start_moves(self, servers: list[Server]) -> None:
        moving = sum(server[_TASK] == "migrating" for server in servers)
        for server in [server for server in servers if not _busy(server)][: max(0, self.parallel - moving)]:
            try:
                self.api.live_migrate(server["id"])
            except ApiError as error:
                # Its owner deleted it, or began something else, since the list was read.
                self._conflicts[server["id"]] += 1
                if error.status in (404, 409) and self._conflicts[server["id"]] < _MAX_CONFLICTS:
                    continue
                raise UpstepError(
                    f"{_listed([server])} cannot leave {self.host}. {error.message}",
                    fix=f"Make room on another compute, or move or stop the server. {_AFTERWARDS}",
                ) from error
            self._asked.append(server["id"])

    def _unfinished_moves(self) -> list[str]:
        """Servers on their way here, and those that have left while this host still cleans up."""
        by_age = sorted(self.api.migrations(self.host), key=lambda move: move["id"])
        latest = {move["instance_uuid"]: move for move in by_age}
        return [
            f"the migration of {server_id} is {move['status']}"
            for server_id, move in latest.items()
            if move["status"] not in _OVER and self._is_live(move)
        ]

    def _is_live(self, move: Mapping[str, Any]) -> bool:
        """Old clouds keep records of migrations that never ended; their servers are idle or gone."""
        server = self.api.server(move["instance_uuid"])
        if server is None:
            return False
        return _busy(server) or (server["id"] in self._seen and move["source_compute"] == self.host)

    def _check_arrivals(self) -> None:
        arrived = filter(None, map(self.api.server, self._asked))
        if broken := [server for server in arrived if server["status"] == "ERROR"]:
            raise UpstepError(
                f"These servers left {self.host} and are now in error: {_listed(broken)}.",
                fix=f"Repair them. {_AFTERWARDS}",
            )


def _busy(server: Server) -> bool:
    return bool(server[_TASK]) or server["status"] == "BUILD"


def _listed(servers: Iterable[Server]) -> str:
    return ", ".join(f"{s['name']} ({s['id']}, {s[_TASK] or s['status']})" for s in servers)
