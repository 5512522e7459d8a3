"""A template with its parameters: resolves any part of it, on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._base.errors import UpstepError
from . import versions
from .binding import Properties, bind, deployed_value, get_param
from .call import Call, expect, positional
from .hiding import concealed, reveal
from .lazy import Lazy
from .limits import Misuse, TooLarge
from .lookalikes import lookalike
from .registry import Target
from .resources import Resource
from .session import Session
from .template import Template, section
from .values import OMITTED, Fact, Map, Placeholder, has_placeholder, kind_of, suggestion, walk

_ITEM_COST, _MAP_COST, _CALL_COST = 2, 10, 40
_FACADE = {"metadata": "metadata", "deletionpolicy": "deletion_policy", "updatepolicy": "update_policy"}
_KEEP_ITEMS = ("list_concat", "list_concat_unique", "map_merge")
"""These pass placeholders through, so a fault in one is a real fault."""


class Stack:
    def __init__(
        self,
        session: Session,
        template: Template,
        owner: Resource | None = None,
        *,
        given: Properties | None = None,
    ) -> None:
        self.session = session
        self.template = template
        self.owner = owner
        self.given: Properties | None = owner or given
        self._functions = versions.functions(template.version)
        self._condition_functions = versions.functions(template.version, in_condition=True)
        self._results: dict[Hashable, tuple[Any, tuple[Fact, ...]]] = {}
        self._resources: dict[str, Resource] = {}
        self._open: set[Hashable] = set()
        # An option is checked even if nothing reads it: whoever typed it believes that it matters.
        start = len(session.trace)
        for name in session.options:
            if name in template.parameters and session.options[name] is not None:
                self.parameter(name)
        del session.trace[start:]

    def owners(self) -> list[Resource]:
        """The resources that this stack is nested in, innermost first."""
        return [self.owner, *self.owner.stack.owners()] if self.owner else []

    def nest(self, template: Template, owner: Resource) -> Stack:
        return Stack(self.session, template, owner)

    def parameter(self, name: str) -> Any:
        return self._once(("parameter", name), lambda: bind(self, name))

    def output(self, name: str) -> Lazy:
        definition = section(self.template.outputs, name)
        if "value" not in definition:
            raise UpstepError(f"output {name} has no value", origin=self.template.outputs.origin_of(name))
        self.session.trace += [notice for notice in self.template.outputs.repeated if notice.subject == name]
        self.session.trace += definition.repeated
        return Lazy(self, definition["value"] if self.is_enabled(definition) else None)

    def resource(self, name: Any) -> Resource:
        declared = self.template.resources
        if expect(name, str, "the resource's name") not in declared:
            raise Misuse(f"the template has no resource {name}; {suggestion(name, declared, 'declare it')}")
        definition = section(declared, name)
        if not self.is_enabled(definition):
            raise Misuse(f"the resource {name} does not exist, since its condition is false")
        if name not in self._resources:
            if not isinstance(definition.get("type"), str):
                raise UpstepError(f"resource {name} has no type", origin=declared.origin_of(name))
            target = Target.written(definition["type"], definition.origin_of("type"), self.template.path)
            place = (*self.owner.place, name) if self.owner else (name,)
            properties = Lazy(self, section(definition, "properties"))
            self._resources[name] = Resource(self, name, target, properties, definition, place)
        return self._resources[name]

    def is_enabled(self, definition: Map) -> bool:
        """Whether a resource's or an output's own condition holds."""
        try:
            return self._holds(definition.get("condition"))
        except Misuse as error:
            raise UpstepError(str(error), origin=definition.origin_of("condition")) from None

    def remembered(self, node: Any) -> Any:
        return self._once(id(node), lambda: self._resolve(node)) if isinstance(node, (dict, list)) else node

    def function_in(self, node: Any) -> str | None:
        if type(node) is Map and len(node) == 1 and (name := next(iter(node))) in self._functions:
            return str(name)
        return None

    @contextmanager
    def calling(self, node: Map) -> Iterator[None]:
        """Give a function's faults their place."""
        name = next(iter(node))
        try:
            yield
        except TooLarge as error:
            raise UpstepError(f"{name}: {error}", origin=node.origin) from None
        except Misuse as error:
            function = self._functions.get(name) or self._condition_functions[name]
            fix = f"its form is {name}: {function.form}" if function.form else ""
            raise UpstepError(f"{name}: {error}", origin=node.origin, fix=fix) from None

    @contextmanager
    def visiting(self, node: Map, purpose: str) -> Iterator[None]:
        key = (id(node), purpose)
        if key in self._open:
            raise UpstepError("a reference cycle: this value depends on itself", origin=node.origin)
        self._open.add(key)
        try:
            yield
        finally:
            self._open.remove(key)

    def branch(self, node: Map) -> Any:
        """The arm that an ``if`` takes, unresolved."""
        least = 2 if self.template.version >= versions.OPTIONAL_ELSE_SINCE else 3
        condition, if_true, if_false = [*positional(node["if"], least, 3), OMITTED][:3]
        return if_true if self._holds(condition) else if_false

    def attribute(self, node: Map) -> Lazy:
        """What a ``get_attr`` refers to, unresolved."""
        args = self._arguments(expect(node["get_attr"], list, "the argument"))
        if len(args) == 1 and self.template.version >= versions.ALL_ATTRIBUTES_SINCE:
            return Lazy(self, self.resource(args[0]).all_attributes(node.origin), resolved=True)
        name, attribute, *path = positional(args, 2, max(len(args), 2))
        path = reveal(self.session.secrets, path)
        return self.resource(name).attribute(expect(attribute, str, "the attribute"), path, node.origin)

    def _once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        trace = self.session.trace
        start = len(trace)
        if key not in self._results:
            self._results[key] = compute(), self.session.facts_since(start)
        value, trace[start:] = self._results[key]
        self.session.budget.spend(len(trace) - start)
        return value

    def _resolve(self, node: Any, in_condition: bool = False) -> Any:
        session = self.session
        if type(node) is list:
            session.budget.spend(_ITEM_COST * len(node))
            return [value for item in node if (value := self._resolve(item, in_condition)) is not OMITTED]
        if type(node) is not Map:
            return node
        session.budget.spend(_MAP_COST + _ITEM_COST * len(node))
        start = len(session.trace)
        session.trace += node.repeated
        if len(node) == 1:
            functions = self._condition_functions if in_condition else self._functions
            (name,) = node
            if name in functions:
                with self.calling(node):
                    return self._call(node, name, functions, in_condition)
            if name in self._functions:
                raise UpstepError(f"{name} cannot be used in a condition", origin=node.origin)
        if notice := lookalike(node):
            session.trace.append(notice)
        items = {
            key: value
            for key, item in node.items()
            if (value := self._resolve(item, in_condition)) is not OMITTED
        }
        return node.holding(items, session.facts_since(start))

    def _arguments(self, node: Any, in_condition: bool = False) -> Any:
        value = self._resolve(node, in_condition)
        self.session.budget.weigh(value)
        return None if value is OMITTED else value

    def _call(
        self, node: Map, name: str, functions: Mapping[str, versions.Function], in_condition: bool
    ) -> Any:
        session, function, written = self.session, functions[name], node[name]
        session.budget.spend(_CALL_COST)
        start = len(session.trace)
        if function is versions.REMOVED:
            raise Misuse(f"heat_template_version {self.template.version} no longer has this function")
        if function.literal and (self.function_in(written) or not isinstance(written, function.literal)):
            raise Misuse(f"its argument must be written as {kind_of(function.literal())}")
        if name == "if":
            arm = self.branch(node)
            return self._selected(start, lambda: self._resolve(arm))
        if name == "get_attr":
            with self.visiting(node, "resolve"):
                return self._selected(start, self.attribute(node).value)
        if name == "not":
            if written is None:
                raise Misuse("it has no condition")
            return not self._holds(written)
        if name in ("and", "or"):
            conditions = positional(written, 2, max(len(written), 2))
            return (all if name == "and" else any)(self._holds(condition) for condition in conditions)
        args = self._arguments(written, in_condition)
        if function.transform:
            return self._transform(node, name, function.transform, args, start)
        return self._look_up(node, name, args)

    def _selected(self, start: int, resolve: Callable[[], Any]) -> Any:
        """Resolve a value that the facts since ``start`` have led to, and let it know of them."""
        deciding = self.session.deciding_since(start)
        return self.session.attach(resolve(), deciding)

    def _transform(
        self, node: Map, name: str, transform: Callable[[Any, Call], Any], args: Any, start: int
    ) -> Any:
        session = self.session

        def compute(value: Any, real: bool) -> Any:
            return transform(value, Call(node, session.budget, session.trace if real else []))

        try:
            result = concealed(session.secrets, compute, args)
        except Misuse:
            if name in _KEEP_ITEMS or not has_placeholder(session.trace[start:]):
                raise
            return Placeholder(f"<{name} of a missing value>")
        if isinstance(result, dict):
            return (result if isinstance(result, Map) else node).holding(result, session.facts_since(start))
        if name in ("repeat", "yaql") and isinstance(result, list):
            lists = (items for items in walk(args) if isinstance(items, list))
            owned = {
                id(fact) for items in lists for item in items if isinstance(item, Map) for fact in item.facts
            }
            facts = session.facts_since(start)
            placed = [node.holding(item, facts) if type(item) is dict else item for item in result]
            return session.attach(placed, [fact for fact in facts if id(fact) not in owned])
        return result

    def _look_up(self, node: Map, name: str, args: Any) -> Any:
        files = self.session.files
        if name == "Ref":
            name = "get_resource" if expect(args, str, "the name") in self.template.resources else "get_param"
        if name == "get_param":
            return get_param(self, node, args)
        if name == "get_resource":
            with self.visiting(node, "resolve"):
                return self.resource(args).reference(node.origin)
        if name == "get_file":
            path = files.resolve(expect(args, str, "the path"), self.template.path, node.origin)
            content = files.content(path, node.origin)
            self.session.budget.spend(self.session.budget.weigh(content) + 100)
            return content
        if name == "Fn::GetAZs":
            return deployed_value(self.session, "OS::availability_zones", node.origin)
        key = _FACADE.get(expect(args, str, "the argument").replace("_", "").lower())
        if key is None or self.owner is None:
            raise Misuse("only a nested template has a facade" if key else "the argument is not known")
        return Lazy(
            self.owner.stack, self.owner.definition.get(key, "Delete" if key == "deletion_policy" else {})
        ).value()

    def _holds(self, condition: Any) -> bool:
        """The truth of a condition given by name or written in place."""
        value = self._truth(condition)
        if value is None or isinstance(value, bool):
            return value is not False
        declared = self.template.conditions
        if not isinstance(value, str) or value not in declared:
            if isinstance(condition, str):
                raise Misuse(
                    f"there is no condition {condition}; {suggestion(condition, declared, 'define it')}"
                )
            raise Misuse(f"a condition must be true, false or the name of one, and this is {kind_of(value)}")
        with self.visiting(declared, value):
            truth = self._once(("condition", value), lambda: self._truth(declared[value]))
        if not isinstance(truth, bool):
            message = f"condition {value} must be true or false, not {kind_of(truth)}"
            raise UpstepError(message, origin=declared.origin_of(value))
        return truth

    def _truth(self, node: Any) -> Any:
        value = self._resolve(node, in_condition=True)
        if isinstance(value, Placeholder):
            return False
        return reveal(self.session.secrets, value) if isinstance(value, str) else value
