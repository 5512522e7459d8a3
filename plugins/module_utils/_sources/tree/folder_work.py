"""Work that a workflow has in TripleO, and that cannot be done from templates alone."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from ..._base.errors import Origin, UpstepError
from ..._hot.lazy import Lazy
from ..._hot.limits import Misuse
from ..._hot.stack import Stack
from ..._hot.values import Map, Placeholder, has_placeholder
from ..._model.deployment import FolderWork
from .roles import chosen_roles, service_stacks
from .services import label_of
from .site import Site
from .wrapper import PLAYBOOKS

_KEY = "external_deploy_tasks"
_EXTERNAL = ("external_update", "external_upgrade")
_SECTIONS = ("block", "rescue", "always")
_PREPARATION = re.compile(
    r"^( +)fast_forward_upgrade_prep_tasks:.*\n(?:(?:\1 |\{%).*\n)*?\1 +- (?!include|import)", re.MULTILINE
)
"""That list, if it does more than include the services' own."""


def folder_work(site: Site, workflows: Collection[str]) -> dict[str, tuple[FolderWork, ...]]:
    external = [name for name in _EXTERNAL if name in workflows]
    work = dict.fromkeys(external, _external_deploy(site) if external else ())
    if "fast_forward" in workflows and not site.source.services:
        text = site.trees.stored_text(PLAYBOOKS)
        if text and (found := _PREPARATION.search(text.content)):
            origin = text.origin(text.content.count("\n", 0, found.start()) + 1)
            work["fast_forward"] = (FolderWork("fast_forward_upgrade_prep_tasks", origin),)
    return {name: entries for name, entries in work.items() if entries}


def _external_deploy(site: Site) -> tuple[FolderWork, ...]:
    if site.source.services:
        stacks = [site.stack(name) for name in site.source.services]
    else:
        stacks = [stack for role in chosen_roles(site) for stack in service_stacks(site, role)]
    distinct: dict[tuple[str, tuple[str, ...]], FolderWork] = {}
    with site.session.tentative():
        for work in (work for stack in stacks for work in _of_service(stack)):
            distinct.setdefault((work.service, work.tags), work)
    return tuple(distinct.values())


def _of_service(stack: Stack) -> list[FolderWork]:
    if "role_data" not in stack.template.outputs:
        return []
    session, place = stack.session, stack.template.outputs.origin_of("role_data")
    service = label_of(stack, None)
    try:
        with session.job(place):
            role_data = stack.output("role_data")
            service = label_of(stack, role_data.at(["service_name"]).value())
            found = role_data.get(_KEY)
            if found is None:
                return []
            work = [FolderWork(service, origin, tags) for origin, tags in _leaves(found, place, ())]
            # A condition on a parameter with no value may have hidden some.
            return [*work, FolderWork(service, place)] if has_placeholder(session.trace) else work
    except (UpstepError, Misuse):
        return [FolderWork(service, place)]


def _leaves(tasks: Lazy, place: Origin, tags: Sequence[str]) -> Iterator[tuple[Origin, tuple[str, ...]]]:
    """Where each task is, and its tags. Its arguments, which need a deployed stack, stay unresolved."""
    here = tasks.settled()
    if here.is_written_map() or (here.resolved and isinstance(here.node, dict)):
        place = here.node.origin if isinstance(here.node, Map) else place
        written = here.at(["tags"]).value() or []
        own = written if isinstance(written, list) else str(written).split(",")
        tags = [*tags, *(str(tag).strip() for tag in own if not isinstance(tag, Placeholder))]
        if "block" not in here.node:
            yield place, tuple(sorted(set(tags)))
            return
        parts = [here.at([name]) for name in _SECTIONS]
    elif isinstance(here.node, list):
        parts = here.items()
    elif here.resolved:
        return
    else:
        parts = here.concatenated() or [Lazy(here.stack, here.value(), resolved=True)]
    for part in parts:
        yield from _leaves(part, place, tags)
