"""The plays of a folder's playbooks, and the hosts that each is for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.limits import MAX_NESTED_TEMPLATES
from ..._hot.values import Map, plain
from ..._model.script import UNDERCLOUD
from .files import DOWNLOAD_AGAIN, Folder
from .foresight import Foresight
from .includes import action_of, as_list

_EVERY_ROLE = ("all", "overcloud", "allovercloud")
_READ = ("hosts", "name", "vars", "tags", "gather_facts", "pre_tasks", "roles", "tasks", "post_tasks")
_UPSTEPS_OWN = (
    *("any_errors_fatal", "become", "gather_subset", "ignore_unreachable"),
    *("max_fail_percentage", "serial", "strategy"),
)
_FOR_ITS_TASKS = ("become_user", "collections", "environment", "ignore_errors", "module_defaults", "no_log")


@dataclass(frozen=True)
class Play:
    body: Map
    variables: Mapping[str, Any]
    audience: frozenset[str]
    """Roles by name, and UNDERCLOUD."""

    @property
    def gathers_facts(self) -> bool:
        """TripleO's later playbooks leave it to a variable that is false by default."""
        return str(self.body.get("gather_facts", True)).lower() in ("true", "yes")

    @property
    def keywords(self) -> dict[str, Any]:
        return {key: plain(self.body[key]) for key in _FOR_ITS_TASKS if key in self.body}

    @property
    def tasks(self) -> list[Any]:
        roles = [self._role_task(role) for role in as_list(self.body.get("roles"))]
        before, main, after = (as_list(self.body.get(key)) for key in ("pre_tasks", "tasks", "post_tasks"))
        return [*before, *roles, *main, *after]

    def _role_task(self, role: Any) -> Map:
        given = dict(role) if isinstance(role, dict) else {"role": role}
        name = given.pop("role", None) or given.pop("name", None)
        own = {key: given.pop(key) for key in ("when", "tags", "become") if key in given}
        variables = {**(given.pop("vars", None) or {}), **given}
        task = Map(self.body.text, self.body.key_lines["roles"])
        task.update({"name": name, "import_role": {"name": name}, **own})
        task.update({"vars": variables} if variables else {})
        return task


def plays(
    folder: Folder, name: str, variables: Mapping[str, Any], at: Origin | None = None, depth: int = 0
) -> Iterator[Play]:
    """With those of the playbooks that it imports in their places."""
    if depth > MAX_NESTED_TEMPLATES:
        raise UpstepError(f"playbooks are imported deeper than {MAX_NESTED_TEMPLATES} levels", origin=at)
    for body in folder.items(name, at):
        if not isinstance(body, Map) or not isinstance(body.get("vars") or {}, dict):
            origin = getattr(body, "origin", folder.origin(name))
            raise UpstepError("this is not a play", origin=origin, fix=DOWNLOAD_AGAIN)
        scope = {**variables, **plain(body.get("vars") or {})}
        imported = action_of(body, ["import_playbook"])
        known = ("name", "vars", imported) if imported else (*_READ, *_UPSTEPS_OWN, *_FOR_ITS_TASKS)
        for key in (key for key in body if key not in known):
            raise UpstepError(
                f"Upstep cannot take over a play's {key}, which TripleO's own playbooks do not use",
                origin=body.origin_of(key),
                fix="move it into a role or into the play's tasks",
            )
        if imported:
            inner = posixpath.normpath(posixpath.join(posixpath.dirname(name), str(body[imported])))
            yield from plays(folder, inner, scope, body.origin, depth + 1)
        else:
            yield Play(body, scope, frozenset(_audience(folder, body, scope)))


def _audience(folder: Folder, body: Map, variables: Mapping[str, Any]) -> Iterator[str]:
    pattern = Foresight(folder.has).text(":".join(map(str, as_list(body.get("hosts")))), variables)
    for name in re.split(r"\s*[:,]\s*", pattern or str(body.get("hosts"))):
        if name in folder.roles:
            yield name
        elif name.lower() == UNDERCLOUD:
            yield UNDERCLOUD
        elif name in _EVERY_ROLE or name in folder.stack_groups:
            yield from folder.roles
            yield from [UNDERCLOUD] if name == "all" else ()
        elif name not in ("localhost", "!excluded_overcloud"):
            raise UpstepError(
                f"cannot tell which roles the hosts {name} of this play are",
                origin=body.origin_of("hosts"),
                fix="name roles, overcloud or undercloud",
            )
