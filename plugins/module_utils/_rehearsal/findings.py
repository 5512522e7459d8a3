"""Say what a rehearsal has shown, from the ends of its tasks and from what its stand-ins have recorded."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from .._base.secrets import mask
from .._model import rehearsal as model
from .._plan.model import Occurrence, Procedure, Task
from .._plan.syntax.variables import all_mentions, variables_set
from .steps import handles_failure, numbered, stood_in

Record = Mapping[str, Any]
_SHELL_SYNTAX = re.compile(r"sh: (-c: )?(line )?\d+: (syntax error|unexpected EOF)", re.IGNORECASE)
_NO_FIELD = re.compile(r"has no attribute '")
_UNDEFINED = re.compile(r"'(\w+)' is undefined")
_NOT_THERE = re.compile(
    "No such file|does not exist|is absent|not found|Could not find|No filter named|invalid (user|group)"
    "|failed to look up|Network is unreachable"
)


class Findings:
    def __init__(
        self,
        procedure: Procedure,
        ends: Sequence[Record],
        calls: Sequence[Record],
        real_roles: Collection[str],
    ) -> None:
        """``calls`` also has each stop and start. Both are in order of time."""
        self._procedure, self._ends, self._calls = procedure, ends, calls
        self._stand_ins = stood_in(procedure, real_roles)
        numbers = numbered(procedure)
        self._tasks = {(step.id, numbers[found.task]): found for step, found in procedure.occurrences()}
        self._guessed: set[str] = set()
        """The variables that rest on a stand-in's word."""
        self._made_up: set[str] = set()
        """The results of stand-in modules, which may lack the real one's fields."""
        self._broken: set[str] = set()
        self._after_a_role = False

    def _found(self, end: Record) -> Occurrence | None:
        return self._tasks.get((end["stage"], end["task"]))

    def tasks(self) -> Iterator[model.TaskResult]:
        first = [end for end in self._ends if not end["again"]]
        ran = {(end["stage"], end["task"]) for end in first if end["outcome"] != "skipped"}
        why = {(end["stage"], end["task"]): end["message"] for end in first if end["outcome"] == "skipped"}
        for key, found in self._tasks.items():
            in_rescue = any(it in up.sections.get("rescue", ()) for up in found.parents for it in found.chain)
            reason = "only after a failure" if in_rescue else "the run did not reach it"
            if "never" in found.tags:
                reason = f"only with --tags {' or '.join(sorted(found.tags - {'never'}))}"
            has_run = key in ran or found.task.action == "meta"
            yield {
                **_place(key[0], found.task),
                "ran": has_run,
                "condition": "" if has_run else why.get(key, reason),
                "by_default": not (in_rescue or "never" in found.tags or False in found.remaining_when),
            }

    def failures(self) -> Iterator[model.Fault]:
        """What fails only because of an earlier failure is not told."""
        told, first_try = set[Task](), None
        for end in self._ends:
            if end["again"] != (first_try is not None):
                # The variables of a second try are thrown away.
                kept, first_try = first_try, set(self._broken) if end["again"] else None
                self._broken = self._broken if kept is None else kept
            if (found := self._found(end)) is None or end["outcome"] == "skipped":
                continue
            task, reads = found.task, {name for it in all_mentions(found) for name in it.variables}
            follows, guessed = bool(reads & self._broken), bool(reads & self._guessed) or self._guesses(end)
            fails = end["outcome"] == "failed" and not handles_failure(found)
            self._take_in(task, guessed=guessed, broken=fails or follows)
            if fails and not follows and task not in told:
                told.add(task)
                by_stand_in = self._is_by_stand_in(end, reads, guessed=guessed)
                yield {
                    **_place(end["stage"], task),
                    "kind": model.NOT_REPEATABLE if end["again"] else model.FAILED,
                    "cause": model.STAND_IN if by_stand_in else model.TEMPLATE,
                    "message": end["message"],
                }

    def _guesses(self, end: Record) -> bool:
        return any(it.get("guess") and end["started"] <= it["at"] <= end["ended"] for it in self._calls)

    def _take_in(self, task: Task, *, guessed: bool, broken: bool) -> None:
        names, is_fake = set(variables_set(task)), task in self._stand_ins
        self._after_a_role |= is_fake and task.action.endswith(("_role", "_tasks", "set_fact"))
        for known, holds in ((self._guessed, guessed), (self._made_up, is_fake), (self._broken, broken)):
            known -= names
            known |= names if holds else set()

    def _is_by_stand_in(self, end: Record, reads: set[str], *, guessed: bool) -> bool:
        message = end["message"]
        if _SHELL_SYNTAX.search(message):
            return False
        if _NO_FIELD.search(message):
            return bool(reads & self._made_up)
        if undefined := _UNDEFINED.search(message):
            own = (use.setter for use in self._procedure.uses if use.variable == undefined[1])
            needed = undefined[1] in [need.name for need in self._procedure.needs]
            return self._after_a_role and not (needed or any(own))
        return guessed or (not end["again"] and bool(_NOT_THERE.search(message)))

    def outages(self) -> Iterator[model.Outage]:
        down: dict[tuple[str, str], Record] = {}
        retired = {(it["kind"], it["target"]) for it in self._calls if it.get("state") == "retired"}
        for event in (it for it in self._calls if it.get("state") in ("down", "up")):
            key = event["kind"], event["target"]
            if event["state"] == "down":
                down.setdefault(key, event)
            elif stop := down.pop(key, None):
                yield from self._outage(stop, event["at"], self._during(event)["stage"], retired=False)
        for key, stop in down.items():
            yield from self._outage(stop, self._ends[-1]["ended"], "", retired=key in retired)

    def _during(self, event: Record) -> Record:
        return next((end for end in self._ends if event["at"] <= end["ended"]), self._ends[-1])

    def _outage(self, stop: Record, until: float, end: str, *, retired: bool) -> Iterator[model.Outage]:
        stopper = self._during(stop)
        if (found := self._found(stopper)) and not (stopper["again"] and end):
            # The time of the second tries is the rehearsal's own.
            spans = ((it["started"], it["ended"]) for it in self._ends if it["again"])
            repeats = sum(max(0, min(until, to) - max(stop["at"], since)) for since, to in spans)
            yield {
                **_place(stopper["stage"], found.task),
                "kind": stop["kind"],
                "target": stop["target"],
                "seconds": round(max(0, until - stop["at"] - repeats), 1),
                "end": end,
                "retired": retired,
            }

    def left_down(self, outages: Sequence[model.Outage]) -> Iterator[model.Fault]:
        """Converge starts containers and most units. So it counts only if a task or the gate wants it up."""
        started = {it.unit for it in self._procedure.unit_actions if it.verb == "start"}
        steps = {step.id for step in self._procedure.steps}
        for outage in (it for it in outages if it["kind"] in ("unit", "cluster") and not it["retired"]):
            target = outage["target"]
            if outage["end"] and outage["end"] not in steps and target in started:
                message = f"The task that starts {target} again did not run. Only Upstep's restart did so."
            elif not outage["end"] and self._procedure.workflow.is_guarded:
                message = f"{target} is still down at the end."
            else:
                continue
            place: Any = {key: value for key, value in outage.items() if key in model.Place.__annotations__}
            yield {**place, "kind": model.LEFT_DOWN, "cause": model.TEMPLATE, "message": message}  # type: ignore[typeddict-item]

    def stand_ins(self) -> dict[str, int]:
        first = (it for it in self._calls if "call" in it and not self._during(it)["again"])
        return dict(sorted(Counter(it["call"] for it in first).items()))


def _place(step: str, task: Task) -> model.Place:
    return {"step": step, "name": mask(task.label), "file": task.origin.file, "line": task.origin.line}
