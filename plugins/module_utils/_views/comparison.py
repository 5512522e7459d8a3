"""What differs between two plans. Paths and line numbers never do."""

from __future__ import annotations

import json
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, Literal, TypedDict

from .._plan.order.placement import STEP_TAG
from . import document_format as stored

_MATCHES = (
    ("service", "name", "content", "steps"),
    ("service", "name", "content"),
    ("service", "name", "steps"),
    ("service", "name"),
    ("name", "content"),
    ("service", "content"),
)
"""What an old and a new task must share to be the same task, the surest first."""


class Side(stored.Place):
    name: str
    service: str
    steps: list[str]


class FieldChange(TypedDict):
    field: str
    old: Any
    new: Any


Verb = Literal["added", "removed", "changed", "moved"]


class Change(TypedDict):
    """With neither ``old`` nor ``new``, it is about the role itself."""

    workflow: str
    role: str
    change: Verb
    old: Side | None
    new: Side | None
    fields: list[FieldChange]
    note: str


@dataclass(eq=False)
class _Task:
    """A task with all the steps in which it reads the same."""

    entry: stored.TaskEntry
    fields: dict[str, Any]
    content: str
    steps: list[str] = field(default_factory=list)

    def key(self, parts: Sequence[str]) -> str:
        known = {**self.fields, "content": self.content, "steps": self.steps}
        return repr([known[part] for part in parts])

    def side(self) -> Side:
        entry = self.entry
        return {
            "name": entry["name"],
            "service": entry["service"],
            "file": entry["file"],
            "line": entry["line"],
            "steps": self.steps,
        }


_Order = dict[str, list[_Task]]
"""The tasks of each step."""


def compare(old: stored.Document, new: stored.Document) -> list[Change]:
    before, after = (
        {
            (workflow["name"], role["name"]): role
            for workflow in plan["workflows"]
            for role in workflow["roles"]
        }
        for plan in (old, new)
    )
    return [
        change
        for key in {**after, **before}
        for change in _RoleComparison(*key, before.get(key), after.get(key)).changes()
    ]


def _flat(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}{key}": value for key, value in values.items()}


def _content(task: stored.TaskEntry) -> dict[str, Any]:
    blocks = [{"section": block["section"], **block["keywords"]} for block in task["blocks"]]
    optional = {
        "command": task["free_form"],
        "when": task["when"],
        "tags": sorted(tag for tag in task["tags"] if not STEP_TAG.fullmatch(tag)),
        "blocks": [block for block in blocks if block != {"section": "block"}],
    }
    return {
        "module": task["module"],
        **_flat("argument ", task["arguments"]),
        **_flat("keyword ", task["keywords"]),
        **{key: value for key, value in optional.items() if value},
    }


def _exact(value: Any) -> str:
    """Unlike ==, this tells true from 1."""
    return json.dumps(value, sort_keys=True)


def _order(role: stored.RoleEntry | None) -> _Order:
    tasks: dict[object, _Task] = {}
    order: _Order = {}
    for step in role["steps"] if role else ():
        copies: Counter[object] = Counter()
        for entry in step["tasks"]:
            content = _content(entry)
            exact = _exact(content)
            identity = (step["key"], entry["service"], entry["file"], entry["line"], entry["name"], exact)
            copies[identity] += 1
            fields = {"name": entry["name"], "service": entry["service"], **content}
            task = tasks.setdefault((identity, copies[identity]), _Task(entry, fields, exact))
            task.steps.append(step["id"])
            order.setdefault(step["id"], []).append(task)
    return order


def _distinct(order: _Order) -> list[_Task]:
    return list(dict.fromkeys(task for tasks in order.values() for task in tasks))


def _predecessors(old: Sequence[_Task], new: Sequence[_Task]) -> dict[_Task, _Task]:
    found: dict[_Task, _Task] = {}
    for parts in _MATCHES:
        taken = set(found.values())
        waiting: dict[str, deque[_Task]] = {}
        for task in old:
            if task not in taken:
                waiting.setdefault(task.key(parts), deque()).append(task)
        for task in new:
            if task not in found and (candidates := waiting.get(task.key(parts))):
                found[task] = candidates.popleft()
    return found


def _reordered(old: _Order, new: _Order, predecessors: Mapping[_Task, _Task]) -> dict[_Task, str]:
    """The tasks that changed places with others in a step, each with its new neighbour."""
    notes: dict[_Task, str] = {}
    for step, tasks in new.items():
        there = set(old.get(step, ()))
        stayed = [task for task in tasks if predecessors.get(task) in there]
        after = [predecessors[task] for task in stayed]
        kept = set(after)
        before = [task for task in old.get(step, ()) if task in kept]
        runs = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        steady = {task for run in runs for task in stayed[run.b : run.b + run.size]}
        for earlier, task in zip([None, *tasks], tasks, strict=False):
            if predecessors.get(task) in there and task not in steady:
                where = f"after '{earlier.entry['name']}'" if earlier else "first"
                notes.setdefault(task, f"it now runs {where} in {step}")
    return notes


def _field_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[FieldChange]:
    return [
        {"field": key, "old": old.get(key), "new": new.get(key)}
        for key in {**old, **new}
        if (key in old) != (key in new) or _exact(old[key]) != _exact(new[key])
    ]


def _settings(role: stored.RoleEntry, *, with_hosts: bool) -> dict[str, Any]:
    settings = {"hosts": role["hosts"], "strategy": role["strategy"], **_flat("variable ", role["variables"])}
    settings |= {"images and folder data": digest} if (digest := role.get("site_digest")) else {}
    rollout: dict[str, Any] = dict(role["rollout"] or {}) if with_hosts else {}
    rollout.pop("drivers", None)
    # The earliest plans have no titles, and a canary shows in the batches themselves.
    windows = [title for title in rollout.pop("titles", ()) if title.startswith("window")]
    return {**settings, **rollout, **({"windows": windows} if windows else {})}


def _why_idle(task: _Task, role: stored.RoleEntry | None) -> str:
    entry = task.entry
    omissions = (
        omission["detail"]
        for omission in (role["not_run"] if role else ())
        if (omission["service"], omission["name"]) == (entry["service"], entry["name"])
        and task.steps[0].startswith(omission["key"])
    )
    return next(omissions, "")


@dataclass(frozen=True)
class _RoleComparison:
    workflow: str
    name: str
    old: stored.RoleEntry | None
    new: stored.RoleEntry | None

    def changes(self) -> list[Change]:
        found = [*self._of_role(), *self._of_tasks()]
        if not found and self.old and self.new and self.old["digest"] != self.new["digest"]:
            fields = _field_changes({"digest": self.old["digest"]}, {"digest": self.new["digest"]})
            hidden = ", or the folder's plays have other values" if self.new.get("site_digest") else ""
            return [
                self._change(
                    "changed", fields=fields, note=f"only blocks or step tags are written otherwise{hidden}"
                )
            ]
        return found

    def _change(
        self,
        verb: Verb,
        old: _Task | None = None,
        new: _Task | None = None,
        *,
        fields: Sequence[FieldChange] = (),
        note: str = "",
    ) -> Change:
        return {
            "workflow": self.workflow,
            "role": self.name,
            "change": verb,
            "old": old.side() if old else None,
            "new": new.side() if new else None,
            "fields": list(fields),
            "note": note,
        }

    def _of_role(self) -> Iterator[Change]:
        if not (self.old and self.new):
            yield self._change("added" if self.new else "removed")
            return
        with_hosts = bool(self.old["rollout"] and self.new["rollout"])
        if fields := _field_changes(
            *(_settings(role, with_hosts=with_hosts) for role in (self.old, self.new))
        ):
            yield self._change("changed", fields=fields)

    def _of_tasks(self) -> Iterator[Change]:
        before, after = _order(self.old), _order(self.new)
        predecessors = _predecessors(_distinct(before), _distinct(after))
        reordered, kept = _reordered(before, after, predecessors), set(predecessors.values())
        for task in _distinct(before):
            if task not in kept:
                why = _why_idle(task, self.new)
                yield self._change(
                    "removed", task, note=why and f"it is still there, but does not run: {why}"
                )
        for task in _distinct(after):
            if not (old := predecessors.get(task)):
                why = _why_idle(task, self.old)
                yield self._change("added", None, task, note=why and f"it was there, but did not run: {why}")
                continue
            if old.steps != task.steps or task in reordered:
                yield self._change("moved", old, task, note=reordered.get(task, ""))
            if fields := _field_changes(old.fields, task.fields):
                yield self._change("changed", old, task, fields=fields)
