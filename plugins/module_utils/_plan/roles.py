"""What kind of role a set of services makes, and how it rolls unless the operator says otherwise."""

from __future__ import annotations

import re

from .._model.extraction import Extraction, SourceRole
from .._model.tripleo import CLUSTERED
from .._model.workflows import Workflow
from .model import Role, Strategy

NAMED_ROLE = "Services"
EXTERNAL_ROLE = "External"
_CONTROL_TAGS = frozenset({"controller", "primary"})
_STORAGE = re.compile(r"ceph_(osd|mon)|swift_storage")


def role_from(source: SourceRole, extraction: Extraction, *, hosts: str) -> Role:
    names = [service.replace("-", "_") for service in source.services]
    return Role(
        name=source.name or NAMED_ROLE,
        hosts=source.name or hosts,
        services=source.services,
        from_roles_file=bool(source.name),
        control_plane=bool(_CONTROL_TAGS & set(source.tags)) or any(map(CLUSTERED.fullmatch, names)),
        storage=tuple(filter(_STORAGE.fullmatch, names)),
        variables={**extraction.wrapper_vars, **source.group_vars},
        update_serial=source.update_serial,
        upgrade_batch_size=source.upgrade_batch_size,
        update_identifier=source.package_update.identifier if source.package_update else None,
        notices=source.notices,
        deployment=extraction.deployment,
    )


def default_strategy(role: Role, workflow: Workflow) -> Strategy:
    if workflow.name == "update":
        return "rolling"
    # A fast-forward takes the whole cloud through one release after another.
    return "lockstep" if role.control_plane or workflow.name == "fast_forward" else "rolling"
