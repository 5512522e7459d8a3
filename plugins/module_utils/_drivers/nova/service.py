"""Takes a compute service out of scheduling and back, and waits for heartbeats."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any

from ..._base.errors import UpstepError
from .api import Api, ApiError
from .host import service_name

# The reason is the only record that Upstep disabled a service, and it survives any crash.
_MARK = "upstep: "
_REASON_LENGTH = 255
# A service writes its record once as it starts, which does not prove that it went on to work.
_UPDATES_NEEDED = 2


def is_ours(record: Mapping[str, Any]) -> bool:
    return str(record.get("disabled_reason") or "").startswith(_MARK)


def find(records: Sequence[dict[str, Any]], names: Sequence[str], binary: str) -> dict[str, Any]:
    candidates = [record for record in records if record["binary"] == binary]
    name = service_name(names, candidates)
    if name is None:
        raise UpstepError(
            f"nova has no {binary} service on a host called {' or '.join(names)}.",
            fix="Set upstep_nova_host to this host's name in `openstack compute service list`, "
            "and check that the credentials are this cloud's.",
        )
    return next(record for record in candidates if record["host"] == name)


def disable(api: Api, record: Mapping[str, Any], reason: str, *, dry_run: bool) -> bool:
    """Disables a service that is enabled; an operator's own reason is left alone. Says whether it did."""
    needed = bool(record["status"] == "enabled")
    if needed and not dry_run:
        api.disable(record["host"], (_MARK + reason)[:_REASON_LENGTH])
    return needed


def restore(api: Api, record: Mapping[str, Any], *, dry_run: bool) -> bool:
    """Enables a service only if Upstep disabled it. Says whether it did."""
    needed = record["status"] == "disabled" and is_ours(record)
    if needed and not dry_run:
        api.enable(record["host"])
    return needed


def await_heartbeats(
    api: Api, names: Sequence[str], binaries: Sequence[str], *, timeout: float, interval: float
) -> list[dict[str, Any]]:
    """Waits for new heartbeats: `up` alone stays true for a minute after a service has died."""
    deadline = time.monotonic() + timeout
    stamps: dict[str, set[str]] = {binary: set() for binary in binaries}
    while True:
        try:
            listed = api.services()
            records = [find(listed, names, binary) for binary in binaries]
        except UpstepError as error:
            if isinstance(error, ApiError) and error.status in (401, 403):
                raise
            problem = error.message  # The API may be starting too, and a new service has no record yet.
        else:
            for record in records:
                stamps[record["binary"]].add(record["updated_at"])
            silent = [r for r in records if r["state"] != "up" or len(stamps[r["binary"]]) <= _UPDATES_NEEDED]
            if not silent:
                return records
            problem = "; ".join(
                f"{r['binary']} on {r['host']} is {'forced down' if r.get('forced_down') else r['state']}, "
                f"last heartbeat {r['updated_at']}"
                for r in silent
            )
        if time.monotonic() >= deadline:
            raise UpstepError(
                f"nova did not report new heartbeats within {timeout:g} s: {problem}",
                fix="Read the service's log. If it is only slow, raise upstep_nova_health_timeout.",
            )
        time.sleep(interval)
