"""What a role's tasks take from outside: modules, roles, filters, tests, files and variables."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ..._base.yaml_text import has_jinja
from ..._model.deployment import FolderWork
from ..._model.workflows import SETUP
from ..model import Lineage, Need, Occurrence, Step, Task, Use
from ..syntax import catalogue
from ..syntax.arguments import PLACEHOLDER
from ..syntax.variables import all_mentions, facts_set

_OWN_COLLECTION = "upstep.openstack."
_VARIABLE_SOURCES = catalogue.FILE_MODULES | {"include_vars"}
# These depend on the network of each service, and a guess would end up in a cluster's configuration.
_FROM_ALL_NODES_DATA = ("_node_names", "_node_ips", "_bootstrap_node_ip")
_OPEN_PART = re.compile(rf"\{{[{{%].*[%}}]\}}|{PLACEHOLDER.pattern}", re.DOTALL)
VARIABLE_PROVIDER = "your inventory or extra variables"
FOLDER = "config-download"
_FOLDERS_PROVIDER = "tripleo-ansible or another of the undercloud's packages"


def needs(steps: Sequence[Step], uses: Sequence[Use], brought: Collection[str] = ()) -> tuple[Need, ...]:
    """``brought`` are the roles and task files that a config-download folder has."""
    users: dict[tuple[Any, str], dict[object, Occurrence]] = {}
    parsed = set()
    for occurrence in (occurrence for step in steps for occurrence in step.occurrences()):
        for kind, name, to_parse in _wanted(occurrence):
            if kind in ("role", "file") and name in brought:
                continue
            users.setdefault((kind, name), {})[occurrence.task] = occurrence
            if to_parse:
                parsed.add((kind, name))
    unknowable = _after_unseen_files(steps)
    open_names = _after_templated_facts(steps)
    for use in uses:
        if not (
            use.setter
            or use.guarded
            or False in use.reader.remaining_when
            or use.reader.task in unknowable
            or any(fnmatchcase(use.variable, pattern) for pattern in open_names.get(use.reader.task, ()))
        ):
            users.setdefault(("variable", use.variable), {})[use.reader.task] = use.reader
    in_stages = {found.task for step in steps if step.phase for found in step.occurrences()}
    return tuple(
        Need(
            kind,
            name,
            _provider(kind, name) or (_FOLDERS_PROVIDER if in_stages & found.keys() else ""),
            tuple(found.values()),
            (kind, name) in parsed,
        )
        for (kind, name), found in sorted(users.items(), key=lambda item: item[0])
    )


def folder_needs(work: Sequence[FolderWork]) -> Iterator[Need]:
    """Without a config-download folder, the workflow would leave this work undone and say nothing."""
    if work:
        users = tuple(Lineage(Task(part.origin, part.service, tags=part.tags)) for part in work)
        yield Need("folder", FOLDER, ", ".join(dict.fromkeys(part.service for part in work)), users, False)


def _after_unseen_files(steps: Sequence[Step]) -> set[Task]:
    """The tasks that follow an included file, which may set any variable.

    A folder's stages also count on what roles have set. The plays that load its variables are seen.
    """
    in_lists = [found.task for step in steps if not step.phase for found in step.occurrences()]
    in_stages = [
        found.task for step in steps if step.phase not in ("", SETUP) for found in step.occurrences()
    ]
    return _after(in_lists, _VARIABLE_SOURCES) | _after(in_stages, _VARIABLE_SOURCES | catalogue.ROLE_MODULES)


def _after_templated_facts(steps: Sequence[Step]) -> dict[Task, list[str]]:
    """For each task, patterns of the facts whose names only the run knows, and that may be set by then."""
    patterns: list[str] = []
    after: dict[Task, list[str]] = {}
    for task in (found.task for step in steps for found in step.occurrences()):
        after.setdefault(task, patterns)
        if task.action == "set_fact":
            names = [name for name in (*facts_set(task), task.free_form or "") if _OPEN_PART.search(name)]
            patterns = [*patterns, *(_OPEN_PART.sub("*", name) for name in names)] if names else patterns
    return after


def _after(tasks: Sequence[Task], actions: Collection[str]) -> set[Task]:
    includes = (index for index, task in enumerate(tasks) if task.action in actions)
    return set(tasks) - set(tasks[: next(includes, len(tasks)) + 1])


def _provider(kind: str, name: str) -> str:
    if kind == "variable" and name.endswith(_FROM_ALL_NODES_DATA):
        return f"{VARIABLE_PROVIDER}; TripleO writes it to group_vars/overcloud.json"
    return {"variable": VARIABLE_PROVIDER, "file": "a task file on the controller"}.get(
        kind
    ) or catalogue.provider(kind, name)


def _wanted(occurrence: Occurrence) -> Iterator[tuple[str, str, bool]]:
    task = occurrence.task
    if catalogue.short_name(task.module) not in catalogue.BUILTIN_MODULES:
        yield "module", task.module, True
    static = task.action.startswith("import_")
    if task.action in catalogue.ROLE_MODULES:
        name = str(task.arguments.get("name") or task.arguments.get("role") or "")
        if not has_jinja(name) and not name.startswith(_OWN_COLLECTION):
            yield "role", name, static
    if task.action in catalogue.FILE_MODULES:
        name = str(task.free_form or task.arguments.get("file") or "").strip()
        if not has_jinja(name):
            yield "file", name, static
    if False in occurrence.remaining_when:
        return
    for found in all_mentions(occurrence):
        for kind, names, builtin in (
            ("filter", found.filters, catalogue.BUILTIN_FILTERS),
            ("test", found.tests, catalogue.BUILTIN_TESTS),
        ):
            yield from (
                (kind, name, False)
                for name in names
                if catalogue.short_name(name) not in builtin and not name.startswith(_OWN_COLLECTION)
            )
