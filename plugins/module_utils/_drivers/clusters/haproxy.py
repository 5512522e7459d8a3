"""HAProxy from 1.5 on, through the statistics socket of every proxy."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .cluster import Cluster, are
from .tool import Absent, NotRunning, NotYet, Place

_NO_TOOL, _NOT_RUNNING = 127, 3
_GENERATED = "/var/lib/config-data/puppet-generated/haproxy"
_SEND = rf"""
config=/etc/haproxy/haproxy.cfg
[ ! -e {_GENERATED}$config ] || config={_GENERATED}$config
sockets=$(grep -E '^\s*stats\s+socket\s+(unix@)?/' $config) || exit {_NO_TOOL}
set -- "$1" $(echo "$sockets" | grep admin) $sockets
socket=${{4#unix@}}
if command -v socat >/dev/null; then send="socat -t 10 stdio unix-connect:$socket"
elif command -v nc >/dev/null; then send="nc -U $socket"
else exit {_NO_TOOL}; fi
echo "$1" | $send && exit
grep -qsx haproxy /proc/[0-9]*/comm || exit {_NOT_RUNNING}
exit 1
"""
_SERVING = ("UP", "no check")


@dataclass(frozen=True)
class _Server:
    backend: str
    name: str
    number: str
    address: str
    status: str
    sessions: int

    @property
    def serves(self) -> bool:
        """One that has begun to fail its checks, as in "UP 1/3", does not."""
        return self.status in _SERVING

    @property
    def fails(self) -> bool:
        return self.status.startswith("DOWN") or "/" in self.status


class HAProxy(Cluster):
    title, service = "HAProxy", "haproxy"
    place = Place(
        container="haproxy-bundle-.*|haproxy",
        marker=_GENERATED,
        installed="command -v haproxy",
        nearer=f"test -d {_GENERATED} && test -S /var/lib/haproxy/stats && command -v socat",
    )

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return list(members)

    def _send(self, command: str) -> str:
        reply = self.tool.run("sh", "-c", _SEND, "sh", command)
        if reply.status == _NO_TOOL:
            raise Absent(f"{self.tool.host} has no statistics socket, or neither socat nor nc")
        if reply.status == _NOT_RUNNING:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("its socket", reply)
        return reply.output

    def _set(self, servers: Sequence[_Server], state: str, *more: str) -> None:
        """In one line, since TripleO's proxies have dozens of backends."""
        orders = [f"set server {server.backend}/{server.name} state {state}" for server in servers]
        answers = self._send("; ".join([*orders, *more])).splitlines() if orders else ()
        # Most backends have no stick table to clear.
        if complaints := [answer for answer in answers if answer.strip() and "table" not in answer]:
            raise NotYet(f"{self.tool.host} answers 'state {state}' with: {complaints[0]}")

    def _obeys(self) -> bool:
        """It checks the socket's level before it looks for the server."""
        return "Permission denied" not in self._send("set server no/such state ready")

    def _servers(self) -> list[_Server]:
        """None on a proxy that is known not to run, since it then sends nothing anywhere."""
        try:
            text = self._send("show stat")
        except NotRunning:
            return []
        if not text.startswith("# pxname,"):
            raise ValueError(text)
        self.turn.memory.setdefault("running", set()).add(self.tool.host)
        return [
            _Server(
                row["# pxname"],
                row["svname"],
                row["sid"],
                (row.get("addr") or "").rpartition(":")[0].strip("[]"),
                row["status"],
                int(row["scur"]),
            )
            for row in csv.DictReader(text.splitlines())
            if row["svname"] not in ("FRONTEND", "BACKEND") and row["type"] == "2"
        ]

    def _shared(self) -> Iterator[tuple[_Server, list[_Server]]]:
        """Each of the host's servers, with the other hosts' in its backend."""
        servers, host = self._servers(), self.turn.host
        single = re.compile(self.turn.settings["single_backends"])
        for own in servers:
            if host.is_called(own.name, own.address) and not single.match(own.backend):
                peers = [other for other in servers if other.backend == own.backend]
                if others := [other for other in peers if not host.is_called(other.name, other.address)]:
                    yield own, others

    def check_presence(self) -> str:
        if not self._obeys():
            return (
                "HAProxy's socket is not at the level admin, so hosts are checked but not drained. "
                "Set tripleo::haproxy::haproxy_socket_access_level to admin."
            )
        return "" if any(self._shared()) else "No server of HAProxy has this host's name or address."

    def ready(self) -> None:
        turn, excluded = self.turn, {name.partition(".")[0] for name in self.turn.excluded}
        for own, others in self._shared():
            where = f"in the backend {own.backend} on {self.tool.host}"
            if turn.resumed and not own.serves:
                continue
            down = [
                it.name for it in (own, *others) if it.fails and it.name.partition(".")[0] not in excluded
            ]
            if down and any(server.serves for server in (own, *others)):
                raise NotYet(f"{are(down)} down {where}")
            if own.serves and not any(
                it.serves and not turn.is_leaving(it.name, it.address) for it in others
            ):
                raise NotYet(f"{are(other.name for other in others)} drained or leaving {where}")
        if turn.host.is_called(self.tool.host) and not turn.resumed:
            turn.memory["had_no_proxy"] = self.tool.host not in turn.memory.get("running", ())
        if self.tool.host == turn.members[-1] and len(turn.members) > 1:
            staying = {name for name in turn.memory.get("running", ()) if not turn.is_leaving(name)}
            if not staying:
                raise NotYet(
                    f"no proxy runs on {', '.join(n for n in turn.members if not turn.is_leaving(n))}"
                )

    def changes_to_make(self) -> dict[str, str]:
        serving = [own for own, _ in self._shared() if own.serves]
        return {
            json.dumps([self.tool.host, own.backend, own.name]): "drained from HAProxy"
            for own in (serving if serving and self._obeys() else ())
        }

    def _changed(self, keys: Sequence[str]) -> list[_Server]:
        wanted = list(map(json.loads, keys))
        return [
            server for server in self._servers() if [self.tool.host, server.backend, server.name] in wanted
        ]

    def change(self, keys: Sequence[str]) -> None:
        servers = self._changed(keys)
        # A drained server still gets those who stick to it, which for TripleO's database is everyone.
        self._set(
            servers, "drain", *(f"clear table {it.backend} data.server_id eq {it.number}" for it in servers)
        )

    def quiet(self, keys: Sequence[str]) -> None:
        if busy := {server.backend for server in self._changed(keys) if server.sessions}:
            raise NotYet(f"sessions are still open to {', '.join(sorted(busy))}")

    def undo(self, keys: Sequence[str]) -> None:
        with suppress(NotRunning):
            # Upstep never sets MAINT, so someone else has since.
            self._set([it for it in self._changed(keys) if not it.status.startswith("MAINT")], "ready")

    @staticmethod
    def concerns(key: str, host: str) -> bool:
        return bool(json.loads(key)[0] == host)

    def whole(self) -> None:
        if self.turn.host.is_called(self.tool.host) and not self.turn.memory.get("had_no_proxy"):
            self._send("show info")
        for own, others in self._shared():
            if own.fails and any(other.serves for other in others):
                raise NotYet(f"{own.name} fails its check in the backend {own.backend} on {self.tool.host}")
