"""Ask Ansible's own loaders what the controller has."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...module_utils._checks.specifications import plugin_file, search_path
from ...module_utils._plan.syntax.catalogue import NAMESAKES, NETADDR_FILTERS

_ROLES = "~/.ansible/roles:/usr/share/ansible/roles:/etc/ansible/roles"


def is_installed(kind: str, name: str, *, folders: Sequence[str] = ()) -> bool:
    """``folders`` are those of the playbook, where Ansible also looks for roles and task files."""
    folders = folders or [str(Path.cwd())]
    if (seen := _at_a_glance(kind, name, folders)) is not None:
        return seen
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Imported late: it takes longer than most commands, and few plans have a name to look up.
        from ansible.errors import AnsibleError
        from ansible.plugins import loader

        from .collection_loader import start_collection_loader

        start_collection_loader()
        try:
            return _finds(loader, kind, name, folders)
        except (AnsibleError, ImportError, KeyError, ValueError):
            return False


def _at_a_glance(kind: str, name: str, folders: Sequence[str]) -> bool | None:
    """Stock releases name roles and netaddr's filters, and asking Ansible would double lint's time."""
    if "ansible.plugins.loader" in sys.modules or _may_have_configuration():
        return None
    if kind == "role" and "." not in name:
        return (
            _first_folder(name, _role_roots(folders, search_path("ANSIBLE_ROLES_PATH", _ROLES))) is not None
        )
    if _needs_netaddr(kind, name) and plugin_file(name, kind):
        return find_spec("netaddr") is not None
    return None


def _needs_netaddr(kind: str, name: str) -> bool:
    """Without their library, these load and then fail at their first use."""
    collection, _, short = name.rpartition(".")
    return kind == "filter" and collection == "ansible.utils" and short in NETADDR_FILTERS


def _may_have_configuration() -> bool:
    places = ("ansible.cfg", "~/.ansible.cfg", "/etc/ansible/ansible.cfg")
    settings = {"ANSIBLE_CONFIG", "ANSIBLE_HOME"}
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

    roots = _role_roots(folders, constants.DEFAULT_ROLES_PATH)
    if name.count(".") == 2 and os.sep not in name:
        namespace, collection, name = name.split(".")
        try:
            roots = [Path(str(files(f"ansible_collections.{namespace}.{collection}")), "roles")]
        except (ImportError, KeyError, ValueError):
            return None
    return _first_folder(name, roots)


def _role_roots(folders: Sequence[str], configured: Sequence[str | Path]) -> list[Path]:
    return [*(Path(folder, "roles") for folder in folders), *map(Path, configured), *map(Path, folders)]


def _first_folder(name: str, roots: Sequence[Path]) -> Path | None:
    return next((Path(root, name) for root in roots if name and Path(root, name).is_dir()), None)
