"""Parameter types and constraints. No message quotes a value unless the caller says that it may."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from .._base.errors import Origin, UpstepError
from . import versions
from .call import expect
from .limits import Budget, Misuse
from .template import Template, check_keys, section
from .values import Map, kind_of

TYPES = ("string", "number", "boolean", "json", "comma_delimited_list")
_KEYS = ("type", "description", "default", "schema", "constraints", "hidden", "label", "immutable")
_TRUTH = dict.fromkeys(("1", "t", "true", "on", "y", "yes"), True)
_TRUTH |= dict.fromkeys(("0", "f", "false", "off", "n", "no"), False)
_CONSTRAINED_TYPES = {
    "range": ("number",),
    "modulo": ("number",),
    "length": ("string", "comma_delimited_list", "json"),
    "allowed_values": ("string", "number", "boolean", "comma_delimited_list"),
    "allowed_pattern": ("string",),
    "custom_constraint": TYPES,  # These ask a cloud, so they pass.
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    origin: Origin
    declaration: Map

    @classmethod
    def declared(cls, template: Template, name: str) -> Parameter:
        body, origin = section(template.parameters, name), template.parameters.origin_of(name)
        tags = ("tags",) if template.version >= versions.PARAMETER_TAGS_SINCE else ()
        check_keys(body, (*_KEYS, *tags), f"a key of parameter {name}")
        if body.get("type") not in TYPES:
            fix = f"give it one of the types {', '.join(TYPES)}"
            raise UpstepError(f"parameter {name} has no valid type", origin=origin, fix=fix)
        return cls(name, body["type"], origin, body)

    @property
    def hidden(self) -> bool:
        return bool(self.declaration.get("hidden"))

    def check_is_text(self, given: Any) -> None:
        """Heat measures and matches a string parameter before it turns a number into text."""
        constraints = self.declaration.get("constraints")
        if self.type == "string" and isinstance(given, (int, float)) and isinstance(constraints, list):
            for constraint in constraints:
                if isinstance(constraint, dict) and (
                    "length" in constraint or "allowed_pattern" in constraint
                ):
                    raise Misuse(f"its constraints need a string, not {kind_of(given)}; put it in quotes")

    def check(self, value: Any, version: str, budget: Budget) -> None:
        for constraint in expect(self.declaration.get("constraints") or [], list, "its constraints"):
            kinds = [key for key in expect(constraint, dict, "a constraint") if key != "description"]
            if not kinds or any(kind not in _CONSTRAINED_TYPES for kind in kinds):
                raise Misuse(f"each of its constraints must be one of {', '.join(_CONSTRAINED_TYPES)}")
            kind = kinds[0]
            if self.type not in _CONSTRAINED_TYPES[kind] or (
                kind == "modulo" and version < versions.MODULO_SINCE
            ):
                raise Misuse(f"a {self.type} cannot have a {kind} constraint in this template")
            if demand := self._unmet(kind, constraint[kind], value, budget):
                note = " ".join(str(constraint.get("description") or "").split())
                raise Misuse(
                    f"it breaks the constraint at {constraint.origin}: {demand}"
                    + (f" ({note})" if note else "")
                )

    def _unmet(self, kind: str, rule: Any, value: Any, budget: Budget) -> str:
        if kind == "allowed_values":
            allowed = expect(rule, list, kind)
            if isinstance(value, list):
                budget.spend(len(value) * len(allowed) // 10)
                met = all(item in allowed for item in value)
            else:
                met = value in [convert(self.type, item) for item in allowed]
            return "" if met else f"the allowed values are {', '.join(json.dumps(item) for item in allowed)}"
        if kind == "allowed_pattern":
            return "" if _matches(expect(rule, str, kind), value, budget) else f"it must match {rule}"
        if kind == "custom_constraint":
            return ""
        bounds = {key: _number(item) for key, item in expect(rule, dict, kind).items() if item is not None}
        if kind == "modulo":
            if set(bounds) != {"step", "offset"} or abs(bounds["offset"]) >= abs(bounds["step"]):
                raise Misuse("modulo needs a step, and an offset that is smaller")
            met = value % bounds["step"] == bounds["offset"]
            return "" if met else f"it must be {bounds['offset']} more than a multiple of {bounds['step']}"
        if not bounds or set(bounds) - {"min", "max"}:
            raise Misuse(f"{kind} takes min, max or both")
        if kind == "length" and not isinstance(value, (str, list, dict)):
            return "it must have a length"
        what, size = ("its length", len(value)) if kind == "length" else ("it", value)
        if size < bounds.get("min", size):
            return f"{what} must be at least {bounds['min']}"
        return f"{what} must be at most {bounds['max']}" if size > bounds.get("max", size) else ""


def _matches(pattern: str, value: str, budget: Budget) -> bool:
    try:
        with budget.timed():
            found = re.match(pattern, value)
    except (re.error, OverflowError) as error:
        raise Misuse(f"its allowed_pattern is no regular expression: {error}") from None
    return found is not None and found.end() == len(value)


def _number(value: Any) -> int | float:
    if isinstance(value, (int, float)):
        return value
    for kind in (int, float):
        try:
            return kind(value)
        except (ValueError, TypeError):
            continue
    raise Misuse("it must be a number")


def convert(type_name: str, value: Any) -> Any:
    """The value that get_param gives for a parameter of this type."""
    if type_name == "string":
        return str(value)
    if type_name == "number":
        return _number(value)
    if type_name == "boolean":
        truth = _TRUTH.get(str(value).strip().lower())
        if truth is None:
            raise Misuse("it must be true or false")
        return truth
    if type_name == "json":
        try:
            return json.loads(value) if value and isinstance(value, str) else value
        except ValueError:
            raise Misuse('it must be a map, a list or JSON text such as {"key": "value"}') from None
    if isinstance(value, list):
        return [str(item) for item in value]
    if not isinstance(value, str):
        raise Misuse(f"it must be a list or comma-separated text, not {kind_of(value)}")
    return value.split(",") if value else []


def check_property(type_name: str, value: Any) -> None:
    """Properties are typed more strictly than parameters."""
    if value is None:
        return
    if type_name == "number":
        _number(value)
    elif type_name == "boolean":
        if not isinstance(value, (bool, str)) or str(value).lower() not in ("true", "false"):
            raise Misuse("it must be true or false")
    elif not isinstance(
        value, (str, int) if type_name == "string" else dict if type_name == "json" else list
    ):
        raise Misuse(f"{kind_of(value)} does not fit the type {type_name}")


def from_property(type_name: str, value: Any) -> Any:
    """What a nested template's parameter is given for a resource's property."""
    if value is None:
        return {"number": 0, "boolean": False, "json": {}}.get(type_name, "")
    if type_name in ("json", "comma_delimited_list") and isinstance(value, (str, list)):
        return _joined(value) if type_name != "json" and isinstance(value, list) else value
    check_property(type_name, value)
    return value


def _joined(items: list[Any]) -> str:
    """Heat sends a list on as text, so items that hold commas fall apart."""
    if items and isinstance(items[0], dict):
        members = enumerate(expect(item, dict, "each item") for item in items)
        return ",".join(f".member.{at}.{key}={value}" for at, item in members for key, value in item.items())
    return ",".join("" if item is None else expect(item, str, "each item") for item in items)
