"""From a source to resolved task lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..._base.errors import UpstepError
from ..._base.secrets import Secrets
from ..._model.deployment import Deployment
from ..._model.extraction import Extraction, Notice, PackageUpdate, SourceRole
from ..source import Source
from .folder_work import folder_work
from .nodes import PACKAGE_UPDATE, package_update
from .roles import chosen_roles, merge, read_role
from .services import GROUP_VARS, Service, read_service
from .site import Site
from .wrapper import Wrapper

TASK_KEYS = (
    "upgrade_tasks",
    "upgrade_batch_tasks",
    "pre_upgrade_rolling_tasks",
    "post_upgrade_tasks",
    "update_tasks",
    "post_update_tasks",
    "fast_forward_upgrade_tasks",
    "fast_forward_post_upgrade_tasks",
    "external_upgrade_tasks",
    "external_update_tasks",
    "host_prep_tasks",
)


def extract(
    source: Source, workflows: Mapping[str, Sequence[str]], *, secrets: Secrets, placeholders: bool = False
) -> Extraction:
    """Resolve the lists of ``workflows``. With ``placeholders``, missing parameters are no error."""
    keys = [key for lists in workflows.values() for key in lists]
    site, wanted = Site(source, secrets=secrets), (*keys, GROUP_VARS)
    wrapper = Wrapper(site)
    roles = [_named_role(site, wanted)] if source.services else []
    for entry in () if source.services else chosen_roles(site):
        role = read_role(site, entry, wanted)
        play = wrapper.update_variables(entry) if "update" in workflows else {}
        lists = {key: role.lists.get(key, ()) for key in keys}
        roles.append(replace(role, lists=lists, group_vars={**role.group_vars, **play}))
    deployment = Deployment(
        environments=site.environment_files,
        ignored_options=source.ignored_options,
        roles=tuple(site.trees.roles),
        excluded_hosts=wrapper.excluded_hosts(),
        images=site.images.settings(),
        folder_work=folder_work(site, workflows),
    )
    extraction = Extraction(
        tuple(roles), secrets, wrapper.skipped_tags(), wrapper.releases(), wrapper.variables(), deployment
    )
    site.finish(placeholders=placeholders)
    return extraction


def read_named(site: Site, name: str, keys: Sequence[str]) -> tuple[Service, PackageUpdate | None]:
    """Read a template that the user names: a service, or a node that updates its packages."""
    stack = site.stack(name)
    template = stack.template
    with site.session.job(template.body.origin):
        update = package_update(stack)
        notices = [fact for fact in site.session.trace if isinstance(fact, Notice)]
    if "role_data" in template.outputs:
        with site.session.job(template.body.origin):
            return read_service(stack, keys), update
    if update is None:
        raise UpstepError(
            f"this template has no tasks: no output role_data, and no {PACKAGE_UPDATE} resource in force",
            origin=template.body.origin,
            fix="name a service template; upstep inspect shows what this one holds",
        )
    return Service(notices=notices), update


def _named_role(site: Site, keys: Sequence[str]) -> SourceRole:
    read = [read_named(site, name, keys) for name in site.source.services]
    updates = [update for _, update in read if update]
    for other in updates[1:]:
        if other.identifier != updates[0].identifier:
            message = f"this package update has another identifier than the one at {updates[0].origin}"
            raise UpstepError(message, origin=other.origin, fix="give one with -P UpdateIdentifier=VALUE")
    role = merge(site.session, "", [service for service, _ in read], keys)
    return replace(role, package_update=updates[0] if updates else None)
