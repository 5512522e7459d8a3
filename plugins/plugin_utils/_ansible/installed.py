"""Ask Ansible's own loaders what the controller has."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...module_utils._checks.specifications import plugin_files
from ...module_utils._plan.syntax.catalogue import NAMESAKES, NETADDR_FILTERS

_DEFAULT_ROLES_PATH = ("~/.ansible/roles", "/usr/share/ansible/roles", "/etc/ansible/roles")


def is_installed(kind: str, name: str, *, folders: Sequence[str] = ()) -> bool:
    """``folders`` are those of the playbook, where Ansible also looks for roles and task files."""
    if kind == "role" and "." not in name and not _may_have_roles_path():
        beside = [Path(folder, under) for folder in folders or ["."] for under in ("roles", "")]
        roots = [*beside, *map(Path, _DEFAULT_ROLES_PATH)]
        return any(Path(root, name).expanduser().is_dir() for root in roots)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Imported late: it takes longer than most commands, and few plans have a name to look up.
        from ansible.errors import AnsibleError
        from ansible.plugins import loader

        from .collection_loader import start_collection_loader

        start_collection_loader()
        try:
            return _finds(loader, kind, name, folders or [str(Path.cwd())])
        except (AnsibleError, ImportError, KeyError, ValueError):
            return False


def looks_installed(kind: str, name: str) -> bool:
    """For commands that run no task. Stock releases use netaddr's filters, which pip puts beside Upstep."""
    if _needs_netaddr(kind, name) and any(path.is_file() for path in plugin_files(name, kind)):
        return find_spec("netaddr") is not None
    return is_installed(kind, name)


def _needs_netaddr(kind: str, name: str) -> bool:
    """Without their library, these load and then fail at their first use."""
    collection, _, short = name.rpartition(".")
    return kind == "filter" and collection == "ansible.utils" and short in NETADDR_FILTERS


def _may_have_roles_path() -> bool:
    """Every stock release names roles, and asking Ansible would double lint's time."""
    places = ("ansible.cfg", "~/.ansible.cfg", "/etc/ansible/ansible.cfg")
    settings = {"ANSIBLE_ROLES_PATH", "ANSIBLE_CONFIG", "ANSIBLE_HOME"}
    return bool(settings & os.environ.keys()) or any(Path(place).expanduser().exists() for place in places)


def _finds(loader: Any, kind: str, name: str, folders: Sequence[str]) -> bool:
    if kind == "file":
        return any(Path(folder, name).is_file() for folder in folders)
    if kind == "role":
        return role_folder(name, folders) is not None
    if kind in ("filter", "test"):
        plugin = getattr(loader, f"{kind}_loader").get(name)
        needs_netaddr = _needs_netaddr(kind, str(getattr(plugin, "ansible_name", "")))
        return plugin is not None and not (needs_netaddr and find_spec("netaddr") is None)
    for plugins in (loader.module_loader, loader.action_loader):
        context = plugins.find_plugin_with_context(name)
        if context.resolved and not (
            name in NAMESAKES and context.plugin_resolved_collection == "community.general"
        ):
            return True
    return False


def role_folder(name: str, folders: Sequence[str]) -> Path | None:
    from importlib.resources import files

    from ansible import constants

    roots = [*(Path(folder, "roles") for folder in folders), *constants.DEFAULT_ROLES_PATH, *folders]
    if name.count(".") == 2 and os.sep not in name:
        namespace, collection, name = name.split(".")
        try:
            roots = [Path(str(files(f"ansible_collections.{namespace}.{collection}")), "roles")]
        except (ImportError, KeyError, ValueError):
            return None
    return next((Path(root, name) for root in roots if name and Path(root, name).is_dir()), None)
