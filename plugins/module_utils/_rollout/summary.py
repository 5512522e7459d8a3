"""A report in a few lines: what has happened, what is left down, and how to go on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from .._base.phrases import grouped, named
from .._model.change_words import change_lines, undo_lines
from .._model.stages import HEALTH
from .._model.workflows import UNDO
from .resume import to_skip


def brief(report: Mapping[str, Any]) -> dict[str, Any]:
    """What later jobs get as upstep_summary."""
    keys = ("workflow", "id", "digest", "outcome", "message", "resume")
    return {**{key: report[key] for key in keys}, "hosts": _counts(report), "owed": report.get("owed", [])}


def _counts(report: Mapping[str, Any]) -> dict[str, int]:
    return dict(Counter(host["state"] for host in report["hosts"]))


def summary_lines(report: Mapping[str, Any]) -> Iterator[str]:
    hosts, owed = report["hosts"], report.get("owed", ())
    left_out = [name for name in report.get("left_out", ()) if name not in owed]
    counts = {**_counts(report), "left out": len(left_out), "owed": len(owed)}
    tally = ", ".join(f"{count} {state}" for state, count in counts.items() if count)
    checking = " (check mode)" if report["check_mode"] else ""
    yield f"{report['workflow']} '{report['id']}': {report['outcome']}{checking}. Hosts: {tally}."
    yield from filter(None, [report["message"]])
    yield from (f"  {at}. {it['title']}: {it['state']}" for at, it in enumerate(report.get("parts", ()), 1))
    # A refusal's message has each host's.
    told = ({**host, "message": ""} if host["message"] in report["message"] else host for host in hosts)
    yield from (f"  {line}" for line in grouped((host["name"], _described(host)) for host in told))
    if left_out:
        yield f"  {named(left_out)}: left out by --limit or upstep_hosts, and not looked at"
    if owed:
        yield f"  {named(owed)}: owed: it still needs this run. When it is back, run again with the same id"
    down = report.get("left_down_elsewhere") or any(it["left_stopped"] or it.get("left_down") for it in hosts)
    down = down or any(it["failed_step"] == HEALTH for it in hosts)
    if report["outcome"] not in ("done", "prefetched") and not down:
        yield "Upstep knows of no service that is left down."
    if report["workflow"] != UNDO.name:
        yield from change_lines(hosts)
    elif not report["check_mode"]:
        yield from undo_lines(hosts)
    if longest := max((host["downtime_seconds"] for host in hosts), default=0):
        yield f"Longest downtime: {longest} s."
    yield from (f"Note: {warning}" for warning in report["warnings"])
    yield from (f"Left for you: {text}" for text in report.get("remains", ()))
    if report.get("record"):
        yield f"The report, its page and the log are in {report['record']}"
    if report.get("undo"):
        yield f"Nothing goes back by itself. To undo: {report['undo']}"
    if report["resume"]:
        yield f"To resume: {report['resume']}"
    if report["resume"] and (skips := [host["skip"] for host in hosts if host.get("skip")]):
        yield f"If you did the task by hand, or it is not needed, add: {to_skip(report['resume'], skips)}"


def _described(host: Mapping[str, Any]) -> str:
    text = str(host["state"])
    if host["failed_step"]:
        text += f" in '{host['failed_step']}'"
    if host["task"]:
        text += f", at '{host['task']}'" + (f" ({host['origin']})" if host["origin"] else "")
    if host["left_stopped"]:
        text += f"; left stopped: {', '.join(host['left_stopped'])}"
    for kind, names in host.get("left_down", {}).items():
        what = "it has left its cluster" if kind == "cluster" else f"{kind}s left down"
        text += f"; {what}: {', '.join(names)}"
    if host.get("left_changed"):
        text += f"; not put back: {', '.join(host['left_changed'])}"
    status = host.get("exit_status")
    skipped: dict[str, dict[str, None]] = {}
    for skip in host.get("skipped", ()):
        skipped.setdefault(skip["reason"], {})[f"'{skip['name']}'"] = None
    lines = [
        *host["message"].splitlines(),
        host.get("command") and f"Command: {host['command']}",
        status is not None and f"Exit status: {status}",
        *(f"Never ran ({reason}): {named(list(names))}" for reason, names in skipped.items()),
    ]
    return "\n    ".join([text, *(str(line) for line in lines if line)])
