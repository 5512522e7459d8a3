"""What a role's tasks expect to find on a host, as far as their text tells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from .._base.yaml_text import has_jinja
from .._plan.analysis.effects import effects, unrolled
from .._plan.model import Procedure, Task
from .._plan.syntax.variables import facts_set

_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_COMMAND = re.compile(
    r"""(?:^|[;&|(`!{]|\b(?:if|then|else|elif|do|while|until|sudo|xargs|exec|timeout\ \S+)\ )
    [\ \t]*(?:\w+=\S*\ +)*(?=(?P<name>/?[A-Za-z][\w./+-]*)(?![\w./+=-]|\(\))(?P<rest>[^;&|)`\n]*))""",
    re.MULTILINE | re.VERBOSE,
)
_PATH = re.compile(r"""(?<![^\s"'=<>])/(?:etc|var|usr|opt|srv|root|home)/[\w./@+-]*[\w/](?![^\s"';])""")
_READERS = frozenset(
    "awk cat cd chgrp chmod chown crudini cut find grep head ls sed source stat tail".split()
)
_IMAGE = re.compile(r"[\w.:-]+(/[\w.-]+)*:[\w.-]+")
_OWNER = re.compile(r"\bchown +(?:-\S+ +)*([\w-]+)[:.]?([\w-]*)")
_MOVERS = frozenset(("cp", "mv", "rsync"))
_EDITORS = frozenset(("blockinfile", "ini_file", "lineinfile", "replace", "slurp"))
_MAJOR_VERSION = re.compile(r"distribution_(?:major_)?version\W[^\n]{0,30}?\b([89])\b")


def host_of(procedure: Procedure) -> dict[str, Any]:
    tasks = list(dict.fromkeys(found.task for _, found in procedure.occurrences()))
    acted_on = {
        it for _, found in procedure.occurrences() for it in effects(found) if not has_jinja(it.target)
    }
    probed = set(_probed(procedure))
    files, folders = _files(tasks, probed)
    commands = {name for task in tasks for name, _ in _commands(task)}
    commands |= {it for task in tasks for it in _PATH.findall(task.script) if it.endswith((".sh", ".py"))}
    commands |= {path for task in probed for path in _named(task) if _is_program(path)}
    return {
        "system": _system(procedure),
        "units": sorted({it.target for it in acted_on if it.kind == "unit" and it.verb != "remove"}),
        "containers": sorted({it.target for it in acted_on if it.kind == "container"}),
        "images": sorted(
            {it for task in tasks for it in facts_set(task).values() if _IMAGE.fullmatch(str(it))}
        ),
        "accounts": sorted({name for task in tasks for name in _accounts(task)}),
        "commands": sorted(commands),
        "files": dict.fromkeys(files, ""),
        "folders": folders,
    }


def _system(procedure: Procedure) -> int:
    """RHEL's major version: the newest that a task asks about. Podman came with 8."""
    found = [it for _, it in procedure.occurrences()]
    text = repr([[it.when, it.task.arguments] for it in found])
    has_podman = "podman" in (*procedure.role.services, procedure.role.variables.get("container_cli"))
    return max(map(int, _MAJOR_VERSION.findall(text)), default=8 if has_podman else 7)


def _scripts(task: Task) -> list[str]:
    """A fact of several lines is taken for a script that a later task runs."""
    facts = (it for it in facts_set(task).values() if isinstance(it, str) and "\n" in it.strip())
    return [*unrolled(task, task.script), *facts]


def _accounts(task: Task) -> Iterator[str]:
    named = [task.arguments.get(key) for key in ("owner", "group")]
    named += [it for script in _scripts(task) for pair in _OWNER.findall(script) for it in pair]
    return (it for it in named if isinstance(it, str) and re.fullmatch(r"[a-z_][\w-]*", it))


def _commands(task: Task) -> Iterator[tuple[str, str]]:
    for script in _scripts(task):
        for found in _COMMAND.finditer(_JINJA.sub("$_", script)):
            yield found["name"], found["rest"]


def _probed(procedure: Procedure) -> Iterator[Task]:
    """The `stat` tasks whose file, if it is there, leads to more work."""
    found = [it for _, it in procedure.occurrences()]
    clauses = "\n".join(str(clause) for it in found if it.task.action != "fail" for clause in it.when)
    clauses += repr([facts_set(it.task) for it in found])
    for task in (it.task for it in found if it.task.action == "stat" and "register" in it.task.keywords):
        name = re.escape(str(task.keywords["register"]))
        if re.search(
            rf"(?<!not )(?<!not \()\b{name}\.stat\.(exists|isdir|isreg)\b(?! *(==|is) *[Ff])", clauses
        ):
            yield task


def _is_program(path: str) -> bool:
    return PurePosixPath(path).parent.name in ("bin", "sbin") or path.endswith((".sh", ".py"))


def _named(task: Task, key: str = "path") -> Iterator[str]:
    return (it.rstrip("/") for it in unrolled(task, str(task.arguments.get(key, ""))) if _PATH.fullmatch(it))


def _files(tasks: list[Task], probed: set[Task]) -> tuple[list[str], list[str]]:
    """A path that an earlier task has named is left to that task, which may make it."""
    files, folders, seen = list[str](), list[str](), set[str]()
    for task in tasks:
        for path, is_read in [(it, True) for it in _named(task)] if task in probed else _paths(task):
            parent = str(PurePosixPath(path).parent)
            if is_read and path not in seen and not _is_program(path):
                is_file = task.action in _EDITORS or bool(PurePosixPath(path).suffix not in ("", ".d"))
                (files if is_file else folders).append(path)
            folders += [parent] * (parent not in seen)
            seen.add(path)
    return files, folders


def _paths(task: Task) -> Iterator[tuple[str, bool]]:
    """Each with whether it must be there."""
    for name, rest in _commands(task):
        paths = [path.rstrip("/") for path in _PATH.findall(rest)]
        for at, path in enumerate(paths):
            is_source = name in _MOVERS and at < max(1, len(paths) - 1)
            yield path, (name in _READERS or is_source) and path not in rest.partition(">")[2]
    arguments = task.arguments
    for key in () if task.action in ("stat", "find") else ("path", "dest", "name", "src", "chdir"):
        for path in _named(task, key):
            only_changed = task.action == "file" and arguments.get("state", "file") == "file"
            yield path, task.action in _EDITORS or only_changed or key in ("src", "chdir")
