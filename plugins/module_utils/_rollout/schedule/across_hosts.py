"""Look through task files and roles for what a window cannot run.

In a window each host runs on its own, where some keywords mean something else and some modules end the
playbook. What cannot be seen may hold them, so it counts too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..._base.yaml_text import has_jinja
from ..._model.settings_types import as_flag

_KEYWORDS = ("any_errors_fatal", "run_once", "throttle")
_MODULES = ("add_host", "pause")
_FILE_MODULES = ("import_tasks", "include_tasks")
_ROLE_MODULES = ("import_role", "include_role")
_PREFIX = re.compile(r"^ansible\.(?:builtin|legacy)\.")
_ROLE_PATH = re.compile(r"\{\{\s*role_path\s*\}\}")
_EXPRESSION = re.compile(r"\{\{.*\}\}")
# As in "setup-{{ ansible_os_family }}.yml", which picks among a role's own files.
_CHOICE = re.compile(r"[^{]*\{\{[^/]*\}\}[^/{]*\.ya?ml")


class _Loader(yaml.CSafeLoader):
    """Passes over Ansible's tags, such as !unsafe and !vault."""


_Loader.add_multi_constructor(
    "!", lambda loader, _, node: node.value if isinstance(node.value, str) else None
)


@dataclass(frozen=True)
class _Place:
    name: str
    """For the operator."""
    folders: tuple[Path, ...] = ()
    """Where a relative name may lead."""
    role: Path | None = None


class Search:
    """Each method yields reasons, in words for the operator."""

    def __init__(self, role_folder: Callable[[str], Path | None], config_dir: str = "") -> None:
        self._role_folder = role_folder
        self._folders = (Path(config_dir),) if config_dir else ()
        self._seen: set[tuple[Path, _Place]] = set()
        self._seen_roles: set[tuple[Path, str, str]] = set()

    def files_seen(self) -> list[Path]:
        """All that it has looked through so far, with the roles' templates and variables."""
        folders = [
            folder / part for folder, *_ in self._seen_roles for part in ("templates", "vars", "defaults")
        ]
        return [*(path for path, _ in self._seen), *(path for it in folders for path in it.rglob("*"))]

    def in_task(self, name: str, task: Mapping[str, Any]) -> Iterator[str]:
        return self._tasks([task], _Place(name, self._folders))

    def in_file(self, path: Path) -> Iterator[str]:
        return self._file(path, _Place("", self._folders))

    def in_role(self, folder: Path, tasks_from: str = "main", handlers_from: str = "main") -> Iterator[str]:
        if (key := (folder.resolve(), tasks_from, handlers_from)) in self._seen_roles:
            return
        self._seen_roles.add(key)
        place = _Place(f"the role {folder.name}", (folder / "tasks", *self._folders), folder)
        for path in _role_files(folder / "meta", "main"):
            meta = _load(path)
            for needed in (meta.get("dependencies") or ()) if isinstance(meta, dict) else ():
                arguments = needed if isinstance(needed, dict) else {"role": needed}
                yield from (f"{place.name} uses {word}" for word in _words(arguments))
                yield from self._included_role(arguments, place)
        for kind, name in (("tasks", tasks_from), ("handlers", handlers_from)):
            paths = _role_files(folder / kind, name)
            if not paths and name != "main":
                yield f"Upstep cannot see into {name} of {place.name}"
            for path in paths:
                yield from self._file(path, place)

    def _file(self, path: Path, outer: _Place) -> Iterator[str]:
        path = path.parent.resolve() / path.name
        name = f"{path.name} of the role {outer.role.name}" if outer.role else path.name
        place = _Place(name, tuple(sorted({path.parent, *outer.folders})), outer.role)
        if (path, place) not in self._seen:
            self._seen.add((path, place))
            yield from self._tasks(_load(path), place)

    def _tasks(self, tasks: Any, place: _Place, inherited: Iterable[str] = ()) -> Iterator[str]:
        if not isinstance(tasks, list) or not all(isinstance(task, dict) for task in tasks):
            yield f"Upstep cannot read {place.name}"
            return
        for task in (task for task in tasks if task.get("when") is not False):
            words = [*inherited, *_words(task)]
            if "block" in task:
                for section in ("block", "rescue", "always"):
                    yield from self._tasks(task.get(section) or [], place, words)
                continue
            actions = dict(_actions(task))
            words += [module for module in _MODULES if module in actions]
            if words:
                yield f"{place.name} uses {words[0]}"
            for module, given in actions.items():
                if has_jinja(module):
                    yield f"{place.name} names its module with a variable"
                elif module in (*_FILE_MODULES, *_ROLE_MODULES):
                    yield from self._include(module, _arguments(given, task.get("args")), place)

    def _include(self, module: str, arguments: Mapping[str, Any], place: _Place) -> Iterator[str]:
        yield from (f"{place.name} uses {word}" for word in _words(arguments.get("apply") or {}))
        if module in _ROLE_MODULES:
            yield from self._included_role(arguments, place)
            return
        written = str(arguments.get("file") or "")
        name = _ROLE_PATH.sub(lambda _: str(place.role), written) if place.role else written
        # Which of several Ansible takes depends on the way that led here, so all count.
        paths = [folder / name for folder in place.folders] or [Path(name)] * Path(name).is_absolute()
        if has_jinja(name):
            choices = paths if place.role and _CHOICE.fullmatch(name) else []
            paths = [
                match
                for path in choices
                if place.role and path.is_relative_to(place.role)
                for match in sorted(path.parent.glob(_EXPRESSION.sub("*", path.name)))
            ]
        if not (paths := [path for path in paths if path.is_file()]):
            yield f"{place.name} includes {written}, which Upstep cannot see into"
        for path in paths:
            yield from self._file(path, place)

    def _included_role(self, arguments: Mapping[str, Any], place: _Place) -> Iterator[str]:
        name = str(arguments.get("role") or arguments.get("name") or "")
        roots = [root for folder in self._folders for root in (folder / "roles", folder)]
        roots += [place.role.parent] if place.role else []
        known = bool(name) and not has_jinja(name)
        candidates = [self._role_folder(name), *(root / name for root in roots)] if known else []
        if not (folders := [folder for folder in candidates if folder and folder.is_dir()]):
            yield f"{place.name} includes the role {name}, which Upstep cannot see into"
        files = (str(arguments.get(key) or "main") for key in ("tasks_from", "handlers_from"))
        tasks_from, handlers_from = files
        for folder in folders:
            yield from self.in_role(folder, tasks_from, handlers_from)


def _load(path: Path) -> Any:
    """None if it cannot be read."""
    try:
        return yaml.load(path.read_bytes(), _Loader) or []
    except (OSError, ValueError, yaml.YAMLError):
        return None


def _role_files(folder: Path, name: str) -> list[Path]:
    named = [folder / f"{name}{ending}" for ending in (".yml", ".yaml", ".json", "")]
    return [path for path in named if path.is_file()]


def _words(keywords: Any) -> list[str]:
    if not isinstance(keywords, dict):
        return ["keywords from a variable"]
    return [word for word in _KEYWORDS if keywords.get(word) and as_flag(keywords[word]) is not False]


def _actions(task: Mapping[Any, Any]) -> Iterator[tuple[str, Any]]:
    """Each key as if it were a module, with what it is given."""
    for key, given in task.items():
        if key not in ("action", "local_action"):
            yield _PREFIX.sub("", str(key)), given
            continue
        line = given.get("module", "") if isinstance(given, dict) else given
        module, _, rest = str(line).strip().partition(" ")
        yield _PREFIX.sub("", module), rest or given


def _arguments(given: Any, more: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        text = str(given or "").strip()
        pairs = {} if has_jinja(text) else dict(re.findall(r"""(\w+)=["']?([^\s"']+)""", text))
        given = pairs or ({"file": text} if text else {})
    return {**(more if isinstance(more, dict) else {}), **given}
