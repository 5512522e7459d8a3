"""What the operator has left out of a host's turn. Its journal keeps each, with the reason."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..._base.errors import UpstepError
from ..._model import settings
from ..._model.manifest import RoleEntry, TaskEntry
from ..state import Run
from ..tags import Selection
from ..variables import Variables
from .attempt import Amendment
from .journal import Skip
from .memory import entries_of
from .model import Host

_SKIPPED = {"changed": False, "skipped": True, "skip_reason": "upstep_skip"}


def check_skips(variables: Variables, hosts: Iterable[str]) -> None:
    items, prefixes = variables.read(settings.SKIP), tuple(f"{host}:" for host in hosts)
    if items and not variables.read(settings.REASON):
        raise UpstepError("upstep_skip needs a reason.", fix="Give it in upstep_reason. The host keeps it.")
    for item in items:
        if not item.startswith(prefixes):
            raise UpstepError(
                f"upstep_skip has '{item}', which names no host of this run.", fix="Correct it."
            )


def plan_skips(run: Run, host: Host, variables: Variables) -> None:
    journal, reason = host.journal, variables.read(settings.REASON)
    for item in variables.read(settings.SKIP):
        name = item.removeprefix(f"{host.name}:").strip()
        if item.startswith(f"{host.name}:") and not _is_for_another_part(run, host, name):
            found = _matching(run, host, name, reason)
            journal.skipped += [skip for skip in found if not _has(journal.skipped, skip.stage, skip.task)]
    for stage in host.pending:
        for entry in entries_of(run, host, stage.id):
            if _has(journal.skipped, stage.id, entry["id"]):
                host.amendments[stage.id] = _without(host.amendments.get(stage.id, Amendment()), entry)


def _is_for_another_part(run: Run, host: Host, name: str) -> bool:
    """A minor update's external parts have the same stages. A skip in one must not reach the next."""
    if not (run.settings.part and run.workflow.external):
        return False
    steps, selects = run.role(host.role)["steps"], run.settings.selection.selects
    tasks = [it for step in steps.values() for it in step["tasks"] if name in (it["name"], it["origin"])]
    is_own = any(selects(it["tags"]) for it in tasks) if host.state == "untouched" else not host.is_finished
    return (name in steps or bool(tasks)) and not is_own


def skips_stage(host: Host, stage: str) -> bool:
    return _has(host.journal.skipped, stage, "")


def _has(skips: Iterable[Skip], stage: str, task: str) -> bool:
    return any((skip.stage, skip.task) == (stage, task) for skip in skips)


def _matching(run: Run, host: Host, name: str, reason: str) -> list[Skip]:
    if name in [stage.id for stage in host.pending]:
        return [Skip(name, "", name, reason)]
    found = [
        (stage, entry)
        for stage in host.stages
        for entry in entries_of(run, host, stage.id)
        if name in (entry["name"], entry["origin"]) and not entry["nested"]
    ]
    failure = host.journal.failure or {}
    ahead = [(stage, entry) for stage, entry in found if stage in host.pending]
    failed = [
        it for it in ahead if (it[0].id, it[1]["origin"]) == (failure.get("step"), failure.get("origin"))
    ]
    earlier = [skip for skip in host.journal.skipped if skip.name == name]
    earlier += [
        skip for stage, entry in found for skip in host.journal.skipped if _has([skip], stage.id, entry["id"])
    ]
    if not failed and (earlier or (host.is_finished and host.journal.skipped)):
        return []  # The command of an earlier run, again.
    origins = list(dict.fromkeys(entry["origin"] for _, entry in failed or ahead))
    if len(origins) != 1:
        raise UpstepError(
            f"upstep_skip has '{name}', which names {len(origins) or 'no'} tasks or stages ahead of it.",
            fix=f"Name one by its place: {', '.join(origins)}."
            if origins
            else "Give a stage's name or a task's, as the plan shows it.",
        )
    return [Skip(stage.id, entry["id"], entry["name"], reason) for stage, entry in failed or ahead]


def _without(amendment: Amendment, entry: TaskEntry) -> Amendment:
    """Later tasks find its result as that of any skipped task."""
    results = {} if entry["kind"] == "fact" else dict.fromkeys(entry["sets"], _SKIPPED)
    return replace(
        amendment,
        left_out=amendment.left_out | {entry["id"]},
        after={entry["id"]: results, **amendment.after},
    )


def left_out_by_tags(role: RoleEntry, stage: str, selection: Selection) -> Iterator[Skip]:
    if not (selection.skip and stage in role["steps"]):
        return
    reason, unskipped = (
        f"--skip-tags {','.join(sorted(selection.skip))}",
        replace(selection, skip=frozenset()),
    )
    for entry in (entry for entry in role["steps"][stage]["tasks"] if unskipped.selects(entry["tags"])):
        if not selection.selects(entry["tags"]):
            yield Skip(stage, entry["id"], entry["name"], reason)
        elif entry["kind"] == "include":
            yield Skip(
                stage, f"{entry['id']} in part", "what included roles and files have so tagged", reason
            )


def way_past(role: RoleEntry, host: str, failure: Mapping[str, Any]) -> str:
    """The value of upstep_skip that leaves out what has failed."""
    step = role["steps"].get(failure["step"])
    entries = [entry for entry in (step["tasks"] if step else ()) if entry["origin"] == failure.get("origin")]
    if not entries or entries[0]["nested"]:
        return f"{host}:{failure['step']}"
    return f"{host}:{entries[0]['origin' if '{' in entries[0]['name'] else 'name']}"
