"""Environment files. A parameter's settings are merged when it is read, since that needs its type."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._base.errors import Origin, UpstepError
from .call import expect
from .limits import Misuse
from .loader import parse
from .parameters import convert
from .registry import Registry
from .template import check_keys, section
from .values import Map, Text, kind_of

_VALUE_SECTIONS = ("parameters", "parameter_defaults")
_SECTIONS = (
    *_VALUE_SECTIONS,
    "resource_registry",
    "parameter_merge_strategies",
    "encrypted_param_names",
    "event_sinks",
)
_STRATEGIES = ("overwrite", "merge", "deep_merge")


@dataclass(frozen=True)
class _Layer:
    """One section of one file."""

    section: str
    values: Map
    strategies: Map
    implicit: bool


def read_environment(text: Text) -> Map | None:
    body = parse(text)
    if body is not None and not isinstance(body, Map):
        raise UpstepError(
            f"not an environment file: it holds {kind_of(body)}, not a map", origin=text.origin()
        )
    return body


class Environment:
    def __init__(self, outlasts: Callable[[str, Any, Any], bool] | None = None) -> None:
        """``outlasts`` tells, of a parameter's earlier and later value, whether the earlier one stays."""
        self._outlasts = outlasts
        self.merged_by_client = False
        """The files reach Heat as one, so maps merge key by key and no merge strategy has a say."""
        self.registry = Registry()
        self._layers: list[_Layer] = []

    def add(self, body: Map | None, *, implicit: bool = False) -> None:
        """Lay a file over the earlier ones. An ``implicit`` one leaves unnamed merge strategies open."""
        if body is None:
            return
        if "heat_template_version" in body:
            raise UpstepError(
                "this is a template, not an environment file", origin=body.origin, fix="give it without -e"
            )
        check_keys(body, _SECTIONS, "a section of an environment file")
        self.registry.load(section(body, "resource_registry"))
        strategies = section(body, "parameter_merge_strategies")
        self._layers += [
            _Layer(key, section(body, key), strategies, implicit) for key in body if key in _VALUE_SECTIONS
        ]

    def names(self) -> set[str]:
        return {name for layer in self._layers for name in layer.values}

    def names_strategies(self) -> bool:
        return any(layer.strategies for layer in self._layers)

    def position(self, name: str) -> int:
        """Grows with how late the parameter was last set; -1 if it never was."""
        setting = (at for at, layer in enumerate(self._layers) if layer.values.get(name) is not None)
        return max(setting, default=-1)

    def top_level_names(self) -> dict[str, Origin]:
        """What is set under ``parameters``, which only the outermost template sees."""
        layers = [layer.values for layer in self._layers if layer.section == "parameters"]
        return {name: values.origin_of(name) for values in layers for name in values}

    def setting(self, name: str, type_name: str, *, top_level: bool) -> tuple[Any, Origin] | None:
        """The merged value of a parameter, and the last line that had a say in it."""
        found: dict[str, tuple[Any, Origin]] = {}
        strategy = None
        for layer in self._layers:
            value = layer.values.get(name)
            if value is None:
                earlier, _ = found.get(layer.section, ({}, None))
                if self.merged_by_client and name in layer.values and not isinstance(earlier, dict):
                    del found[layer.section]
                continue
            origin = layer.values.origin_of(name)
            strategy = None if self.merged_by_client else _strategy(layer, name, strategy)
            if (
                layer.section in found
                and self._outlasts
                and self._outlasts(name, found[layer.section][0], value)
            ):
                continue
            if layer.section in found and self.merged_by_client:
                value = _laid_over(found[layer.section][0], value)
            elif layer.section in found and strategy in ("merge", "deep_merge"):
                try:
                    value = _merge(type_name, found[layer.section][0], value, deep=strategy == "deep_merge")
                except Misuse as error:
                    raise UpstepError(f"cannot merge parameter {name}: {error}", origin=origin) from None
            found[layer.section] = value, origin
        return (found.get("parameters") if top_level else None) or found.get("parameter_defaults")


def _strategy(layer: _Layer, name: str, settled: str | None) -> str | None:
    """The first file that sets a parameter settles its strategy."""
    fallback = layer.strategies.get("default", None if layer.implicit else "overwrite")
    wanted = layer.strategies.get(name, settled or fallback)
    strategy: str | None = wanted if wanted in _STRATEGIES else fallback
    if settled and strategy != settled:
        raise UpstepError(
            f"the merge strategy {strategy} for {name} conflicts with {settled} in an earlier file",
            origin=layer.strategies.origin_of(name),
            fix="name the strategy in the first file that sets the parameter",
        )
    return strategy


def _laid_over(old: Any, new: Any) -> Any:
    """As heatclient's deep_update: only maps merge, and a null does not empty one."""
    if not isinstance(old, dict) or not isinstance(new, (dict, type(None))):
        return new
    merged = {**old, **{key: _laid_over(old.get(key), value) for key, value in (new or {}).items()}}
    return old.holding(merged) if isinstance(old, Map) else merged


def _merge(type_name: str, old: Any, new: Any, *, deep: bool) -> Any:
    if type_name == "json":
        return _merge_maps(convert(type_name, old), convert(type_name, new), deep=deep)
    if type_name == "comma_delimited_list":
        return convert(type_name, old) + convert(type_name, new)
    if type_name == "string":
        return expect(old, str, "the earlier value") + expect(new, str, "the value")
    raise Misuse(f"Heat cannot merge a {type_name}")


def _merge_maps(old: Any, new: Any, *, deep: bool) -> Any:
    if not old:
        return new
    merged = dict(expect(old, dict, "the earlier value"))
    for key, value in expect(new, dict, "the value").items():
        earlier = merged.get(key)
        if deep and earlier and isinstance(value, dict):
            merged[key] = _merge_maps(earlier, value, deep=True)
        elif deep and earlier and isinstance(value, (list, str)):
            expect(earlier, type(value), f"the earlier value of {key}")
            merged[key] = earlier + value
        elif value is not None:
            merged[key] = value
    return old.holding(merged) if isinstance(old, Map) else merged
