"""The resource_registry: from a type's name to a template or one of Heat's own types."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from .._base.errors import Origin, UpstepError
from .limits import MAX_DEPTH
from .template import section
from .values import Map, kind_of

NONE = "OS::Heat::None"
_NOT_TYPES = ("base_url", "resources", "hooks", "restricted_actions")


@dataclass(frozen=True)
class Target:
    """A type's name or a template's path, and where that is written."""

    name: str
    origin: Origin | None
    beside: str = ""
    """The file to which a path is relative."""
    is_file: bool = False
    via: str = ""
    """The registry key that gave it."""

    @classmethod
    def written(cls, name: str, origin: Origin | None, beside: str = "") -> Target:
        return cls(name, origin, beside, name.endswith((".yaml", ".yml", ".template")))


class Registry:
    def __init__(self) -> None:
        self.entries: dict[str, Map] = {}
        """For each key, the last resource_registry that maps it."""
        self._globs: set[str] = set()
        self._by_resource: Map | None = None

    def load(self, entries: Map) -> None:
        for key, value in entries.items():
            if key == "resources":
                self._by_resource = section(entries, key)
            elif value is not None and key not in _NOT_TYPES:
                self.entries[key] = entries
                if key.endswith("*"):
                    self._globs.add(key)

    def resolve(
        self, target: Target, place: tuple[str, ...] = (), hidden: frozenset[str] = frozenset()
    ) -> Target:
        """Follow aliases and globs. ``place`` is the names of the resource and of those around it.

        A template may wrap the type that is mapped to it, so the keys in ``hidden`` do not apply.
        """
        seen = [target.name]
        while not target.is_file:
            mapped = next(
                (found for found in self._mappings(target.name, place) if found.via not in hidden), None
            )
            if mapped is None:
                break
            if not mapped.is_file and (mapped.name in seen or len(seen) > MAX_DEPTH):
                chain = " -> ".join([*seen[:8], mapped.name])
                raise UpstepError(f"the resource_registry has a cycle: {chain}", origin=mapped.origin)
            seen.append(mapped.name)
            target = mapped
        return target

    def _mappings(self, name: str, place: tuple[str, ...]) -> Iterator[Target]:
        """In Heat's order: the resource's own entry, then keys by the alphabet, in which * comes early."""
        scopes = [self._by_resource] if self._by_resource and place else []
        for step in place:
            scopes = [
                inner
                for scope in scopes
                for pattern, inner in scope.items()
                if isinstance(inner, Map) and fnmatchcase(step, pattern)
            ]
        yield from (_target(scope, name, name) for scope in scopes if scope.get(name))
        keys = [key for key in self._globs if name.startswith(key[:-1]) and name != self.entries[key][key]]
        for key in sorted([*keys, name] if name in self.entries else keys):
            yield _target(self.entries[key], key, name)


def _target(entries: Map, key: str, name: str) -> Target:
    value, origin = entries[key], entries.origin_of(key)
    if not isinstance(value, str):
        raise UpstepError(f"{key} must be mapped to a type or a file, not {kind_of(value)}", origin=origin)
    if key.endswith("*") and value.endswith("*"):
        value = value[:-1] + name[len(key) - 1 :]
    is_file = "::" not in value
    if is_file and "base_url" in entries and "://" not in value and not value.startswith("/"):
        value = f"{str(entries['base_url']).rstrip('/')}/{value}"
    return Target(value, origin, entries.text.path, is_file, key)
