"""Giving a parameter its value, and get_param."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Protocol

from .._base.errors import Origin, UpstepError
from .._base.secrets import MARKER, hidden_names
from .._model.extraction import Input
from .call import expect
from .hiding import concealed, hide, reveal
from .limits import Misuse, TooLarge
from .parameters import Parameter, convert, from_property
from .session import Session, Setting
from .template import Template
from .values import ABSENT, Map, Placeholder, has_placeholder, index, plain, suggestion

PSEUDO_PARAMETERS = ("OS::stack_name", "OS::stack_id", "OS::project_id")
DEPLOYED = "known only in a deployed stack"


class Properties(Protocol):
    """What a nested template is given by the resource that it implements."""

    name: str

    def property(self, name: str, /) -> Any: ...

    def origin_of_property(self, name: str) -> Origin: ...


class Binder(Protocol):
    """What a parameter asks of the stack that declares it."""

    session: Session
    template: Template
    given: Properties | None

    def parameter(self, name: str) -> Any: ...


def get_param(stack: Binder, node: Map, args: Any) -> Any:
    session = stack.session
    start = len(session.trace)
    if not args:
        raise Misuse("it names no parameter")
    name, *path = args if isinstance(args, list) else [args]
    expect(name, str, "the parameter's name")
    if name in PSEUDO_PARAMETERS:
        return deployed_value(session, name, node.origin)
    if name not in stack.template.parameters:
        fix = suggestion(name, stack.template.parameters, "declare it under parameters")
        raise UpstepError(f"get_param: the template has no parameter {name}", origin=node.origin, fix=fix)
    value = stack.parameter(name)
    for key in reveal(session.secrets, path):
        value = _descend(session, value, key)
    if session.watch and (notice := session.watch(name, path, value, node)):
        session.trace.append(notice)
    if value is ABSENT:
        return ""
    return session.attach(value, session.facts_since(start)) if isinstance(value, (list, dict)) else value


def _descend(session: Session, value: Any, key: Any) -> Any:
    if isinstance(value, Placeholder):
        return value
    if isinstance(value, str) and (names := hidden_names(value)):
        real = session.secrets.reveal(value)
        found = _index(real, key)
        return found if found is ABSENT else hide(session.secrets, f"{names[0]}_{key}", found)
    return _index(value, key)


def _index(value: Any, key: Any) -> Any:
    if isinstance(value, (list, str)) and isinstance(key, str):
        with suppress(ValueError):
            key = int(key)
    return index(value, key)


def deployed_value(session: Session, name: str, origin: Origin) -> Any:
    """Something that only a deployed stack knows. The user can supply it like a parameter."""
    setting = session.setting(name, "json")
    if setting is None:
        return session.placeholder(name, DEPLOYED, origin)
    session.trace.append(Input(name, plain(setting.value), setting.source, setting.origin))
    return setting.value


def bind(stack: Binder, name: str) -> Any:
    """A parameter's value, typed, checked and masked. Who set it goes to the trace."""
    session, parameter = stack.session, Parameter.declared(stack.template, name)
    if stack.given and session.options.get(name) is None:
        start = len(session.trace)
        given = stack.given.property(name)
        if given is not ABSENT:
            return _bind_property(stack, stack.given, parameter, given, start)
    setting = session.setting(name, parameter.type, top_level=stack.given is None)
    if session.watch_setting and (notice := session.watch_setting(name, parameter.origin)):
        session.trace.append(notice)
    if setting is None and parameter.declaration.get("default") is not None:
        setting = Setting(
            parameter.declaration["default"], "default", parameter.declaration.origin_of("default")
        )
    if setting is None:
        missing = session.placeholder(
            name, parameter.type + (", hidden" if parameter.hidden else ""), parameter.origin
        )
        return [missing] if parameter.type == "comma_delimited_list" else missing
    # The site sets one value for every template, and not every template remembers to hide it.
    hidden = parameter.hidden or (setting.source != "default" and session.is_secret(name))
    try:
        parameter.check_is_text(setting.value)
        value = _masked(stack, name, _typed(stack, parameter, setting.value), hidden=hidden)
    except (Misuse, TooLarge) as error:
        shown = "" if hidden or isinstance(setting.value, (dict, list)) else f" {setting.value!r:.80}"
        what = {"option": f"the value{shown} given for", "default": f"the default{shown} of"}
        raise UpstepError(
            f"{what.get(setting.source, f'the value{shown} of')} parameter {name} is not valid: {error}",
            origin=setting.origin or parameter.origin,
            fix=f"give {name} a valid value, in an environment file or with -P",
        ) from None
    session.trace.append(Input(name, value, setting.source, setting.origin))
    return value


def _typed(stack: Binder, parameter: Parameter, given: Any) -> Any:
    value = convert(parameter.type, given)
    if parameter.type == "json" and isinstance(given, str):
        stack.session.budget.weigh(value)
    parameter.check(value, stack.template.version, stack.session.budget)
    return value


def _bind_property(stack: Binder, owner: Properties, parameter: Parameter, given: Any, start: int) -> Any:
    session = stack.session
    if isinstance(given, Placeholder):
        return given

    def typed(value: Any, real: bool) -> Any:
        value = from_property(parameter.type, value)
        return _typed(stack, parameter, value) if real else convert(parameter.type, value)

    session.budget.weigh(given)
    try:
        whole = isinstance(given, str) and MARKER.fullmatch(given)
        value = concealed(session.secrets, typed, given)
    except Misuse as error:
        if has_placeholder(session.trace[start:]):
            return given
        message = f"property {parameter.name} of {owner.name} is not valid: {error}"
        raise UpstepError(message, origin=owner.origin_of_property(parameter.name)) from None
    if whole and not isinstance(value, str):
        value = hide(session.secrets, whole[1], value)
    masked = _masked(stack, parameter.name, value, hidden=parameter.hidden)
    if masked is not value:
        # What the outer template read in the open has turned out to be secret.
        session.trace[start:] = [
            Input(fact.name, hide(session.secrets, fact.name, fact.value), fact.source, fact.origin)
            if isinstance(fact, Input) and fact.source != "placeholder"
            else fact
            for fact in session.trace[start:]
        ]
    return masked


def _masked(stack: Binder, name: str, value: Any, *, hidden: bool) -> Any:
    """Hide a hidden parameter, and those entries of a map of overrides that are named after one."""
    session = stack.session
    if hidden:
        return hide(session.secrets, name, value)
    if not isinstance(value, dict):
        return value
    entries = {key: hide(session.secrets, key, value[key]) for key in value if session.is_secret(key)}
    if all(item is value[key] for key, item in entries.items()):
        return value
    return value.holding({**value, **entries}) if isinstance(value, Map) else {**value, **entries}
