"""Ceph from Luminous on. A monitor's host is asked, since TripleO gives the others no admin key."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .ceph_daemons import Daemons, managers, metadata_servers
from .cluster import Cluster, Member, are
from .tool import NotYet, Place, Reply

_SCRIPT = Path(__file__).with_name("ceph.sh").read_text(encoding="utf-8")
_CEPH = ("sh", "-c", _SCRIPT, "ceph", "--connect-timeout", "20")
_CATCHING_UP = ("recover", "backfill", "peering")


class Ceph(Cluster):
    title, service = "Ceph", "ceph_mon"
    place = Place(
        container="ceph-mon-.*",
        marker="/etc/systemd/system/ceph-mon@.service",
        installed="{ command -v ceph && ls /etc/ceph/*.conf; } "
        "|| { command -v cephadm && ls /var/lib/ceph/*/mon.*/unit.image; }",
    )
    # OSDs report their placement groups every five seconds.
    steady_seconds = 6

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return [next((name for name in members if name != host), host)]

    def _order(self, *words: str) -> str:
        reply = self.tool.run(*_CEPH, *words)
        if reply.status:
            raise NotYet(f"ceph fails on {self.tool.host}: {_last_line(reply)}")
        return reply.output

    def _ask(self, *words: str) -> Any:
        return json.loads(self._order("--format", "json", *words))

    def _monitors(self) -> tuple[str | None, list[str], list[str]]:
        """The host's own, all, and those in the quorum."""
        status = self._ask("quorum_status")
        names = [monitor["name"] for monitor in status["monmap"]["mons"]]
        return next(filter(self.turn.host.is_called, names), None), names, list(status["quorum_names"])

    def _osds(self) -> list[dict[str, Any]]:
        hosts = {
            number: host for host, numbers in self._ask("node", "ls", "osd").items() for number in numbers
        }
        return [{**osd, "host": hosts.get(osd["osd"], "")} for osd in self._ask("osd", "dump")["osds"]]

    def _own(self, osds: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        own = _on([self.turn.host], osds)
        if not own and "ceph_osd" in self.turn.services:
            raise NotYet(f"it knows no OSD on a host called {' or '.join(sorted(self.turn.host.names))}")
        return own

    def _daemons(self) -> list[Daemons]:
        return [managers(self._ask("mgr", "dump")), metadata_servers(self._ask("fs", "dump"))]

    def _check_health(self, *, clean: bool, caught_up: bool) -> None:
        status = self._ask("status")
        if status["health"]["status"] not in ("HEALTH_OK", "HEALTH_WARN"):
            raise NotYet(f"its health is {status['health']['status']}: {_errors(status['health'])}")
        if not status["mgrmap"]["available"]:
            raise NotYet("no manager is active, so the state of the placement groups is unknown")
        for entry in status["pgmap"].get("pgs_by_state", ()):
            name = entry["state_name"]
            flags = name.split("+")
            lagging = "clean" not in flags if clean else caught_up and any(it in name for it in _CATCHING_UP)
            if "active" not in flags or "stale" in flags or lagging:
                raise NotYet(f"{entry['count']} placement groups are {name}")

    def ready(self) -> None:
        turn, (monitor, monitors, quorum) = self.turn, self._monitors()
        if monitor and not (turn.resumed and monitor not in quorum):
            turn.check_can_spare(monitor, monitors, quorum)
        osds = self._osds()
        own = self._own(osds)
        if turn.resumed and not all(osd["up"] for osd in own if osd["in"]):
            return
        leaving = _on([turn.host, *turn.earlier], osds)
        down = [osd for osd in osds if osd["in"] and not osd["up"] and (osd in own or osd not in leaving)]
        if own and down:
            raise NotYet(f"{_named(down)} down")
        kinds = self._daemons()
        if not (turn.resumed and any(daemons.is_missed(turn) for daemons in kinds)):
            self._check_health(clean=bool(own) and not turn.earlier, caught_up=bool(own))
            for daemons in kinds:
                daemons.check_can_spare(turn)
        # A cluster on one host can never spare it.
        if 0 < len(own) < len(osds):
            reply = self.tool.run(*_CEPH, "osd", "ok-to-stop", *(str(osd["osd"]) for osd in leaving))
            if reply.status:
                raise NotYet(f"{_named(leaving)} not ok to stop: {_last_line(reply)}")

    def changes_to_make(self) -> dict[str, str]:
        unset = [osd for osd in self._own(self._osds()) if "noout" not in osd["state"]]
        return {str(osd["osd"]): f"noout is set on osd.{osd['osd']}" for osd in unset}

    def change(self, keys: Sequence[str]) -> None:
        self._order("osd", "add-noout", *keys)

    def _check_osds_are_up(self) -> bool:
        own = self._own(self._osds())
        if down := [osd for osd in own if osd["in"] and not osd["up"]]:
            raise NotYet(f"{_named(down)} down")
        return bool(own)

    def undo(self, keys: Sequence[str]) -> None:
        self._check_osds_are_up()
        self._order("osd", "rm-noout", *keys)

    def whole(self) -> None:
        monitor, _, quorum = self._monitors()
        if monitor and monitor not in quorum:
            raise NotYet(f"the monitor {monitor} is not in the quorum")
        has_osds = self._check_osds_are_up()
        for daemons in self._daemons():
            daemons.check_whole(self.turn)
        self._check_health(clean=has_osds and not (self.turn.earlier or self.turn.later), caught_up=has_osds)


def _on(members: Sequence[Member], osds: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [osd for osd in osds if any(member.is_called(osd["host"]) for member in members)]


def _named(osds: Iterable[dict[str, Any]]) -> str:
    return are(f"osd.{osd['osd']} on {osd['host']}" for osd in osds)


def _errors(health: Mapping[str, Any]) -> str:
    checks = (check for check in health["checks"].values() if check["severity"] == "HEALTH_ERR")
    return "; ".join(check["summary"]["message"] for check in checks)


def _last_line(reply: Reply) -> str:
    return Reply(reply.status, reply.output, reply.errors.rpartition("\n")[2]).quoted
