"""The maps that a deployment computes and hands to every service, and that only an export can supply."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._hot.environment import Environment
from ..._hot.values import ABSENT, Map
from ..._model.extraction import Notice

_ENDPOINTS = "EndpointMap"
_FROM_THE_STACK = (_ENDPOINTS, "ServiceNetMap", "ServiceData", "DefaultPasswords")
_UNFILLED_HOSTS = ("IP_ADDRESS", "CLOUDNAME")
"""What a tree's own EndpointMap holds until a deployment fills it in."""


def _is_computed(endpoints: Any) -> bool:
    return isinstance(endpoints, dict) and any(isinstance(e, dict) and "uri" in e for e in endpoints.values())


def export_outlasts(name: str, earlier: Any, later: Any) -> bool:
    """A site's own EndpointMap, as for TLS, is only what the deployment computes the services' map from."""
    return (
        name == _ENDPOINTS and _is_computed(earlier) and isinstance(later, dict) and not _is_computed(later)
    )


def blank_endpoint(
    environment: Environment, name: str, path: Sequence[Any], value: Any, node: Map
) -> Notice | None:
    unfilled = value.get("host") if isinstance(value, dict) else value
    if not (name in _FROM_THE_STACK and path and (value is ABSENT or unfilled in _UNFILLED_HOSTS)):
        return None
    detail = "only a deployed stack knows it"
    if name == _ENDPOINTS and (given := environment.setting(name, "json", top_level=True)):
        detail = (
            f"the {name} at {given[1]} has no such entry"
            if _is_computed(given[0])
            else f"your {name} at {given[1]} has only the protocols, ports and hosts from which a deployed "
            "stack computes it"
        )
    return Notice("blank-endpoint", node.origin, ".".join(map(str, [name, *path])), detail)
