"""Template trees laid over each other, with their Jinja2 files rendered in memory when asked for."""

# os.path is used on purpose: Heat treats paths as text, and os.path.isfile never raises.
# ruff: noqa: PTH100, PTH111, PTH112, PTH113

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ..._base.errors import Origin, UpstepError
from ..._hot.environment import read_environment
from ..._hot.files import Files, read_text
from ..._hot.loader import parse
from ..._hot.values import Map, Text, plain
from ..source import Source
from .listings import named_entries

if TYPE_CHECKING:
    from .jinja import JinjaTemplate

INSTALLED = "/usr/share/openstack-tripleo-heat-templates"
_PLAIN, _PER_ROLE, _PER_NETWORK = ".j2.yaml", ".role.j2.yaml", ".network.j2.yaml"
_JINJA_NAMES = (_PLAIN, ".j2.yml", ".j2")
_NETWORKS_FILES = (
    "network_data.yaml",
    "network-data-samples/default-network-isolation.yaml",  # Later trees keep the same networks here.
    "network_data_default.yaml",
)
_ROLE_AS_MAP = re.compile(r"\{[{%][^}]*\brole(?:\.(?!lower\(|upper\()|\[)")


def _existing(named: Sequence[str], mapped: Mapping[str, str]) -> list[str]:
    """Away from the undercloud, the installed tree of a pasted command means the copy that is given."""
    trees = [os.path.expanduser(tree) for tree in named]
    if not os.path.isdir(INSTALLED):
        trees = [tree for tree in trees if tree.rstrip("/") != INSTALLED] or trees[:1]
    trees = [mapped.get(INSTALLED, tree) if tree.rstrip("/") == INSTALLED else tree for tree in trees]
    for tree in trees:
        if not os.path.isdir(tree):
            fix = (
                "add --templates DIR with your copy" if tree.rstrip("/") == INSTALLED else "check --templates"
            )
            raise UpstepError(f"the template tree {tree} is not a directory", fix=fix)
    return trees


class Trees(Files):
    """A path in any tree means that file in the topmost tree that has it, as if they were copied together."""

    def __init__(self, source: Source, variables: Mapping[str, Any] | None = None) -> None:
        mapped = {
            old.rstrip("/"): os.path.abspath(os.path.expanduser(new)) for old, new in source.map_paths.items()
        }
        trees = _existing(source.templates, mapped)
        self._source = source
        self._variables = variables
        self._topmost_first = [os.path.normpath(tree) for tree in reversed(trees)]
        roots = {spell(tree) for tree in trees for spell in (os.path.abspath, os.path.realpath)}
        self._roots = sorted((root.rstrip("/") + "/" for root in roots), key=len, reverse=True)
        prefixes = {INSTALLED: trees[0], **mapped} if trees else mapped
        self._prefixes = sorted(prefixes.items(), key=lambda pair: len(pair[0]), reverse=True)
        self._generators: dict[str, list[str]] = {}
        self._compiled: dict[str, JinjaTemplate] = {}
        self._environments: dict[str, Map | None] = {}

    @cached_property
    def roles(self) -> dict[str, Map]:
        return self._listing("role", self._source.roles_file, "roles_data.yaml")

    @cached_property
    def networks(self) -> dict[str, Map]:
        networks = self._listing("network", self._source.networks_file, *_NETWORKS_FILES)
        for name, network in networks.items():
            network["name_lower"] = network.get("name_lower") or name.lower()
        return networks

    def _listing(self, what: str, given: str | None, *defaults: str) -> dict[str, Map]:
        if given:
            return named_entries(self._as_written(self.find(given, trees_first=False)), what)
        text = next(filter(None, map(self.stored_text, defaults)), None)
        return named_entries(text, what) if text else {}

    def resolve(self, reference: str, beside: str = "", at: Origin | None = None) -> str:
        for written in (reference, reference.removeprefix("file://")):
            for old, new in self._prefixes:
                if written == old or written.startswith(f"{old}/"):
                    return os.path.normpath(new + written.removeprefix(old))
        return super().resolve(reference, beside, at)

    def find(self, name: str, *, trees_first: bool) -> str:
        """The path for a file that the user names: in the trees or in the working directory."""
        name = os.path.expanduser(name)
        path = self.resolve(name)
        inside = self.in_tree(name) if not Path(name).is_absolute() else None
        return inside if inside and (trees_first or not self.exists(path)) else path

    def folder(self, name: str) -> str | None:
        """The path for a folder that the user names, if it is one."""
        path = self.resolve(os.path.expanduser(name))
        paths = [path, *(os.path.normpath(Path(tree, path)) for tree in self._topmost_first)]
        return next(filter(os.path.isdir, paths), None)

    def same(self, one: str, other: str) -> bool:
        return (self._within(one) or os.path.realpath(one)) == (
            self._within(other) or os.path.realpath(other)
        )

    def environment(self, path: str, at: Origin | None = None) -> Map | None:
        if path not in self._environments:
            self._environments[path] = read_environment(self.text(path, at))
        return self._environments[path]

    def in_tree(self, relative: str) -> str | None:
        """The path for a file that the trees hold or can render."""
        paths = (os.path.normpath(Path(tree, relative)) for tree in self._topmost_first)
        return next(filter(self.exists, paths), None)

    def stored_text(self, relative: str) -> Text | None:
        """A file of the trees as it is written."""
        path = self._topmost(relative)
        return read_text(path, relative) if path else None

    def text(self, path: str, at: Origin | None = None) -> Text:
        if recipe := self._recipe(path):
            return self._render(*recipe)
        return self._as_written(path, at)

    def content(self, path: str, at: Origin | None = None) -> str:
        """A Jinja2 file under its own name is meant for Ansible, on the host."""
        return (self._as_written if path.endswith(_JINJA_NAMES) else self.text)(path, at).content

    def _as_written(self, path: str, at: Origin | None = None) -> Text:
        return read_text(self._stored(path) or path, self._within(path) or "", at=at)

    def exists(self, path: str) -> bool:
        return bool(self._stored(path) or self._recipe(path))

    def _within(self, path: str) -> str | None:
        absolute = os.path.abspath(path) + "/"
        return next((absolute[len(root) : -1] for root in self._roots if absolute.startswith(root)), None)

    def _topmost(self, relative: str) -> str | None:
        paths = (os.path.normpath(f"{tree}/{relative}") for tree in self._topmost_first)
        return next(filter(os.path.isfile, paths), None)

    def _stored(self, path: str) -> str | None:
        relative = self._within(path)
        if relative is None:
            return path if os.path.isfile(path) else None
        return self._topmost(relative)

    def _recipe(self, path: str) -> tuple[str, dict[str, Any]] | None:
        """The Jinja2 file that gives ``path``, and the role or network for which it does."""
        relative = self._within(path)
        if path.endswith(_JINJA_NAMES):
            stored = self._stored(path)
            if stored and path.endswith((_PER_ROLE, _PER_NETWORK)):
                fix = "name the file that it gives, such as compute-role.yaml for role.role.j2.yaml"
                raise UpstepError(f"{path} is rendered once for each role or network", fix=fix)
            return (stored, {}) if stored else None
        if not path.endswith(".yaml"):
            return None
        if relative is None:
            generator = path.removesuffix(".yaml") + _PLAIN
            return (generator, {}) if not os.path.isfile(path) and os.path.isfile(generator) else None
        # TripleO writes what it renders over any file of that name, unless j2_excludes.yaml lists it.
        folder, _, name = relative.rpartition("/")
        for generator in self._generators_in(folder):
            for product, subject in self._products(folder, generator):
                if product == name and relative not in self._excluded:
                    stored = self._topmost(f"{folder}/{generator}")
                    return (stored, subject) if stored else None
        return None

    def _generators_in(self, folder: str) -> list[str]:
        if folder not in self._generators:
            found = {
                path.name for tree in self._topmost_first for path in Path(tree, folder).glob(f"*{_PLAIN}")
            }
            self._generators[folder] = sorted(found)
        return self._generators[folder]

    def _products(self, folder: str, generator: str) -> Iterator[tuple[str, dict[str, Any]]]:
        if generator.endswith(_PER_ROLE):
            for name, role in self.roles.items():
                product = f"{name.lower()}-{generator.removesuffix(_PER_ROLE)}.yaml"
                if "network/config" in folder:
                    product = role.get("deprecated_nic_config_name") or f"{name.lower()}.yaml"
                yield product, {"role": role}
        elif generator.endswith(_PER_NETWORK):
            word = "port" if folder.endswith("ports") else "network"
            for network in self.networks.values():
                stem = generator.removesuffix(_PER_NETWORK).replace(word, str(network["name_lower"]))
                yield f"{stem}.yaml", {"network": network}
        else:
            yield generator.removesuffix(_PLAIN) + ".yaml", {}

    @cached_property
    def _excluded(self) -> list[Any]:
        text = self.stored_text("j2_excludes.yaml")
        body = parse(text) if text else None
        names = body.get("name") if isinstance(body, Map) else None
        return names if isinstance(names, list) else []

    def _render(self, path: str, subject: dict[str, Any]) -> Text:
        from .jinja import JinjaTemplate  # Jinja2 is slow to import, and a lone template needs none.

        tripleo = self._source.templates or self._source.roles_file or self._source.networks_file
        if path not in self._compiled:
            relative = self._within(path)
            like_ansible = self._variables is not None or not tripleo
            text = read_text(path, relative or "")
            self._compiled[path] = JinjaTemplate(
                text, lambda name: self._included(path, name), like_ansible=like_ansible
            )
        template = self._compiled[path]
        variables = plain(subject)
        if "role" in subject and not _ROLE_AS_MAP.search(template.text.content):
            variables["role"] = subject["role"]["name"]  # Until Pike, a role was only its name.
        if tripleo:
            variables["roles"] = plain(list(self.roles.values()))
            variables["networks"] = [
                {"idx": at, **plain(item)} for at, item in enumerate(self.networks.values())
            ]
        return template.render({**variables, **(self._variables or {})})

    def _included(self, beside: str, name: str) -> Text | None:
        """An include is looked for beside the template and at the top of the trees, and cannot climb out."""
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            return None
        path = self._stored(str(Path(beside).parent / name)) or self._topmost(name)
        return read_text(path, self._within(path) or "") if path else None
