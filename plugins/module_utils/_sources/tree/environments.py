"""A site's environments, in the order in which TripleO's client lays them."""

# The client uses glob.glob, which unlike Path.glob passes over editors' hidden files.
# ruff: noqa: PTH207

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Sequence

from ..._base.errors import UpstepError
from ..._hot.environment import Environment
from ..._hot.versions import DATES
from ..source import Source
from .command_files import NamedFile, plan_environment
from .endpoints import export_outlasts
from .trees import Trees

REGISTRY = "overcloud-resource-registry-puppet.yaml"
_TOP_TEMPLATES = ("overcloud.j2.yaml", "overcloud.yaml")
_VERSION = re.compile(r"""^heat_template_version: *["']?([\w-]+)""", re.MULTILINE)
_HOME_DIRECTORY = "~/.tripleo/environments"
_DIRECTORY_VARIABLE = "TRIPLEO_ENVIRONMENT_DIRECTORY"


def load_environments(
    trees: Trees, source: Source, answers: Sequence[NamedFile]
) -> tuple[Environment, tuple[str, ...]]:
    """The merged environment, and the files that made it."""
    environment, read = Environment(export_outlasts), []

    def load(path: str, named: NamedFile | None = None, *, implicit: bool = False) -> None:
        environment.add(trees.environment(path, named.origin if named else None), implicit=implicit)
        read.append(path)

    plan = plan_environment(trees, source.plan_environment_file)
    planned = [(trees.find(file.name, trees_first=True), file) for file in plan.files]
    registry = trees.in_tree(REGISTRY)
    if registry and not any(trees.same(path, registry) for path, _ in planned):
        load(registry, implicit=True)
    for path, file in planned:
        load(path, file, implicit=True)
    for body in plan.inline:
        environment.add(body, implicit=True)
    if any(section for part in (*plan.inline, plan.registry) if part for section in part.values()):
        read.append(plan.path)

    early = [(path, NamedFile(path)) for path in _from_directories(trees, source)]
    early += _named(trees, answers)
    late = list(_named(trees, [NamedFile(name) for name in source.environments]))
    # The client puts the lifecycle file before the first -e, and then the answers before that.
    lifecycle = trees.in_tree(source.lifecycle) if source.lifecycle else None
    for path, file in early:
        if not (lifecycle and trees.same(path, lifecycle)):
            load(path, file)
    if lifecycle and not any(trees.same(path, lifecycle) for path, _ in late):
        load(lifecycle, implicit=True)
    for path, file in late:
        load(path, file)
    environment.add(plan.registry, implicit=True)
    environment.merged_by_client = _client_merges(trees, source, environment)
    return environment, tuple(read)


def _client_merges(trees: Trees, source: Source, environment: Environment) -> bool:
    """Up to Victoria it does. From Wallaby on it hands the files to Heat, which goes by their strategies."""
    if top := next(filter(None, map(trees.stored_text, _TOP_TEMPLATES)), None):
        return not _is_from_wallaby_on(top.content)
    if not (source.templates or source.roles_file or source.config_dir or source.lifecycle):
        return False  # A lone template, outside any workflow, is a plain Heat stack.
    named = (trees.text(trees.find(name, trees_first=True)).content for name in source.services)
    return not (environment.names_strategies() or any(map(_is_from_wallaby_on, named)))


def _is_from_wallaby_on(template: str) -> bool:
    found = _VERSION.search(template)
    return bool(found and DATES.get(found[1], "") >= DATES["wallaby"])


def _from_directories(trees: Trees, source: Source) -> Iterator[str]:
    """The client's two standing folders belong to a deployment, so a lone template gets neither."""
    if source.templates:
        yield from _files_in(trees.find(_HOME_DIRECTORY, trees_first=False))
    for name in source.environment_directories:
        if name == ".":
            raise UpstepError(
                "TripleO's client reads nothing from --environment-directory '.'",
                fix="leave it out, or write ./ to have it read",
            )
        folder = trees.folder(name)
        if folder is None:
            raise UpstepError(f"the environment directory {name} is not a directory", fix="check the path")
        yield from _files_in(folder)
    name = os.environ.get(_DIRECTORY_VARIABLE, "")
    if source.templates and name not in ("", "."):
        yield from _files_in(trees.find(name, trees_first=False))


def _named(trees: Trees, files: Sequence[NamedFile]) -> Iterator[tuple[str, NamedFile]]:
    for file in files:
        folder = trees.folder(file.name) if file.name else None
        paths = _files_in(folder) if folder else [trees.find(file.name, trees_first=False)]
        if not paths:
            message = f"the folder {file.name} holds no *.yaml file"
            raise UpstepError(message, origin=file.origin, fix="name the environment files themselves")
        yield from ((path, file) for path in paths)


def _files_in(folder: str) -> list[str]:
    return sorted(filter(os.path.isfile, glob.glob(f"{glob.escape(folder)}/*.yaml")))
