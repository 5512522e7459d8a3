"""Resources, as far as they can be known without a cloud."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from .._base.errors import Origin, UpstepError
from .binding import DEPLOYED, deployed_value
from .call import expect
from .hiding import reveal
from .lazy import Lazy, Resolver
from .limits import MAX_NESTED_TEMPLATES, Misuse
from .parameters import TYPES, check_property, convert
from .registry import NONE, Target
from .template import Template
from .values import ABSENT, Map, Placeholder, has_placeholder, rewrite, suggestion

VALUE, CHAIN, GROUP = "OS::Heat::Value", "OS::Heat::ResourceChain", "OS::Heat::ResourceGroup"
_RESOURCE_COST = 200


class Container(Resolver, Protocol):
    """What a resource asks of the stack that declares it, and of the one that implements it."""

    template: Template

    def owners(self) -> list[Resource]: ...

    def output(self, name: str) -> Lazy: ...

    def resource(self, name: Any) -> Resource: ...

    def is_enabled(self, definition: Map) -> bool: ...

    def nest(self, template: Template, owner: Resource) -> Container: ...


@dataclass(eq=False)
class Resource:
    stack: Container
    name: str
    written_type: Target
    properties: Lazy
    definition: Map
    place: tuple[str, ...]
    """The names of the resources around it, and its own."""
    index: tuple[str, str] | None = None
    """For a member of a group: the index variable and its value."""
    _nested: Container | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.stack.session.budget.spend(_RESOURCE_COST)

    @cached_property
    def type(self) -> Target:
        wrapped = frozenset(owner.type.via for owner in self.stack.owners())
        return self.stack.session.environment.registry.resolve(self.written_type, self.place, wrapped)

    def property(self, *path: Any) -> Any:
        """The value of a property or of a part of it; ABSENT if it is not given."""
        found = self.properties.get(path[0])
        return self.indexed(found.at(path[1:]).value()) if found else ABSENT

    def indexed(self, value: Any) -> Any:
        if not self.index or isinstance(value, Placeholder):
            return value
        variable, number = self.index
        self.stack.session.budget.weigh(value)
        return rewrite(value, lambda item: item.replace(variable, number) if type(item) is str else item)

    def origin_of_property(self, name: str) -> Origin:
        written = self.properties.node
        return written.origin_of(name) if isinstance(written, Map) else self.definition.origin

    def nested(self) -> Container:
        if self._nested is None:
            session = self.stack.session
            template = session.implementation(self.type)
            chain = [owner.stack.template.path for owner in (*reversed(self.stack.owners()), self)]
            if template.path in chain:
                message = f"nested templates form a cycle: {' -> '.join([*chain, template.path])}"
                raise UpstepError(message, origin=self.written_type.origin)
            if len(chain) > MAX_NESTED_TEMPLATES:
                message = f"templates are nested deeper than the limit of {MAX_NESTED_TEMPLATES}"
                raise UpstepError(message, origin=self.written_type.origin)
            written = self.properties.settled()
            for name in written.node if written.is_written_map() else ():
                if name not in template.parameters and written.get(name):
                    raise UpstepError(
                        f"{self.name} has the property {name}, which is no parameter of {template.path}",
                        origin=written.node.origin_of(name),
                        fix=suggestion(name, template.parameters, "remove it, or declare the parameter"),
                    )
            self._nested = self.stack.nest(template, self)
        return self._nested

    def members(self) -> list[Resource]:
        """Those of a chain or a group."""
        if self.type.name == CHAIN:
            names = expect(self.property("resources"), list, f"resources of {self.name}")
            shared = self.properties.at(["resource_properties"])
            return [self._member(str(at), name, shared) for at, name in enumerate(names)]
        count, variable = self.property("count"), self.property("index_var")
        count = 1 if count in (ABSENT, None) or isinstance(count, Placeholder) else convert("number", count)
        variable = variable if isinstance(variable, str) else "%index%"
        model = self.properties.at(["resource_def"])
        type_name, properties = model.at(["type"]).value(), model.at(["properties"])
        numbers = map(str, range(expect(count, int, f"count of {self.name}")))
        return [self._member(number, type_name, properties, (variable, number)) for number in numbers]

    def _member(
        self, name: str, type_name: Any, properties: Lazy, index: tuple[str, str] | None = None
    ) -> Resource:
        target = Target.written(
            expect(type_name, str, "a type"), self.definition.origin, self.stack.template.path
        )
        place = (*self.place, name)
        return Resource(self.stack, f"{self.name}.{name}", target, properties, self.definition, place, index)

    def reference(self, at: Origin) -> Any:
        """What get_resource gives."""
        if self.type.is_file and "OS::stack_id" in self.nested().template.outputs:
            return self.nested().output("OS::stack_id").value()
        value = deployed_value(self.stack.session, f"{self.name}.id", at)
        if isinstance(value, Placeholder):
            value.resource = self
        return value

    def attribute(self, name: str, path: list[Any], at: Origin) -> Lazy:
        if self.type.is_file:
            if name.startswith("resource."):
                inner, _, attribute = name.removeprefix("resource.").partition(".")
                resource = self.nested().resource(inner)
                return (
                    resource.attribute(attribute, path, at)
                    if attribute
                    else self._known(resource.reference(at))
                )
            outputs = self.nested().template.outputs
            if name not in outputs:
                hint = suggestion(name, outputs)
                raise Misuse(
                    f"{self.nested().template.path} has no output {name}" + (f"; {hint}" if hint else "")
                )
            return self.nested().output(name).at(path)
        if self.type.name == NONE:
            return self._known(None)
        if self.type.name == VALUE:
            if name != "value":
                raise Misuse(f"{self.name} is an {VALUE}, whose one attribute is value")
            return self._value().at(path)
        if self.type.name in (CHAIN, GROUP):
            return self._of_members(name, path, at)
        return self._deployed(name, path, at)

    def all_attributes(self, at: Origin) -> Any:
        if self.type.name == NONE:
            return {}
        if not self.type.is_file and self.type.name != VALUE:
            raise Misuse(f"the attributes of {self.name} are {DEPLOYED}; name the one that is wanted")
        names = self.nested().template.outputs if self.type.is_file else ["value"]
        return {name: self.attribute(name, [], at).value() for name in names}

    def _known(self, value: Any) -> Lazy:
        return Lazy(self.stack, value, resolved=True)

    def _value(self) -> Lazy:
        """The type of an OS::Heat::Value checks its value, and does not convert it."""
        session = self.stack.session
        value, type_name = self.properties.get("value"), self.property("type")
        if value is None:
            raise Misuse(f"{self.name} has no property value")
        if self.index:
            value = self._known(self.indexed(value.value()))
        if type_name in (ABSENT, None) or (type_name == "json" and value.settled().is_surely_map()):
            return value
        if type_name not in TYPES:
            raise Misuse(f"the type of {self.name} must be one of {', '.join(TYPES)}")
        start = len(session.trace)
        result = value.value()
        try:
            check_property(type_name, reveal(session.secrets, result) if isinstance(result, str) else result)
        except Misuse as error:
            if not has_placeholder(session.trace[start:]):
                message = f"the value of {self.name} is not valid: {error}"
                raise UpstepError(message, origin=self.origin_of_property("value")) from None
        del session.trace[start:]  # Whoever reads the value will record these.
        return value

    def _of_members(self, name: str, path: list[Any], at: Origin) -> Lazy:
        members = {member.place[-1]: member for member in self.members()}
        if name.startswith("resource."):
            number, _, attribute = name.removeprefix("resource.").partition(".")
            if number not in members:
                raise Misuse(f"{self.name} has no member {number}")
            keys = [attribute, *path] if attribute else path
            if not keys:
                return self._known(members[number].reference(at))
            return members[number].attribute(expect(keys[0], str, "an attribute"), keys[1:], at)
        if name == "refs":
            return self._known([member.reference(at) for member in members.values()]).at(path)
        if name == "refs_map":
            return self._known({key: member.reference(at) for key, member in members.items()}).at(path)
        if name != "attributes":
            return self._known([member.attribute(name, path, at).value() for member in members.values()])
        name = expect(path[0] if path else None, str, "the key after attributes")
        return self._known(
            {key: member.attribute(name, path[1:], at).value() for key, member in members.items()}
        )

    def _deployed(self, name: str, path: list[Any], at: Origin) -> Lazy:
        session, type_name = self.stack.session, self.type.name
        whole = f"{self.name}.{name}"
        if session.setting(whole, "json"):
            return self._known(deployed_value(session, whole, at)).at(path)
        if not _is_heats_own(type_name):
            raise unmapped(self.type, session.environment.registry.entries)
        return self._known(deployed_value(session, ".".join(map(str, [whole, *path])), at))


def _is_heats_own(type_name: str) -> bool:
    parts = type_name.split("::")
    return len(parts) >= 3 and parts[0] in ("OS", "AWS") and parts[1] != "TripleO"


def unmapped(target: Target, known: Any) -> UpstepError:
    advice = f"give the tree or the environment file that maps it, or map it to {NONE} to leave it out"
    message = f"no resource_registry maps the type {target.name} to a template"
    return UpstepError(
        message, origin=target.origin, fix=f"{suggestion(target.name, known)} {advice}".strip()
    )
