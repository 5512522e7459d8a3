"""Read the files that tasks include into their places, and find the places of the role's own lists."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.limits import MAX_NESTED_TEMPLATES, MAX_VALUES
from ..._hot.values import Map, plain
from ..._model.extraction import Located
from ..._model.script import Include, Slot
from .files import Folder
from .foresight import Foresight

SECTIONS = ("block", "rescue", "always")
_INCLUDES = ("include", "include_tasks", "import_tasks")
_PER_STEP_FILE = re.compile(r"(.*)_step(\d+)\.yaml")
_SEQUENCE = re.compile(r"\s*start=(\d{1,3})\s+end=(\d{1,3})\s*")


@dataclass(frozen=True)
class Scope:
    known: Mapping[str, Any]
    """The variables whose values are fixed here."""
    depth: int = 0

    def with_variables(self, variables: Any) -> Scope:
        return replace(self, known={**self.known, **variables}) if isinstance(variables, dict) else self


def action_of(task: Mapping[Any, Any], names: Sequence[str]) -> str | None:
    """The key under which a task calls one of these modules of Ansible's."""
    return next((key for key in task if re.sub(r"^ansible\.(builtin|legacy)\.", "", str(key)) in names), None)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def located(task: Any, origin: Origin | None = None) -> Any:
    """A task as it is written, with the places of those in its blocks."""
    if isinstance(task, list):
        return [located(item, origin) for item in task]
    if not isinstance(task, dict):
        return task
    place = getattr(task, "origin", origin)
    body = Located(
        {key: located(item, place) if key in SECTIONS else plain(item) for key, item in task.items()}
    )
    if place:
        body.origin = place
    return body


class Includes:
    """For one role and workflow. ``lists`` has the key of each file that is one of the role's lists."""

    def __init__(self, folder: Folder, lists: Mapping[str, str]) -> None:
        self._folder, self._lists = folder, lists
        self.foresight = Foresight(lambda path: folder.has(self._whole(posixpath.normpath(path))[0]))
        self.releases = ["ocata", "pike", "queens"]
        """Those of a fast-forward upgrade, oldest first. Rocky's playbook leaves them unresolved."""
        self._count = 0

    def expand(self, tasks: Any, scope: Scope) -> list[Any]:
        """Tasks, blocks and Slots. What is meant for other roles is left out."""
        return [found for task in as_list(tasks) for found in self._expanded(task, scope)]

    def _expanded(self, task: Any, scope: Scope) -> Iterator[Any]:
        if not isinstance(task, Map):
            yield from self.expand(task, scope) if isinstance(task, list) else filter(None, [task])
            return
        self._count += 1
        if self._count > MAX_VALUES or scope.depth > MAX_NESTED_TEMPLATES:
            raise UpstepError(
                f"the includes pass the limit of {MAX_NESTED_TEMPLATES} levels or {MAX_VALUES:,} tasks",
                origin=task.origin,
                fix="see whether a file includes itself",
            )
        scope = scope.with_variables(task.get("vars"))
        decided = [
            (clause, self.foresight.holds(clause, scope.known)) for clause in as_list(task.get("when"))
        ]
        if any(holds is False for _, holds in decided):
            return
        rest = {key: value for key, value in task.items() if key not in (*SECTIONS, "when")}
        undecided = [clause for clause, holds in decided if holds is None]
        body = located({**rest, **({"when": undecided} if undecided else {})}, task.origin)
        if any(section in task for section in SECTIONS):
            body.update({name: self.expand(task[name], scope) for name in SECTIONS if name in task})
            yield from [body] if any(body.get(name) for name in SECTIONS) else ()
        elif include := action_of(task, _INCLUDES):
            for once, variables in self._unrolled(body):
                yield from self._included(once, include, scope.with_variables(variables))
        else:
            facts = task.get(action_of(task, ["set_fact"]))
            if isinstance(facts, dict) and isinstance(facts.get("releases"), list):
                self.releases = list(map(str, facts["releases"]))
            yield body

    def _unrolled(self, body: Located) -> Iterator[tuple[Located, dict[str, str]]]:
        """A loop over steps or releases becomes one include for each. Other loops stay."""
        control = body.get("loop_control")
        variable = control.get("loop_var") if isinstance(control, dict) else None
        items = body.get("with_items")
        if variable == "step" and (found := _SEQUENCE.fullmatch(str(body.get("with_sequence")))):
            values = [str(number) for number in range(int(found[1]), int(found[2]) + 1)]
        elif variable == "release" and items:
            if isinstance(items, list):
                # The last release has no steps, and the earliest playbooks do not name it.
                self.releases = [*map(str, items), "last"]
            values = self.releases[:-1]
        else:
            yield body, {}
            return
        rest = {key: item for key, item in body.items() if key not in ("with_sequence", "with_items")}
        del rest["loop_control"]
        for value in values:
            variables = {str(variable): value}
            yield located({**rest, "vars": {**(rest.get("vars") or {}), **variables}}, body.origin), variables

    def _included(self, body: Located, include: str, scope: Scope) -> Iterator[Any]:
        target = body[include]
        only_names_a_file = not isinstance(target, dict) or target.keys() == {"file"}
        written = target["file"] if isinstance(target, dict) and only_names_a_file else target
        path = self.foresight.text(written, scope.known) if only_names_a_file else None
        name, step = self._find(path.strip(), body.origin) if path else ("", None)
        if not name or "args" in body:
            yield body  # Ansible finds it, or pre-flight misses it.
            return
        del body[include]
        if step is not None and self.foresight.text(scope.known.get("step"), scope.known) != step:
            body["vars"] = {**(body.get("vars") or {}), "step": step}
            scope = scope.with_variables(body["vars"])
        tags = [tag for tag in as_list(body.pop("tags", None)) if tag != "always"]
        body.update({"tags": tags} if tags else {})
        looped = any(key == "loop" or str(key).startswith("with_") for key in body)
        dynamic = looped or (include.endswith("include_tasks") and bool(tags or "when" in body))
        body.include = Include(name, dynamic, per_step=step is not None)
        if name in self._lists:
            if looped:
                raise UpstepError(f"cannot tell for which steps this runs {name}", origin=body.origin)
            body["block"] = [self._slot(self._lists[name], scope, body.origin)]
        else:
            deeper = replace(scope, depth=scope.depth + 1)
            body["block"] = self.expand(self._folder.items(name, body.origin), deeper)
        yield from [body] if body["block"] else ()

    def _slot(self, key: str, scope: Scope, origin: Origin) -> Slot:
        step, release = (
            self.foresight.text(scope.known.get(name, ""), scope.known) for name in ("step", "release")
        )
        return Slot(key, int(step) if step and step.isdecimal() else None, release or "", origin)

    def _find(self, path: str, at: Origin) -> tuple[str, str | None]:
        for beside in (posixpath.dirname(at.short), ""):
            name, step = self._whole(posixpath.normpath(posixpath.join(beside, path)))
            if not name.startswith(("/", "../")) and (name in self._lists or self._folder.has(name)):
                return name, step
        return "", None

    def _whole(self, name: str) -> tuple[str, str | None]:
        """TripleO cuts a list into a file for each step with a pattern that misreads conditions."""
        found = _PER_STEP_FILE.fullmatch(name)
        whole = f"{found[1]}.yaml" if found else ""
        return (whole, found[2]) if found and self._folder.has(whole) else (name, None)
