"""Tell the state of hosts from their journals alone."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from typing import Any

from .._base.errors import UpstepError
from .._base.phrases import grouped, span
from .._model.stages import FINISHED
from .._model.workflows import FINALIZE, REBOOT, UNDO, WORKFLOWS
from .host import others, units
from .host.journal import Journal
from .host.lock import can_be_taken, is_alive, parse_lock
from .host.remote import Remote
from .look.camera import Camera
from .look.changes import abridged, reboot_reasons
from .look.fleet import fleet_rows
from .look.history import outdated_since
from .preflight.exclusion import EXCLUDED
from .report import blank_report, host_entry, reboot_fields

Entry = Mapping[str, Any]
_AT_REST = (*FINISHED, "untouched", EXCLUDED)


def host_statuses(name: str, remote: Remote, *, run_id: str) -> dict[str, dict[str, Any]]:
    """For each journal that it has, by workflow. Under "" is what holds for any other."""
    files = remote.read()
    kept = [
        file.removeprefix("journal-").removesuffix(".json") for file in files if file.startswith("journal-")
    ]
    found = {workflow: _status(name, remote, files, workflow, run_id) for workflow in ("", *kept)}
    if found.get(UNDO.undoes, {}).get("undone"):
        found[UNDO.name] = _status(name, remote, files, UNDO.name, run_id)
    try:
        now, history = Camera(remote.execute, remote.folder).glance()
    except UpstepError as error:
        found[""]["trouble"] = error.message
        return found
    reasons = reboot_reasons(now, outdated_since(history.entries, now.boot))
    for workflow, entry in found.items():
        entry |= reboot_fields(reasons)
        own = [it for it in history.entries if it.workflow == workflow and not it.tags]
        if history.changes and own and own[-1] is history.entries[-1] and own[-1].id == entry["id"]:
            entry["changes"] = abridged(history.changes)
        if past := entry["finished"]:
            ends = (it for it in reversed(own) if (it.id, it.outcome) == (past["ids"][-1], "done"))
            past |= next(({"when": it.ended, "who": it.who} for it in ends), {})
    return found


def host_status(name: str, remote: Remote, *, workflow: str, run_id: str) -> dict[str, Any]:
    return _status(name, remote, remote.read(), workflow, run_id)


def _status(
    name: str, remote: Remote, files: Mapping[str, str], workflow: str, run_id: str
) -> dict[str, Any]:
    """A report's entry, with the journal's id, digest and time, and the lock. Changes nothing."""
    lock = parse_lock(files.get("lock"))
    is_undo = workflow == UNDO.name
    file = f"journal-{UNDO.undoes if is_undo else workflow}.json"
    state, journal, message = "untouched", None, ""
    try:
        journal = Journal.parse(files[file], path=f"{remote.folder}/{file}") if file in files else None
    except UpstepError as error:
        state, message = "damaged", str(error)
    finished, undone = _finished(journal), journal.id if journal and journal.workflow == UNDO.name else ""
    role = journal.role if journal and undone else ""
    if journal and (run_id not in ("", journal.id) or bool(undone) != is_undo):
        state, journal = "done" if run_id in journal.finished and not is_undo else "untouched", None
    elif journal:
        # A driver held it before anything had run.
        state = journal.state if journal.is_half_done or journal.state == "done" else "untouched"
        if state == "running" and (not lock or is_alive(lock) is False):
            state = "interrupted"
        if journal.units and state != "done":
            units.observe(journal, remote.probe(journal.units), since=journal.updated, now=time.time())
        if journal.before and state != "done":
            others.observe(journal, remote.others())
    entry = host_entry(name, journal.role if journal else role, state, journal)
    return {
        **entry,
        "message": entry["message"] or message,
        "id": journal.id if journal else run_id,
        "digest": journal.digest if journal else "",
        "updated": journal.updated if journal else 0,
        "finished": finished,
        "undone": undone,
        "pin_files": [],
        **(journal.notes if journal else {}),
        "lock": lock and {"holder": lock["holder"], "since": lock["since"], "alive": is_alive(lock)},
        "lock_can_be_taken": bool(lock) and can_be_taken(lock or {}),
    }


def _finished(journal: Journal | None) -> dict[str, Any] | None:
    """As far as the journal tells. The history also knows who it was, and when."""
    if not (journal and journal.finished):
        return None
    when = journal.updated if journal.state == "done" and journal.workflow != UNDO.name else 0
    return {"ids": list(journal.finished), "when": when, "who": ""}


def fleet_of(
    everything: Mapping[str, Mapping[str, Entry] | None],
    groups: Mapping[str, Collection[str]],
    owed: Mapping[str, str] | None = None,
) -> list[dict[str, Any]]:
    """A host that has no journal has the role whose group it is in. ``owed`` has an id for a host."""
    told = {
        name: max(own.values(), key=lambda entry: entry["updated"] if entry["role"] else -1)["role"]
        for name, own in everything.items()
        if own
    }
    guessed = {name: role for role in filter(None, set(told.values())) for name in groups.get(role, ())}
    hosts = {
        name: {"role": told.get(name) or guessed.get(name, ""), **_standing(own)}
        for name, own in everything.items()
    }
    for name, run_id in (owed or {}).items():
        hosts.get(name, {"trouble": []})["trouble"].append(f"owed '{run_id}'")
    return fleet_rows(hosts)


def _standing(own: Mapping[str, Entry] | None) -> dict[str, Any]:
    if not own or own[""]["state"] == EXCLUDED:
        return {"finished": None, "trouble": [EXCLUDED if own else "unreachable"], "reboot_reasons": []}
    unfinished = (_elsewhere(name, it) for name, it in own.items() if it["state"] not in _AT_REST)
    return {
        # Finalize passes over the hosts that have no need of it.
        "finished": {
            name: it["finished"] for name, it in own.items() if name in WORKFLOWS and it["finished"]
        },
        "undone": own.get(UNDO.undoes, {}).get("undone", ""),
        "trouble": [text.removesuffix(".") for text in (*unfinished, own[""].get("trouble")) if text],
        "reboot_reasons": own[""]["reboot_reasons"],
    }


def statuses_of_excluded(name: str) -> dict[str, Any]:
    return {"": {**host_entry(name, "", EXCLUDED), "id": "", "updated": 0, "lock": None}}


def settled_report(
    workflow: str, everything: Mapping[str, Mapping[str, Entry] | None], last: Mapping[str, Any]
) -> dict[str, Any]:
    """``everything`` has None for a host that cannot be reached. This report replaces ``last``."""
    whole = last
    last = {**last, "workflow": "update"} if "parts" in last else last
    workflow = workflow or _most_pressing(everything, last)
    found = {name: own.get(workflow, own[""]) if own else None for name, own in everything.items()}
    unfinished = [
        (name, other, entry)
        for name, own in everything.items()
        for other, entry in (own or {}).items()
        if other != workflow and entry["state"] not in _AT_REST
    ]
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
            kept = {key: now[key] or before.get(key, now[key]) for key in ("role", "changes", "batch")}
            hosts[name] = {**now, **kept, **{key: entry[key] for key in reboot_fields(None)}}
    if last:
        # The inventory may hold hosts, such as an undercloud, that were no part of the run.
        ran = {entry["name"] for entry in last["hosts"]}
        hosts = {name: entry for name, entry in hosts.items() if name in ran or entry["state"] != "untouched"}
    locks = grouped(
        (name, _lock_note(entry, newest.get("updated", 0)))
        for name, entry in found.items()
        if entry and entry["lock"]
    )
    # Between two turns no journal says that anything runs.
    alive = any(entry and entry["lock"] and entry["lock"]["alive"] for entry in found.values())
    concerned = (it for it in hosts if workflow != UNDO.name or _was_reached(everything.get(it), run_id))
    outcome = "running" if alive else _outcome({hosts[name]["state"] for name in concerned})
    # No journal tells of a part of a minor update that has not begun.
    parts = {key: whole[key] for key in ("parts", "remains") if key in whole and whole["id"] == run_id}
    parts |= {"workflow": whole["workflow"]} if parts and last else {}
    if outcome == "done" and any(part["state"] != "done" for part in parts.get("parts", ())):
        outcome = "paused"
    return {
        **blank_report(workflow, outcome, ""),
        **parts,
        "owed": [it for it in last.get("owed", ()) if hosts.get(it, {}).get("state") not in FINISHED],
        "id": run_id or workflow,
        "digest": last.get("digest", ""),
        "started": last.get("started")
        or min((step["started"] for host in hosts.values() for step in host["steps"]), default=time.time()),
        "resume": "" if outcome == "done" else (whole if parts else last).get("resume", ""),
        "undo": "" if outcome == "done" else last.get("undo", ""),
        "warnings": [*locks, *grouped((name, _elsewhere(other, entry)) for name, other, entry in unfinished)],
        "left_out": [name for name in last.get("left_out", ()) if name not in hosts],
        "left_down_elsewhere": any(entry["left_stopped"] or entry["left_down"] for *_, entry in unfinished),
        "hosts": list(hosts.values()),
    }


def _was_reached(own: Mapping[str, Entry] | None, run_id: str) -> bool:
    """By the update of that id, for all that can be seen."""
    if own is None:
        return True
    update = own.get(UNDO.undoes, own[""])
    return bool(update.get("undone") == run_id or (update["id"] == run_id and update["state"] != "untouched"))


def _most_pressing(everything: Mapping[str, Mapping[str, Entry] | None], last: Mapping[str, Any]) -> str:
    """A workflow that is half-done before one that is finished, and then the latest."""
    open_one = last.get("workflow") if last.get("outcome") not in ("done", "refused") else None
    ranks = [
        (
            entry["state"] not in _AT_REST,
            workflow == open_one,
            workflow not in (FINALIZE.name, REBOOT.name),
            entry["updated"],
            workflow,
        )
        for own in everything.values()
        for workflow, entry in (own or {}).items()
        # A run under --tags has a journal of its own.
        if workflow and ("-tags-" not in workflow or entry["state"] not in _AT_REST)
    ]
    ranks += [(False, bool(open_one), False, 0, last.get("workflow", "upgrade"))]
    return str(max(ranks)[-1])


def _elsewhere(workflow: str, entry: Entry) -> str:
    down = [*entry["left_stopped"], *(name for names in entry["left_down"].values() for name in names)]
    where = f" in '{entry['failed_step']}'" if entry["failed_step"] else ""
    return f"{workflow} '{entry['id']}' is {entry['state']}{where}" + (
        f"; left down: {', '.join(down)}." if down else "."
    )


def _outcome(states: set[str]) -> str:
    states -= {EXCLUDED}
    if states <= set(FINISHED):
        return "done"
    if "running" in states:
        return "running"
    return "paused" if states <= {*FINISHED, "paused", "untouched"} else "failed"


def _lock_note(entry: Entry, last_written: float) -> str:
    lock = entry["lock"]
    silence = (
        f"it last wrote a journal {span(time.time() - last_written)} ago"
        if last_written
        else "it has written no journal"
    )
    verdicts = {
        True: f"That run is alive, and {silence}.",
        False: "That run is dead. "
        + (
            "The same command resumes it."
            if entry["lock_can_be_taken"]
            else "Resume with upstep_take_over=true."
        ),
        None: f"That run's process cannot be seen from here; {silence}.",
    }
    return f"locked by {lock['holder']} since {lock['since']}. {verdicts[lock['alive']]}"
