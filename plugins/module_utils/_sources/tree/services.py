"""One service: the parts of its role_data that we run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..._base.errors import Origin, UpstepError
from ..._hot.hiding import hide, unfold
from ..._hot.lazy import Lazy
from ..._hot.session import Session
from ..._hot.stack import Stack
from ..._hot.values import Fact, Map, Placeholder, kind_of, plain
from ..._model.extraction import Input, Located, Notice, SourceTask

GROUP_VARS = "ansible_group_vars"
_BLOCKS = ("block", "rescue", "always")


@dataclass
class Service:
    name: Any = None
    """Its service_name; None if it has none."""
    lists: dict[str, tuple[SourceTask, ...]] = field(default_factory=dict)
    """Only the keys that it declares."""
    group_vars: Any = None
    """As written: a map or, in Zed, a list of maps."""
    merged_group_vars: dict[str, Any] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    """Those that belong to no one task."""


def read_service(stack: Stack, keys: Sequence[str]) -> Service:
    """Resolve the given keys of role_data, which may include GROUP_VARS, and nothing else."""
    session, outputs = stack.session, stack.template.outputs
    if "role_data" not in outputs:
        raise UpstepError("not a service template: it has no output role_data", origin=outputs.origin)
    role_data = stack.output("role_data").settled()
    _check_is_map(role_data, outputs.origin_of("role_data"))
    shared = session.deciding_since(0)
    service = Service(plain(role_data.at(["service_name"]).value()))
    if isinstance(service.name, (dict, list)):
        raise UpstepError(f"service_name is {kind_of(service.name)}", origin=outputs.origin_of("role_data"))
    label = label_of(stack, service.name)
    on_tasks: set[Notice] = set()
    for key in keys:
        start = len(session.trace)
        found = role_data.get(key)
        if found is None:
            continue
        deciding = [*shared, *session.deciding_since(start)]
        place = (
            role_data.node.origin_of(key)
            if isinstance(role_data.node, Map)
            else outputs.origin_of("role_data")
        )
        if key == GROUP_VARS:
            value = found.value()
            session.budget.weigh(value)
            service.group_vars = plain(value)
            service.merged_group_vars = _merged_variables(session, value, place)
            continue
        service.lists[key] = tasks_in(found, label, place, deciding)
        on_tasks.update(notice for task in service.lists[key] for notice in getattr(task.body, "notices", ()))
    notices = dict.fromkeys(fact for fact in session.trace if isinstance(fact, Notice))
    service.notices = [notice for notice in notices if notice not in on_tasks]
    return service


def label_of(stack: Stack, service_name: Any) -> str:
    return str(service_name or Path(stack.template.path).name.partition(".")[0])


def tasks_in(
    found: Lazy, service: str, place: Origin, deciding: Sequence[Fact] = ()
) -> tuple[SourceTask, ...]:
    """Resolve a task list. ``place`` is for an item that has no line of its own."""
    session, value = found.stack.session, found.value()
    session.budget.weigh(value)
    bodies = [_locate(session, item, place, deciding) for item in _flattened(session, value)]
    return tuple(SourceTask(service, body, getattr(body, "origin", place)) for body in bodies)


def _merged_variables(session: Session, value: Any, origin: Origin) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for item in _flattened(session, value):
        if isinstance(item, dict):
            merged |= plain(item)
        elif not isinstance(item, Placeholder):
            raise UpstepError(f"{GROUP_VARS} must be a map, not {kind_of(item)}", origin=origin)
    return merged


def _check_is_map(role_data: Lazy, origin: Origin) -> None:
    if role_data.is_surely_map():
        return
    value = unfold(role_data.stack.session.secrets, role_data.value())
    if value and not isinstance(value, (dict, Placeholder)):
        raise UpstepError(f"role_data must be a map, not {kind_of(value)}", origin=origin)


def _flattened(session: Session, value: Any) -> Iterator[Any]:
    """The items of a list as TripleO reads it: inner lists opened, a bare value as one, blanks dropped."""
    value = unfold(session.secrets, value)
    if isinstance(value, list):
        for item in value:
            yield from _flattened(session, item)
    elif value:
        yield value


def _locate(session: Session, task: Any, fallback: Origin, more: Sequence[Fact] = ()) -> Any:
    """Make Located maps of a task and of the tasks in its blocks, and plain data of the rest."""
    if isinstance(task, list):
        return [_locate(session, item, fallback) for item in task]
    if not isinstance(task, dict):
        return plain(task)
    origin, own = (task.origin, task.facts) if isinstance(task, Map) else (fallback, ())
    located = Located(
        {
            plain(key): _locate(session, item, origin) if key in _BLOCKS else plain(item)
            for key, item in task.items()
        }
    )
    facts = dict.fromkeys((*more, *own))
    located.origin = origin
    located.inputs = plain_inputs(session, tuple(facts))
    located.notices = tuple(fact for fact in facts if isinstance(fact, Notice))
    return located


def plain_inputs(session: Session, facts: Sequence[Fact]) -> tuple[Input, ...]:
    return tuple(replace(fact, value=_shown(session, fact)) for fact in facts if isinstance(fact, Input))


def _shown(session: Session, read: Input) -> Any:
    """A role's overrides are for all its services, so one may be a secret of a template that is not read."""
    value = plain(read.value)
    if isinstance(value, dict) and read.name.endswith(("Parameters", "ParametersDefault")):
        return {
            key: item if session.is_public(key) else hide(session.secrets, key, item)
            for key, item in value.items()
        }
    return value
