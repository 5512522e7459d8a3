"""The settings of Ansible that Upstep adds to the operator's own."""

from __future__ import annotations

import configparser
import os
from collections.abc import Iterator
from pathlib import Path

from ansible import constants
from ansible.plugins import loader

from ...module_utils._base.errors import Origin, UpstepError

# Ansible's name for a search path, its loader, its key in ansible.cfg, and its folder in tripleo-ansible.
_PATHS = [
    ("DEFAULT_ROLES_PATH", None, "roles_path", "roles"),
    ("DEFAULT_MODULE_PATH", loader.module_loader, "library", "plugins/modules"),
    ("DEFAULT_MODULE_UTILS_PATH", loader.module_utils_loader, "module_utils", "plugins/module_utils"),
    ("DEFAULT_ACTION_PLUGIN_PATH", loader.action_loader, "action_plugins", "plugins/action"),
    ("DEFAULT_FILTER_PLUGIN_PATH", loader.filter_loader, "filter_plugins", "plugins/filter"),
    ("DEFAULT_LOOKUP_PLUGIN_PATH", loader.lookup_loader, "lookup_plugins", "plugins/lookup"),
]
_FOR_A_RUN = [
    ("ANSIBLE_PIPELINING", "ANSIBLE_PIPELINING", "true"),
    ("DEFAULT_FORKS", "ANSIBLE_FORKS", "50"),
    ("DEPRECATION_WARNINGS", "ANSIBLE_DEPRECATION_WARNINGS", "false"),
]


def add_plugin_paths(tripleo_ansible: str, config_dir: str) -> None:
    """After the operator's own, in this process and its forks."""
    parser = _configuration_in(config_dir)
    for name, plugins, key, part in _PATHS:
        # An undercloud has some of them as tripleo-roles and tripleo-plugins.
        found = [Path(tripleo_ansible, it) for it in (part, f"tripleo-{part}")] if tripleo_ansible else []
        found += _of_the_folder(config_dir, parser, key)
        paths = getattr(constants, name)
        if more := [str(it.absolute()) for it in found if it.is_dir() and str(it.absolute()) not in paths]:
            paths.extend(more)
            if plugins:
                plugins.config = paths
                plugins._clear_caches()


def _configuration_in(config_dir: str) -> configparser.ConfigParser:
    path = Path(config_dir, "ansible.cfg")
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read([path] if config_dir else [], encoding="utf-8-sig")
    except (configparser.Error, UnicodeError) as error:
        origin = Origin(str(path), getattr(error, "lineno", 1))
        raise UpstepError("It is no INI file.", origin=origin, fix="Correct or remove it.") from None
    return parser


def _of_the_folder(config_dir: str, parser: configparser.ConfigParser, key: str) -> Iterator[Path]:
    for entry in filter(None, parser.get("defaults", key, fallback="").split(os.pathsep)):
        yield Path(config_dir, os.path.expanduser(entry))  # noqa: PTH111  It never raises.


def for_a_run() -> dict[str, str]:
    """Environment variables. Each gives way to the operator's own choice, but for the output."""
    unset = {
        variable: value
        for name, variable, value in _FOR_A_RUN
        if constants.config.get_config_value_and_origin(name)[1] == "default"
    }
    return {**unset, "ANSIBLE_STDOUT_CALLBACK": "upstep.openstack.summary", **os.environ}
