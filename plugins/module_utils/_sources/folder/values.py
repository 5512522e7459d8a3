"""Give the templates' tasks the values that only a deployed stack has, from their twins in the folder."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._base.secrets import MASK, Secrets, hidden_names
from ..._hot.values import frozen, walk
from ..._model.extraction import Input, Located, Notice, SourceRole, SourceTask
from .download import Download
from .includes import SECTIONS

_UNRESOLVED = ("placeholder", "blank-endpoint", "unprepared-image")
_FROM_THE_CLIENT = ("Image", "Identifier", "Password")
"""The endings of the parameters that the client works out before Heat sees anything."""


def with_values(role: SourceRole, download: Download) -> SourceRole:
    """A role with no name, of templates given by name, may have its twins in any of the folder's."""
    lists, notices = {}, [notice for notice in role.notices if notice.kind not in _UNRESOLVED]
    for key, tasks in role.lists.items():
        twins = [
            task
            for name in ([role.name] if role.name else download.role_names())
            for task in download.tasks(name, key)
        ]
        filler = _Filler(download.secrets, twins)
        lists[key] = tuple(task if task.repeats else filler.filled(task) for task in tasks)
        # An external list is the whole cloud's, so the other roles may have the rest.
        extra = filler.unused if role.name and not key.startswith("external_") else []
        if differing := [*filler.differing, *extra]:
            detail = (
                f"In {key} of {role.name or 'the named templates'}, {len(filler.differing)} task(s) are "
                f"otherwise in the folder, and {len(extra)} are only there. Those of the templates run."
            )
            notices.append(Notice("folder-differs", differing[0].origin, key, detail))
    return replace(role, lists=lists, notices=tuple(notices), group_vars={})


def _shape(task: Any) -> Hashable:
    if not isinstance(task, dict):
        return tuple(map(_shape, task)) if isinstance(task, list) else None
    sections = tuple(_shape(task.get(section)) for section in SECTIONS)
    return frozenset(task), frozen(task.get("when")), sections


class _Filler:
    def __init__(self, secrets: Secrets, twins: Sequence[SourceTask]) -> None:
        self._secrets = secrets
        self._by_shape: dict[Hashable, list[SourceTask]] = {}
        for twin in twins:
            self._by_shape.setdefault(_shape(twin.body), []).append(twin)
        self.differing: list[SourceTask] = []

    @property
    def unused(self) -> list[SourceTask]:
        return [twin for twins in self._by_shape.values() for twin in twins]

    def filled(self, task: SourceTask) -> SourceTask:
        """As it was, unless the folder has a task that differs only in what the templates cannot know."""
        twins = self._by_shape.get(_shape(task.body), [])
        for twin in twins:
            body = self._task(task.body, twin.body)
            if self._secrets.reveal(body) == self._secrets.reveal(twin.body):
                twins.remove(twin)
                return replace(task, body=body)
        self.differing.append(task)
        named = [twin for twin in twins if _names(twin.body) == _names(task.body) and any(_names(twin.body))]
        if not named:
            return task
        twins.remove(named[0])
        return replace(task, body=self._task(task.body, named[0].body))

    def _task(self, ours: Any, theirs: Any) -> Any:
        if isinstance(ours, list) and isinstance(theirs, list):
            return [self._task(*pair) for pair in zip(ours, theirs, strict=True)]
        if not (isinstance(ours, Located) and isinstance(theirs, Located)):
            return ours
        open_inputs = [used for used in ours.inputs if _is_open(used)]
        doubts = [notice for notice in ours.notices if notice.kind in _UNRESOLVED]
        gaps = _Gaps(
            self._secrets, open_inputs, blank=any(doubt.kind == "blank-endpoint" for doubt in doubts)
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
        self._texts = [text for used in inputs for text in _spellings(used.value)]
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
        return self._blank or any(text in written for text in self._texts)


def _spellings(value: Any) -> Iterator[str]:
    yield value if isinstance(value, str) else json.dumps(value, default=str)
