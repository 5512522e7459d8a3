"""Swift's storage servers, through the healthcheck and recon middleware of each."""

from __future__ import annotations

import configparser
import json
from collections.abc import Sequence

from .cluster import Cluster, are
from .tool import Absent, NotRunning, NotYet, Place

_SERVERS = {"account": 6202, "container": 6201, "object": 6200}
# Only the addresses: the files may hold secrets.
_BINDINGS = """
for folder in /var/lib/config-data/puppet-generated/swift/etc/swift /etc/swift; do
    [ -e $folder/object-server.conf ] || continue
    for server in account container object; do
        [ -e $folder/$server-server.conf ] || continue
        echo "[$server]"
        grep -E '^bind_(ip|port) *=' $folder/$server-server.conf
    done
    break
done
true
"""
_REFUSED = 7


class Swift(Cluster):
    title, service = "Swift", "swift_storage"
    place = Place(installed="command -v curl")

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([host, *members]))

    def _servers(self) -> dict[str, str]:
        found = configparser.ConfigParser(strict=False, interpolation=None)
        found.read_string(self.tool.text("sh", "-c", _BINDINGS))
        if not found.sections():
            raise Absent(f"no storage server is configured on {self.tool.host}")
        return {
            name: f"http://{_reachable(found[name].get('bind_ip', ''))}:{found[name].get('bind_port', port)}"
            for name, port in _SERVERS.items()
            if name in found
        }

    def _get(self, server: str, url: str) -> str:
        reply = self.tool.run(
            "curl", "--silent", "--show-error", "--globoff", "--noproxy", "*", "-m", "20", url
        )
        if reply.status == _REFUSED:
            raise NotRunning(f"its {server} server is not running on {self.tool.host}")
        if reply.status:
            raise self.tool.refusal("curl", reply)
        return reply.output

    def _unmounted(self) -> set[str]:
        """Raises unless every server on the host is well."""
        servers = self._servers()
        for name, url in servers.items():
            if (answer := self._get(name, f"{url}/healthcheck")) != "OK":
                raise NotYet(f"its {name} server on {self.tool.host} says {answer[:80]!r}, and not OK")
        answer = self._get("object", f"{servers['object']}/recon/unmounted")
        # The recon middleware is optional.
        return {drive["device"] for drive in json.loads(answer)} if answer.startswith("[") else set()

    def check_presence(self) -> str:
        self._servers()
        return ""

    def ready(self) -> None:
        self.turn.check_can_spare(None, self.turn.members, self.turn.members)
        # The host itself is asked first. A plain folder, TripleO's default, always counts as unmounted.
        self.turn.memory.setdefault("unmounted", self._unmounted())

    def whole(self) -> None:
        now = self._unmounted()
        if lost := now - self.turn.memory.get("unmounted", now):
            raise NotYet(f"{are(lost)} no longer mounted on {self.tool.host}")


def _reachable(address: str) -> str:
    address = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address).strip("[]")
    return f"[{address}]" if ":" in address else address
