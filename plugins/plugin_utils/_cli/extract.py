"""Print the resolved task lists of templates, or of roles, as JSON."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Sequence
from typing import Any

from ...module_utils._base.secrets import Secrets
from ...module_utils._model.extraction import SourceRole
from ...module_utils._sources.reading import completed, open_folder
from ...module_utils._sources.tree.extract import TASK_KEYS, read_named
from ...module_utils._sources.tree.roles import chosen_roles, read_role
from ...module_utils._sources.tree.services import GROUP_VARS
from ...module_utils._sources.tree.site import Site
from ...module_utils._sources.undeclared import concealed, concealed_role
from .options import add_source_options, shown, source_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    source, secrets = source_from(args), Secrets()
    download = open_folder(source, secrets)
    if download and not source.has_templates:
        result = _roles([download.role(name, TASK_KEYS) for name in download.role_names(source.roles)])
    else:
        site = Site(source, secrets=secrets)

        def complete(roles: Sequence[SourceRole]) -> Sequence[SourceRole]:
            if not download:
                return [concealed_role(role, secrets) for role in roles]
            download.learn_hidden(site.session)
            return completed(roles, download, source, placeholders=False)[0]

        result = {name: _template(site, name, complete) for name in source.services} or _roles(
            complete([read_role(site, role, TASK_KEYS) for role in chosen_roles(site)])
        )
        site.finish(placeholders=bool(download))
    print(json.dumps(shown(result, secrets, args), indent=2))
    return 0


def _template(
    site: Site, name: str, complete: Callable[[Sequence[SourceRole]], Sequence[SourceRole]]
) -> dict[str, Any]:
    service, update = read_named(site, name, (*TASK_KEYS, GROUP_VARS))
    (role,) = complete([SourceRole("", (), service.lists)])
    result = {"service_name": service.name}
    result |= {key: [task.body for task in tasks] for key, tasks in role.lists.items()}
    if service.group_vars is not None:
        result[GROUP_VARS] = concealed(service.group_vars, site.session.secrets)
    if update:
        result["package_update"] = {"identifier": update.identifier}
    return result


def _roles(roles: Sequence[SourceRole]) -> dict[str, Any]:
    return {
        role.name: {
            "service_names": role.services,
            **{key: [task.body for task in tasks if not task.repeats] for key, tasks in role.lists.items()},
        }
        for role in roles
    }
