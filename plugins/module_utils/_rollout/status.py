"""Tell the state of hosts from their journals alone."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base.errors import UpstepError
from .host import others, units
from .host.journal import Journal
from .host.lock import is_alive, parse_lock
from .host.remote import Remote
from .preflight.exclusion import EXCLUDED
from .report import REPORT_VERSION, blank_report, host_entry
from .state import FINISHED
from .wording import grouped, span


def host_status(name: str, remote: Remote, *, workflow: str, run_id: str) -> dict[str, Any]:
    """A report's entry, with the journal's id, digest and time, and the lock. Changes nothing."""
    files = remote.read()
    lock = parse_lock(files.get("lock"))
    file = f"journal-{workflow}.json"
    state, journal, message = "untouched", None, ""
    try:
        journal = Journal.parse(files[file], path=f"{remote.folder}/{file}") if file in files else None
    except UpstepError as error:
        state, message = "damaged", str(error)
    if journal and run_id not in ("", journal.id):
        state, journal = "done" if run_id in journal.finished else "untouched", None
    elif journal:
        # A driver held it before anything had run.
        state = journal.state if journal.is_half_done or journal.state == "done" else "untouched"
        if state == "running" and (not lock or is_alive(lock) is False):
            state = "interrupted"
        if journal.units and state != "done":
            units.observe(journal, remote.probe(journal.units), since=journal.updated, now=time.time())
        if journal.before and state != "done":
            others.observe(journal, remote.others())
    entry = host_entry(name, journal.role if journal else "", state, journal)
    return {
        **entry,
        "message": entry["message"] or message,
        "id": journal.id if journal else run_id,
        "digest": journal.digest if journal else "",
        "updated": journal.updated if journal else 0,
        "pin_files": [],
        **(journal.notes if journal else {}),
        "lock": lock and {"holder": lock["holder"], "since": lock["since"], "alive": is_alive(lock)},
    }


def entry_of_excluded(name: str) -> dict[str, Any]:
    return {**host_entry(name, "", EXCLUDED), "id": "", "updated": 0, "lock": None}


def last_report(path: str) -> dict[str, Any]:
    try:
        report = json.loads(Path(path).read_bytes())
        return dict(report) if report["version"] == REPORT_VERSION and report["hosts"] else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def settled_report(
    workflow: str, found: Mapping[str, Mapping[str, Any] | None], last: Mapping[str, Any]
) -> dict[str, Any]:
    """``found`` has None for a host that cannot be reached; ``last`` is the report that this one replaces."""
    newest = max(
        filter(None, found.values()), key=lambda entry: entry["updated"], default=dict[str, Any](id="")
    )
    run_id = newest["id"] or last.get("id", "")
    last = last if (last.get("workflow"), last.get("id")) == (workflow, run_id) else {}
    hosts = {entry["name"]: entry for entry in last.get("hosts", ())}
    for name, entry in found.items():
        blank = host_entry(name, "", "untouched")
        before = hosts.get(name, blank)
        if entry is None:
            hosts[name] = {**before, "state": "unreachable"}
        else:
            # A host that finished an earlier upgrade has not begun this one.
            earlier = entry["state"] == "done" and entry["id"] != run_id
            now = blank if earlier else {key: entry[key] for key in blank}
            hosts[name] = {**now, "role": now["role"] or before["role"], "batch": before["batch"]}
    if last:
        # The inventory may hold hosts, such as an undercloud, that were no part of the run.
        ran = {entry["name"] for entry in last["hosts"]}
        hosts = {name: entry for name, entry in hosts.items() if name in ran or entry["state"] != "untouched"}
    locks = grouped(
        (name, _lock_note(entry["lock"], newest.get("updated", 0)))
        for name, entry in found.items()
        if entry and entry["lock"]
    )
    # Between two turns no journal says that anything runs.
    alive = any(entry and entry["lock"] and entry["lock"]["alive"] for entry in found.values())
    outcome = "running" if alive else _outcome({entry["state"] for entry in hosts.values()})
    return {
        **blank_report(workflow, outcome, ""),
        "id": run_id or workflow,
        "digest": last.get("digest", ""),
        "started": last.get("started")
        or min((step["started"] for host in hosts.values() for step in host["steps"]), default=time.time()),
        "resume": "" if outcome == "done" else last.get("resume", ""),
        "warnings": locks,
        "hosts": list(hosts.values()),
    }


def _outcome(states: set[str]) -> str:
    states -= {EXCLUDED}
    if states <= set(FINISHED):
        return "done"
    if "running" in states:
        return "running"
    return "paused" if states <= {*FINISHED, "paused", "untouched"} else "failed"


def _lock_note(lock: Mapping[str, Any], last_written: float) -> str:
    silence = (
        f"it last wrote a journal {span(time.time() - last_written)} ago"
        if last_written
        else "it has written no journal"
    )
    verdicts = {
        True: f"That run is alive, and {silence}.",
        False: "That run is dead. Resume with upstep_take_over=true.",
        None: f"That run's process cannot be seen from here; {silence}.",
    }
    return f"locked by {lock['holder']} since {lock['since']}. {verdicts[lock['alive']]}"
