"""Galera, through each member's own status. HAProxy's driver takes a member out of the load balancer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .cluster import Cluster
from .tool import Absent, NotRunning, NotYet, Place

_NO_SERVER = "ERROR 2002"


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
            raise Absent(f"the database on {self.tool.host} is no cluster")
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

    def whole(self) -> None:
        self._size(len(self.turn.members) - len(self.turn.earlier) - len(self.turn.later))


def _lacks_galera(status: Mapping[str, str]) -> bool:
    """MariaDB then lists the provider with no value, and MySQL lists nothing."""
    return not status or status.get("provider_name") in ("", "none")
