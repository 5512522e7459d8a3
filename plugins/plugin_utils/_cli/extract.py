"""Print the resolved task lists of templates, or of roles, as JSON."""

from __future__ import annotations

import argparse
import json
from typing import Any

from ...module_utils._sources.tree.extract import TASK_KEYS, read_named
from ...module_utils._sources.tree.roles import chosen_roles, read_role
from ...module_utils._sources.tree.services import GROUP_VARS
from ...module_utils._sources.tree.site import Site
from .options import add_source_options, shown, source_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    site = Site(source_from(args))
    result = {name: _template(site, name) for name in args.services} or _roles(site)
    site.finish()
    print(json.dumps(shown(result, site.session.secrets, args), indent=2))
    return 0


def _template(site: Site, name: str) -> dict[str, Any]:
    service, update = read_named(site, name, (*TASK_KEYS, GROUP_VARS))
    result = {"service_name": service.name}
    result |= {key: [task.body for task in tasks] for key, tasks in service.lists.items()}
    if service.group_vars is not None:
        result[GROUP_VARS] = service.group_vars
    if update:
        result["package_update"] = {"identifier": update.identifier}
    return result


def _roles(site: Site) -> dict[str, Any]:
    roles = [read_role(site, role, TASK_KEYS) for role in chosen_roles(site)]
    return {
        role.name: {
            "service_names": role.services,
            **{key: [task.body for task in tasks if not task.repeats] for key, tasks in role.lists.items()},
        }
        for role in roles
    }
