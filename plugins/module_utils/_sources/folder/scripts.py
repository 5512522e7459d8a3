"""Cut the playbooks of a workflow into the stages that one role goes through."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.values import walk
from ..._model.extraction import Located
from ..._model.script import OVERCLOUD, UNDERCLOUD, Script, Slot, Stage
from .files import DEPLOY_PLAYBOOK, DOWNLOAD_AGAIN, Folder
from .foresight import ROLE_VARIABLES
from .includes import Includes, Scope, action_of, as_list, located
from .plays import Play, plays

PLAYBOOKS = {
    "upgrade": (
        "pre_upgrade_rolling_steps_playbook.yaml",
        "upgrade_steps_playbook.yaml",
        DEPLOY_PLAYBOOK,
        "post_upgrade_steps_playbook.yaml",
    ),
    "update": ("update_steps_playbook.yaml",),
    "fast_forward": ("fast_forward_upgrade_playbook.yaml",),
    "external_upgrade": ("external_upgrade_steps_playbook.yaml",),
    "external_update": ("external_update_steps_playbook.yaml",),
}
"""What the client runs for each workflow, in order."""
_SETTING_VARIABLES = ("fail", "include_vars", "meta", "set_fact", "setup", "tripleo_all_nodes_data")
_GATHER = {"gather_subset": "{{ upstep_gather_subset | default('all', true) | upstep.openstack.listed }}"}


def list_file(role: str, key: str) -> str:
    return (
        f"{key.removesuffix('_tasks')}_steps_tasks.yaml"
        if key.startswith("external_")
        else f"{role}/{key}.yaml"
    )


@dataclass(frozen=True)
class _Around:
    """What a play and the includes that were opened hand down."""

    name: str
    origin: Origin
    variables: Mapping[str, Any]
    tags: tuple[str, ...] = ()
    when: tuple[Any, ...] = ()


class ScriptReader:
    """``role`` is UNDERCLOUD for an external workflow."""

    def __init__(self, folder: Folder, workflow: str, role: str, keys: Sequence[str]) -> None:
        self._folder, self._role = folder, role
        self._playbooks = [name for name in PLAYBOOKS.get(workflow, ()) if folder.has(name)]
        self.includes = Includes(folder, {list_file(role, key): key for key in keys})

    def script(self) -> Script:
        parts: list[Slot | Stage] = []
        elsewhere = []
        for playbook in self._playbooks:
            # Each playbook is a process of its own, which sees what the one before did to the host.
            stale = any(isinstance(part, Stage) or part.key == "upgrade_tasks" for part in parts)
            for play in plays(self._folder, playbook, {}):
                if self._role in play.audience:
                    if stale and play.gathers_facts:
                        stale = False
                        task = located({"name": "Gather facts", "setup": _GATHER}, play.body.origin)
                        parts.append(Stage("gather facts", (task,), play.body.origin))
                    parts += () if self._only_sets_variables(play) else self._cut_play(play, playbook)
                elif play.audience == {UNDERCLOUD} and not self._only_sets_variables(play):
                    elsewhere.append(Stage(self._name(play, playbook), (), play.body.origin))
        return Script(tuple(parts), self._setup(), tuple(elsewhere))

    def _tasks(self, play: Play, role: str | None = None) -> list[Any]:
        known = {"playbook_dir": ".", **dict.fromkeys(ROLE_VARIABLES if role else (), role)}
        return self.includes.expand(play.tasks, Scope({**play.variables, **known}))

    @staticmethod
    def _only_sets_variables(play: Play) -> bool:
        return all(isinstance(task, dict) and action_of(task, _SETTING_VARIABLES) for task in play.tasks)

    def _setup(self) -> dict[str, Stage]:
        """Every playbook begins with the same plays, and an early one that lacks them still has the file."""
        names = [*self._playbooks, DEPLOY_PLAYBOOK]
        found = {}
        for audience in (OVERCLOUD, UNDERCLOUD) if self._role == UNDERCLOUD else (OVERCLOUD,):
            wanted = {UNDERCLOUD} if audience == UNDERCLOUD else set(self._folder.roles)
            tasks: list[Any] = []
            for play in (play for name in names for play in plays(self._folder, name, {})):
                for task in (
                    self._tasks(play) if wanted <= play.audience and self._only_sets_variables(play) else ()
                ):
                    task["tags"] = ["always"]
                    if not action_of(task, ["meta", "fail"]) and task not in tasks:
                        tasks.append(task)
            if tasks:
                found[audience] = Stage(f"{audience} variables", tuple(tasks), tasks[0].origin)
        return found

    def _name(self, play: Play, playbook: str) -> str:
        """The same for all roles, since hosts in lockstep take a stage together."""
        return str(play.body.get("name") or PurePosixPath(playbook).stem).removeprefix(f"{self._role} ")

    def _cut_play(self, play: Play, playbook: str) -> Iterator[Slot | Stage]:
        tasks = self._tasks(play, None if self._role == UNDERCLOUD else self._role)
        tags = tuple(map(str, as_list(play.body.get("tags"))))
        around = _Around(self._name(play, playbook), play.body.origin, play.variables, tags)
        if _holds_slot(tasks):
            _refuse_keywords(play.keywords, play.body.origin)
            yield from _cut(tasks, around)
        elif tasks:
            yield _stage([_block(play.keywords, tasks, around.origin)] if play.keywords else tasks, around)


def _block(keywords: Mapping[str, Any], tasks: Sequence[Any], origin: Origin) -> Located:
    block: Located = located(dict(keywords), origin)
    block["block"] = list(tasks)
    return block


def _holds_slot(tasks: Any) -> bool:
    return any(isinstance(found, Slot) for found in walk(tasks))


def _refuse_keywords(keywords: Mapping[str, Any], origin: Origin) -> None:
    for key in keywords:
        message = f"Upstep cannot take over the {key} that is set around the role's task lists"
        raise UpstepError(message, origin=origin, fix=f"set it on the tasks, or {DOWNLOAD_AGAIN}")


def _cut(tasks: Sequence[Any], around: _Around) -> Iterator[Slot | Stage]:
    """Each include is a stage, and so is each run of tasks between them."""

    def stands_alone(task: Any) -> bool:
        return _holds_slot(task) or bool(getattr(task, "include", None))

    for alone, run in groupby(tasks, stands_alone):
        if not alone:
            yield _stage(list(run), around)
        for task in run if alone else ():
            if isinstance(task, Slot):
                yield replace(task, variables=around.variables, when=around.when)
                continue
            name = PurePosixPath(task.include.file).stem if task.include else around.name
            own = {key: value for key, value in task.items() if key not in ("name", "vars", "block")}
            inner = replace(around, name=name, origin=task.origin)
            opened = replace(inner, variables={**around.variables, **(task.get("vars") or {})})
            if _holds_slot(task):
                when = tuple(as_list(own.pop("when", None)))
                _refuse_keywords({key: own[key] for key in own if key not in ("tags", "become")}, task.origin)
                yield from _cut(task["block"], replace(opened, when=(*around.when, *when)))
            else:
                yield _stage([task] if own or task.include.per_step else task["block"], opened)


def _stage(tasks: Sequence[Any], around: _Around) -> Stage:
    if around.when:
        tasks = [_block({"when": list(around.when)}, tasks, around.origin)]
    return Stage(re.sub(r"\s+", " ", around.name), tuple(tasks), around.origin, around.variables, around.tags)
