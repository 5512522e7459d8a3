"""Give the templates' tasks the values that only a deployed stack has, from their twins in the folder."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..._base.errors import Origin
from ..._base.secrets import MASK, Secrets, hidden_names
from ..._hot.values import frozen, walk
from ..._model.extraction import Input, Located, SourceRole, SourceTask
from ..._model.script import UNDERCLOUD
from .download import Download
from .includes import SECTIONS

_UNRESOLVED = ("placeholder", "blank-endpoint", "unprepared-image")
_FROM_THE_CLIENT = ("Image", "Identifier", "Password", "InsecureRegistryAddress", "StackAction", "StackName")
"""The endings of the parameters that the client works out before Heat sees anything."""


@dataclass(frozen=True)
class Difference:
    """It is equal to the same one in another reading of the templates."""

    role: str
    key: str
    kind: Literal["templates", "folder", "order"]
    """Which side alone has the task as it is, or that both have it in different places."""
    identity: Hashable
    origin: Origin = field(compare=False)


def with_values(
    roles: Sequence[SourceRole], download: Download, *, whole_cloud: bool
) -> tuple[tuple[SourceRole, ...], list[Difference]]:
    """A role with no hosts may be missing from a folder, and then stays as it is."""
    filled: list[SourceRole] = []
    differences: list[Difference] = []
    unmatched: dict[str, list[Difference]] = {}
    for role in roles:
        # A role with no name, of templates given by name, may have its twins in any of the folder's.
        names = [name for name in download.role_names() if role.name in ("", name)]
        lists = {}
        for key, tasks in role.lists.items():
            external = key.startswith("external_")
            owners = [UNDERCLOUD] if external else names
            twins = [task for name in owners for task in download.tasks(name, key)]
            filler = _Filler(download.secrets, twins, UNDERCLOUD if external else role.name, key)
            lists[key] = tuple(task if task.repeats else filler.filled(task) for task in tasks)
            differences += filler.differences if names else ()
            if external:
                # This list is the whole cloud's, so the other roles may have the rest.
                left = filler.unused()
                unmatched[key] = [found for found in unmatched.get(key, left) if found in left]
            elif role.name:
                differences += [*filler.unused(), *filler.out_of_order()]
        notices = tuple(notice for notice in role.notices if notice.kind not in _UNRESOLVED)
        filled.append(replace(role, lists=lists, notices=notices, group_vars={}) if names else role)
    differences += [found for left in unmatched.values() for found in left if whole_cloud]
    return tuple(filled), list(dict.fromkeys(differences))


def _shape(task: Any) -> Hashable:
    if not isinstance(task, dict):
        return tuple(map(_shape, task)) if isinstance(task, list) else None
    sections = tuple(_shape(task.get(section)) for section in SECTIONS)
    return frozenset(task), frozen(task.get("when")), sections


class _Filler:
    def __init__(self, secrets: Secrets, twins: Sequence[SourceTask], role: str, key: str) -> None:
        self._secrets, self._twins, self._role, self._key = secrets, twins, role, key
        self._free: dict[Hashable, list[int]] = {}
        for at, twin in enumerate(twins):
            self._free.setdefault(_shape(twin.body), []).append(at)
        self._matched: list[int] = []
        self.differences: list[Difference] = []

    def _difference(self, kind: Literal["templates", "folder", "order"], task: SourceTask) -> Difference:
        # The templates' task stays the same one when an option changes a value in it.
        ours = (task.service, frozen(_names(task.body)), _shape(task.body))
        identity = ours if kind == "templates" else task.origin
        return Difference(self._role, self._key, kind, identity, task.origin)

    def unused(self) -> list[Difference]:
        return [self._difference("folder", self._twins[at]) for free in self._free.values() for at in free]

    def out_of_order(self) -> Iterator[Difference]:
        """Queens sorts a list by step, so only tasks with one condition are compared."""
        last: dict[Hashable, int] = {}
        for at in self._matched:
            twin = self._twins[at]
            when = frozen(twin.body.get("when")) if isinstance(twin.body, dict) else None
            if at < last.get(when, at):
                yield self._difference("order", twin)
            last[when] = at

    def filled(self, task: SourceTask) -> SourceTask:
        """As it was, unless the folder has a task that differs only in what the templates cannot know."""
        free = self._free.get(_shape(task.body), [])
        for at in free:
            body = self._task(task.body, self._twins[at].body)
            if self._secrets.reveal(body) == self._secrets.reveal(self._twins[at].body):
                free.remove(at)
                self._matched.append(at)
                return replace(task, body=body)
        self.differences.append(self._difference("templates", task))
        names = _names(task.body)
        namesake = next((at for at in free if any(names) and _names(self._twins[at].body) == names), None)
        if namesake is None:
            return task
        free.remove(namesake)
        self.differences.append(self._difference("folder", self._twins[namesake]))
        return replace(task, body=self._task(task.body, self._twins[namesake].body))

    def _task(self, ours: Any, theirs: Any) -> Any:
        if isinstance(ours, list) and isinstance(theirs, list):
            return [self._task(*pair) for pair in zip(ours, theirs, strict=True)]
        if not (isinstance(ours, Located) and isinstance(theirs, Located)):
            return ours
        open_inputs = [used for used in ours.inputs if _is_open(used)]
        doubts = [notice for notice in ours.notices if notice.kind in _UNRESOLVED]
        gaps = _Gaps(
            self._secrets, ours.inputs, blank=any(doubt.kind == "blank-endpoint" for doubt in doubts)
        )
        filled = Located(
            {
                key: self._task(value, theirs[key]) if key in SECTIONS else gaps.filled(value, theirs[key])
                for key, value in ours.items()
            }
        )
        vars(filled).update(vars(ours))
        if not gaps.left and not any(
            _has_doubts(inner) for key in SECTIONS for inner in filled.get(key) or ()
        ):
            filled.notices = tuple(notice for notice in ours.notices if notice not in doubts)
            if self._secrets.reveal(filled) != self._secrets.reveal(ours):
                filled.inputs = tuple(
                    Input(used.name, MASK, "folder", theirs.origin) if used in open_inputs else used
                    for used in ours.inputs
                )
        return filled


def _names(task: Any) -> list[Any]:
    return [found.get("name") for found in walk(task) if isinstance(found, Located)]


def _has_doubts(task: Any) -> bool:
    return any(notice.kind in _UNRESOLVED for notice in getattr(task, "notices", ()))


def _is_open(used: Input) -> bool:
    return used.source == "placeholder" or (used.source != "option" and used.name.endswith(_FROM_THE_CLIENT))


class _Gaps:
    """The parts of one task that the folder may fill: the lines in which an open value stands."""

    def __init__(self, secrets: Secrets, inputs: Sequence[Input], *, blank: bool) -> None:
        self._secrets, self._blank = secrets, blank
        self._texts = [text for used in inputs if _is_open(used) for text in _spellings(used.value)]
        self._given = [text for used in inputs if used.source == "option" for text in _spellings(used.value)]
        self.left = False
        """Whether a part that it may fill has no match in the folder."""

    def filled(self, ours: Any, theirs: Any) -> Any:
        if self._secrets.reveal(ours) == self._secrets.reveal(theirs):
            return theirs if hidden_names(theirs) and not hidden_names(ours) else ours
        if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
            return {key: self.filled(value, theirs[key]) for key, value in ours.items()}
        if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
            return [self.filled(*pair) for pair in zip(ours, theirs, strict=True)]
        if not self._is_open(ours):
            return ours
        if not (isinstance(ours, str) and "\n" in ours.strip()):
            return theirs
        lines, their_lines = ours.split("\n"), str(theirs).split("\n")
        if len(lines) != len(their_lines):
            self.left = True
            return ours
        return "\n".join(self.filled(*pair) for pair in zip(lines, their_lines, strict=True))

    def _is_open(self, value: Any) -> bool:
        written = value if isinstance(value, str) else json.dumps(value, default=str)
        if any(text in written for text in self._texts if text):
            return True
        # A blank may stand anywhere, but never takes the place of an option.
        return (self._blank or "" in self._texts) and not any(text in written for text in self._given if text)


def _spellings(value: Any) -> Iterator[str]:
    yield value if isinstance(value, str) else json.dumps(value, default=str)
