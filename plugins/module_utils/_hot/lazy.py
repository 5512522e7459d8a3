"""A value that is not resolved yet. Taking one key of it leaves the others unread."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from .hiding import unfold
from .session import Session
from .values import ABSENT, OMITTED, Map, Placeholder, index

_STEP_COST = 50


class Resolver(Protocol):
    """What a value asks of the stack that it is written in."""

    session: Session

    def remembered(self, node: Any) -> Any: ...

    def function_in(self, node: Any) -> str | None: ...

    def calling(self, node: Map) -> AbstractContextManager[None]: ...

    def visiting(self, node: Map, purpose: str) -> AbstractContextManager[None]: ...

    def branch(self, node: Map) -> Any: ...

    def attribute(self, node: Map) -> Lazy: ...


@dataclass(frozen=True)
class Lazy:
    stack: Resolver
    node: Any
    resolved: bool = False
    """Whether ``node`` is a result, in which nothing is a function."""

    def value(self) -> Any:
        value = self.node if self.resolved else self.stack.remembered(self.node)
        return None if value is OMITTED else value

    def _function(self) -> str | None:
        return None if self.resolved else self.stack.function_in(self.node)

    def settled(self) -> Lazy:
        """Follow ``if`` and ``get_attr`` to where the value is written."""
        stack, node, function = self.stack, self.node, self._function()
        stack.session.budget.spend(_STEP_COST)
        if function == "if":
            with stack.calling(node):
                return Lazy(stack, stack.branch(node)).settled()
        if function == "get_attr":
            with stack.calling(node), stack.visiting(node, "settle"):
                target = stack.attribute(node).settled()
            return Lazy(stack, None, True) if target.node is OMITTED else target
        return self

    def is_written_map(self) -> bool:
        return isinstance(self.node, Map) and not self.resolved and not self._function()

    def is_surely_map(self) -> bool:
        """Whether it is known to be a map without being resolved."""
        return self.is_written_map() or self._function() == "map_merge"

    def get(self, key: Any) -> Lazy | None:
        """The value under a key or index, or None if there is none."""
        here = self.settled()
        stack, node = here.stack, here.node
        if here.is_written_map():
            if not isinstance(key, str) or key not in node:
                return None
            stack.session.trace += [notice for notice in node.repeated if notice.subject == key]
            child = Lazy(stack, node[key])
            return None if child._is_omitted() else child
        if here._function() == "map_merge" and isinstance(key, str):
            with stack.visiting(node, key):
                parts = Lazy(stack, node["map_merge"]).settled()
                if isinstance(parts.node, list):
                    maps = [part.settled() for part in parts.items()]
                    if all(part._may_be_map() for part in maps):
                        return next((found for part in reversed(maps) if (found := part.get(key))), None)
        value = unfold(stack.session.secrets, here.value())
        item = value if isinstance(value, Placeholder) else index(value, key)
        return None if item is ABSENT else Lazy(stack, item, True)

    def _may_be_map(self) -> bool:
        """False sends a map_merge to be resolved whole, which reports the fault."""
        return self.is_surely_map() or isinstance(self.value(), (dict, type(None)))

    def _is_omitted(self) -> bool:
        if self._function() != "if":
            return False
        with self.stack.calling(self.node):
            return (branch := self.stack.branch(self.node)) is OMITTED or Lazy(
                self.stack, branch
            )._is_omitted()

    def at(self, path: Iterable[Any]) -> Lazy:
        """The value at the end of a path; null if it leads nowhere."""
        here = self
        for key in path:
            here = here.get(key) or Lazy(self.stack, None, True)
        return here

    def concatenated(self) -> list[Lazy]:
        """The parts of a list_concat; none for any other value."""
        here = self.settled()
        return Lazy(here.stack, here.node["list_concat"]).items() if here._function() == "list_concat" else []

    def items(self) -> list[Lazy]:
        """The items of a list; none for any other value."""
        here = self.settled()
        if isinstance(here.node, list) and not here.resolved:
            return [item for node in here.node if not (item := Lazy(here.stack, node))._is_omitted()]
        value = unfold(here.stack.session.secrets, here.value())
        if isinstance(value, Placeholder):
            value = [value]
        return [Lazy(here.stack, item, True) for item in value] if isinstance(value, list) else []
