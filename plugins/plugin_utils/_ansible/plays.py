"""Make the coming play see what one of TripleO's own would.

Only a lookup in a play's ``hosts`` can: it alone runs in ansible-playbook's main process, as the play starts.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ansible import context, release
from ansible.plugins.loader import add_all_plugin_dirs
from ansible.utils.vars import load_options_vars


def run_from(folder: str, loader: Any) -> None:
    """It becomes playbook_dir, with its variables, roles, plugins and files. The next play resets that."""
    loader.set_basedir(folder)
    add_plugins(folder)


def add_plugins(folder: str) -> None:
    add_all_plugin_dirs(folder)


def set_limit(limit: str | None) -> None:
    """Of ansible_limit, which no variable can override. None brings back what --limit said."""
    options = load_options_vars(release.__version__)
    options["ansible_limit"] = limit or context.CLIARGS.get("subset")
    if options["ansible_limit"] is None:
        del options["ansible_limit"]


def add_empty_groups(names: Iterable[str], variables: Mapping[str, Any]) -> None:
    """No module makes a group without a host."""
    for name in names:
        variables["hostvars"]._inventory.add_group(name)
