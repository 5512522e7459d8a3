"""Galera, through each member's own status."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence

from .cluster import Cluster
from .tool import NoCluster, NotRunning, NotYet, Place, Tool

_NO_SERVER = "ERROR 2002"
_CHECK = "tripleo_clustercheck"
"""The unit that answers HAProxy's checks."""
_SECONDS_TO_NOTICE = 5
"""TripleO's proxies check each second, and give up on a server after three failures."""


class Galera(Cluster):
    title, service = "Galera", "mysql|mariadb|galera"
    place = Place(
        container="galera-bundle-.*|mysql",
        marker="/var/lib/config-data/puppet-generated/mysql",
        installed="command -v mysql && test -d /var/lib/mysql",
    )

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([host, *members]))

    def _status(self) -> dict[str, str]:
        query = "SHOW GLOBAL STATUS LIKE 'wsrep%'"
        reply = self.tool.run("mysql", "--batch", "--skip-column-names", "--connect-timeout=10", "-e", query)
        if reply.status and _NO_SERVER in reply.errors + reply.output:
            raise NotRunning(f"it is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("mysql", reply)
        pairs = (line.partition("\t") for line in reply.output.splitlines())
        return {name.lower().removeprefix("wsrep_"): value for name, _, value in pairs}

    def check_presence(self) -> str:
        if _lacks_galera(self._status()):
            raise NoCluster(f"the database on {self.tool.host} is no cluster")
        return ""

    def _size(self, at_least: int) -> int:
        status, host = self._status(), self.tool.host
        if len(self.turn.members) == 1 and _lacks_galera(status):
            return 1
        if status["cluster_status"] != "Primary":
            raise NotYet(f"{host} is not in the primary component")
        if status["local_state_comment"] != "Synced" or status["ready"] != "ON":
            raise NotYet(f"{host} is {status['local_state_comment']}, and not Synced")
        if (size := int(status["cluster_size"])) < at_least:
            raise NotYet(f"{host} sees {size} of {at_least} members")
        return size

    def ready(self) -> None:
        turn = self.turn
        # Only the member that is down can be named, so the count waits until all have answered.
        own = turn.memory.setdefault("own", self.tool.host)
        if self.tool.host != self.hosts_to_ask(own, turn.members)[-1]:
            self._size(1)
            return
        size = self._size(len(turn.members))
        total, staying = max(size, len(turn.members) + len(turn.excluded)), size - 1
        if total > 2 and staying <= total // 2:
            raise NotYet(f"only {staying} of its {total} members would be left")

    @property
    def _host(self) -> Tool:
        return Tool(self.tool.execute, self.tool.host, Place())

    def changes_to_make(self) -> dict[str, str]:
        """Without a drain, the proxies would go on sending clients here for seconds after it has stopped."""
        wanted = not self.turn.is_drained and len(self.turn.members) > 1
        if wanted and not self._host.run("systemctl", "is-active", "--quiet", _CHECK).status:
            return {_CHECK: f"{_CHECK} is stopped"}
        return {}

    def change(self, keys: Sequence[str]) -> None:
        if "unchecked" not in self.turn.memory:
            self._host.text("systemctl", "stop", _CHECK)
        if time.time() - self.turn.memory.setdefault("unchecked", time.time()) < _SECONDS_TO_NOTICE:
            raise NotYet("the proxies are moving its clients to another member")

    def undo(self, keys: Sequence[str]) -> None:
        # The steps may have removed it.
        if not self._host.run("systemctl", "cat", _CHECK).status:
            self._host.text("systemctl", "start", _CHECK)

    def whole(self) -> None:
        self._size(len(self.turn.members) - len(self.turn.earlier) - len(self.turn.later))


def _lacks_galera(status: Mapping[str, str]) -> bool:
    """MariaDB then lists the provider with no value, and MySQL lists nothing."""
    return not status or status.get("provider_name") in ("", "none")
