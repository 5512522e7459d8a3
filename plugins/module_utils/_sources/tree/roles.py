"""A role: its services, instantiated and merged as TripleO does."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.hiding import reveal
from ..._hot.lazy import Lazy
from ..._hot.limits import Misuse
from ..._hot.parameters import convert
from ..._hot.registry import NONE, Target
from ..._hot.resources import unmapped
from ..._hot.session import Session
from ..._hot.stack import Stack
from ..._hot.template import Template
from ..._hot.values import ABSENT, Map, frozen, kind_of, plain, suggestion
from ..._model.extraction import Input, Notice, SourceRole, SourceTask
from .services import GROUP_VARS, Service, read_service, tasks_in
from .site import Site


def merge(session: Session, name: str, services: Sequence[Service], keys: Sequence[str]) -> SourceRole:
    """Service order, then template order; a task equal to an earlier one is marked as repeating it."""
    lists = {}
    for key in keys:
        if key == GROUP_VARS:
            continue
        first: dict[Hashable, SourceTask] = {}
        tasks = []
        for task in (task for service in services for task in service.lists.get(key, ())):
            earlier = first.setdefault(frozen(reveal(session.secrets, task.body)), task)
            tasks.append(task if earlier is task else replace(task, repeats=earlier))
        lists[key] = tuple(tasks)
    group_vars = {key: value for service in services for key, value in service.merged_group_vars.items()}
    names = tuple(str(service.name) for service in services if service.name is not None)
    notices = tuple(dict.fromkeys(notice for service in services for notice in service.notices))
    return SourceRole(name, names, lists, group_vars, notices=notices)


def chosen_roles(site: Site) -> list[Map]:
    roles, wanted = site.trees.roles, site.source.roles
    if not roles:
        raise UpstepError(
            "there is nothing to read: no template is named, and there is no roles file",
            fix="name a service template, or give a tree with --templates or a roles file with -r",
        )
    for name in wanted:
        if name not in roles:
            fix = suggestion(name, roles, f"it has {', '.join(roles)}")
            raise UpstepError(
                f"the roles file has no role {name}", origin=next(iter(roles.values())).origin, fix=fix
            )
    chosen = [role for name, role in roles.items() if not wanted or name in wanted]
    _refuse_retired(site, chosen)
    for role in chosen:  # What any service hides is hidden in all.
        _service_templates(site, role)
    return chosen


def read_role(site: Site, role: Map, keys: Sequence[str]) -> SourceRole:
    session, name = site.session, role["name"]
    frames = _frames(site, role, keys)
    keys = list(frames)
    services = []
    for stack in service_stacks(site, role):
        with session.job(stack.template.body.origin):
            services.append(read_service(stack, keys))
    merged = merge(session, name, services, keys)
    group_vars = {**merged.group_vars, **plain(_map_setting(site, f"{name}ExtraGroupVars")[0])}
    return replace(
        merged,
        lists={key: (*frames[key].before, *tasks, *frames[key].after) for key, tasks in merged.lists.items()},
        group_vars=group_vars,
        tags=tuple(tag.strip() for tag in role_value(role, "tags", "comma_delimited_list") or ()),
        # From Train on, TripleO's playbook lets a variable override the roles file.
        update_serial=group_vars.get("update_serial", role.get("update_serial")),
        upgrade_batch_size=role_value(role, "upgrade_batch_size", "number"),
        notices=(*merged.notices, *_hidden_services(site, role)),
    )


def service_stacks(site: Site, role: Map) -> Iterator[Stack]:
    chain = _Chain(site, role)
    for template in _service_templates(site, role):
        with site.session.job(template.body.origin):
            stack = Stack(site.session, template, given=chain)
        yield stack


def role_value(role: Map, key: str, type_name: str) -> Any:
    try:
        return None if role.get(key) is None else convert(type_name, role[key])
    except Misuse as error:
        raise UpstepError(
            f"{key} of role {role['name']} is not valid: {error}", origin=role.origin_of(key)
        ) from None


def _target(site: Site, type_name: str, origin: Origin) -> Target:
    return site.session.environment.registry.resolve(Target.written(type_name, origin, origin.file))


def _service_targets(site: Site, role: Map) -> list[Target]:
    if role["name"] not in site.service_targets:
        site.service_targets[role["name"]] = [
            _target(site, *written) for written in _service_types(site, role)
        ]
    return site.service_targets[role["name"]]


def _service_templates(site: Site, role: Map) -> list[Template]:
    return [site.session.implementation(target) for target in _service_targets(site, role) if target.is_file]


def _refuse_retired(site: Site, roles: Sequence[Map]) -> None:
    """A roles file of an older release names several, and each would otherwise cost a try."""
    known = site.session.environment.registry.entries
    retired: dict[str, list[tuple[str, Target]]] = {}
    for role in roles:
        for target in _service_targets(site, role):
            if not target.is_file and target.name != NONE:
                retired.setdefault(target.name, []).append((role["name"], target))
    if not retired:
        return
    _, first = next(iter(retired.values()))[0]
    if len(retired) == 1:
        raise unmapped(first, known)
    lines = [
        f"  {name}: {NONE}  # {', '.join(dict.fromkeys(role for role, _ in users))}"
        for name, users in retired.items()
    ]
    raise UpstepError(
        f"no resource_registry maps {len(retired)} of the roles' services to a template",
        origin=first.origin,
        fix="check their spelling, and give the tree or the environment files that map them. If this release "
        "has retired them, take them out of the roles, or give this environment file with -e:\n\n"
        + "\n".join(["resource_registry:", *lines]),
    )


def _hidden_services(site: Site, role: Map) -> Iterator[Notice]:
    """A stack's exported parameters hold the old release's list, which beats the new roles file."""
    parameter = f"{role['name']}Services"
    setting = site.setting(parameter, "comma_delimited_list")
    names = [name.strip() for name in role_value(role, "ServicesDefault", "comma_delimited_list") or ()]
    if not (setting and setting.origin) or setting.value == names:
        return

    def path(target: Target) -> str:
        return site.trees.resolve(target.name, target.beside, target.origin)

    kept = {path(target) for target in _service_targets(site, role) if target.is_file}
    targets = {name: _target(site, name, role.origin_of("ServicesDefault")) for name in names}
    if hidden := [name for name, target in targets.items() if target.is_file and path(target) not in kept]:
        yield Notice("hidden-services", setting.origin, parameter, ", ".join(hidden))


def _service_types(site: Site, role: Map) -> list[tuple[str, Origin]]:
    default = role_value(role, "ServicesDefault", "comma_delimited_list")
    setting = site.setting(f"{role['name']}Services", "comma_delimited_list")
    if default is None and not (setting and setting.value):
        message = f"role {role['name']} has no ServicesDefault, and nothing sets {role['name']}Services"
        raise UpstepError(message, origin=role.origin, fix="list its services, or write ServicesDefault: []")
    names = setting.value if setting else default
    origin = (
        setting.origin
        if setting and setting.origin and names != default
        else role.origin_of("ServicesDefault")
    )
    return [(name.strip(), origin) for name in names]


def _map_setting(site: Site, name: str) -> tuple[dict[str, Any], Input | None]:
    setting = site.setting(name, "json")
    if not setting or not setting.value:
        return {}, None
    if not isinstance(setting.value, dict):
        raise UpstepError(f"{name} must be a map, not {kind_of(setting.value)}", origin=setting.origin)
    return setting.value, Input(name, setting.value, setting.source, setting.origin)


@dataclass(frozen=True)
class _Frame:
    """The tasks that an aggregator itself puts around those of the services."""

    before: tuple[SourceTask, ...] = ()
    after: tuple[SourceTask, ...] = ()


def _frames(site: Site, role: Map, keys: Sequence[str]) -> dict[str, _Frame]:
    """Those keys that the release's own aggregator collects; all, if the tree has none."""
    session = site.session
    for type_name in (f"OS::TripleO::{role['name']}Services", "OS::TripleO::Services"):
        target = session.environment.registry.resolve(Target(type_name, None))
        if target.is_file:
            template = session.implementation(target)
            with session.job(template.body.origin):
                if "role_data" in template.outputs:
                    role_data = Stack(session, template).output("role_data")
                    return {key: _frame(found, role) for key in keys if (found := role_data.get(key))}
    return dict.fromkeys(keys, _Frame())


def _frame(collected: Lazy, role: Map) -> _Frame:
    """Of a list_concat, the parts written as lists are the aggregator's own."""
    parts = [part.settled() for part in collected.concatenated()]
    services_at = next((at for at, part in enumerate(parts) if not isinstance(part.node, list)), 0)

    def own(some: Sequence[Lazy]) -> tuple[SourceTask, ...]:
        written = [part for part in some if isinstance(part.node, list)]
        return tuple(task for part in written for task in tasks_in(part, role["name"], role.origin))

    return _Frame(own(parts[:services_at]), own(parts[services_at:]))


class _Chain:
    """The properties that TripleO's service chain gives each service of a role, without a deployed stack."""

    def __init__(self, site: Site, role: Map) -> None:
        self.session = site.session
        self.role = role
        self.name = f"role {role['name']}"
        default = role_value(role, "RoleParametersDefault", "json") or {}
        if not isinstance(default, dict):
            raise UpstepError(
                "RoleParametersDefault must be a map", origin=role.origin_of("RoleParametersDefault")
            )
        overrides, override = _map_setting(site, f"{role['name']}Parameters")
        self.parameters = {**default, **overrides}
        self.inputs = [override] if override else []
        if default:
            self.inputs.insert(
                0, Input("RoleParametersDefault", default, "default", role.origin_of("RoleParametersDefault"))
            )

    def property(self, name: str) -> Any:
        if name == "RoleParameters":
            self.session.trace += self.inputs
            return self.parameters
        return self.role["name"] if name == "RoleName" else ABSENT

    def origin_of_property(self, name: str) -> Origin:
        return self.role.origin
