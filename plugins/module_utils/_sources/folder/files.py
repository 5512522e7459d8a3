"""The files of a config-download folder, by their paths within it."""

from __future__ import annotations

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.files import read_text
from ..._hot.limits import MAX_FOLDER_FILE_BYTES, MAX_FOLDER_VALUES, MAX_VALUES
from ..._hot.loader import parse
from ..._hot.values import Map, Text, kind_of

DEPLOY_PLAYBOOK = "deploy_steps_playbook.yaml"
SERVICE_NAMES = "service_names.yaml"
DOWNLOAD_AGAIN = "download it again, with: openstack overcloud config download --config-dir DIR"
_NAMING_THE_ROLES = ("update_steps_playbook.yaml", "update_steps_tasks.yaml", DEPLOY_PLAYBOOK)


class Folder:
    def __init__(self, path: str) -> None:
        self.path = _locate(Path(path))
        self._parsed: dict[str, Any] = {}

    def has(self, name: str) -> bool:
        return os.path.isfile(self.path / name)  # noqa: PTH113  Unlike Path.is_file, it never raises.

    def origin(self, name: str) -> Origin:
        return Origin(str(self.path / name), 1, name)

    def text(self, name: str, at: Origin | None = None) -> Text:
        if not self.has(name):
            raise UpstepError(f"the folder {self.path} has no {name}", origin=at, fix=DOWNLOAD_AGAIN)
        return read_text(str(self.path / name), name, limit=MAX_FOLDER_FILE_BYTES)

    def data(self, name: str, at: Origin | None = None, *, limit: int = MAX_VALUES) -> Any:
        if name not in self._parsed:
            self._parsed[name] = parse(self.text(name, at), json_keys=False, limit=limit)
        return self._parsed[name]

    def items(self, name: str, at: Origin | None = None) -> list[Any]:
        """A file of tasks, plays or names. TripleO writes an empty list as [], {} or null."""
        body = self.data(name, at)
        if body is None and not self.text(name).content.strip():
            raise UpstepError("the file is empty", origin=self.origin(name), fix=DOWNLOAD_AGAIN)
        if body and not isinstance(body, list):
            message = f"the file holds {kind_of(body)}, not a list"
            raise UpstepError(message, origin=self.origin(name), fix=DOWNLOAD_AGAIN)
        return [item for item in body or [] if item]

    def variables(self, name: str) -> Map | dict[str, Any]:
        """A file that Ansible reads for itself. One with a vault in it is only for Ansible to open."""
        if not self.has(name) or "$ANSIBLE_VAULT;" in self.text(name).content:
            return {}
        body = self.data(name, limit=MAX_FOLDER_VALUES)
        return body if isinstance(body, Map) else {}

    def names(self, pattern: str) -> list[str]:
        found = (path.relative_to(self.path) for path in self.path.glob(pattern) if path.is_file())
        return sorted(str(path) for path in found if not _is_litter(path))

    @cached_property
    def roles(self) -> list[str]:
        """In the order of the roles file, which only the playbooks keep."""
        names = [str(Path(name).parent) for name in self.names(f"*/{SERVICE_NAMES}")]
        if not names:
            raise UpstepError(f"the folder {self.path} has no role: no */{SERVICE_NAMES}", fix=DOWNLOAD_AGAIN)
        text = "\n".join(self.text(name).content for name in _NAMING_THE_ROLES if self.has(name))

        def position(role: str) -> int:
            found = re.search(rf"(?:hosts: |\s){re.escape(role)}(?:/|$)", text, re.MULTILINE)
            return found.start() if found else len(text)

        return sorted(names, key=position)

    @cached_property
    def stack_groups(self) -> set[str]:
        """From Train on, the group of all the stack's hosts may have the stack's own name."""
        text = "\n".join(self.text(name).content for name in self.names("*playbook.yaml"))
        return set(re.findall(r"""^\s*deploy_target_host: ["']?([\w.-]+)""", text, re.MULTILINE))


def _is_litter(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts) or path.name.endswith(("~", ".bak", ".orig"))


def _locate(given: Path) -> Path:
    """The client writes into a folder of its own under --config-dir, named for the stack."""
    path = given.expanduser()
    if not os.path.isdir(path):  # noqa: PTH112
        raise UpstepError(f"the config-download folder {given} is not a directory", fix="check the path")
    if not os.access(path, os.R_OK | os.X_OK):
        raise UpstepError(f"cannot read {given}: Permission denied", fix="copy it for this user")
    if (path / DEPLOY_PLAYBOOK).is_file():
        return path
    # config-download-latest is a link to one of the others.
    inner = {found.parent.resolve(): found.parent for found in sorted(path.glob(f"*/{DEPLOY_PLAYBOOK}"))}
    if len(inner) == 1:
        return next(iter(inner.values()))
    if inner:
        names = ", ".join(folder.name for folder in inner.values())
        raise UpstepError(f"{given} holds several config-download folders: {names}", fix="name one of them")
    raise UpstepError(
        f"{given} is not a config-download folder: it has no {DEPLOY_PLAYBOOK}",
        fix="make one with: openstack overcloud config download --config-dir DIR",
    )
