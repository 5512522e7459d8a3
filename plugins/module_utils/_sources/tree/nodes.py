"""Node templates, from before services had task lists: all that they can ask for is a package update."""

from __future__ import annotations

from ..._hot.registry import NONE
from ..._hot.stack import Stack
from ..._hot.values import ABSENT, Map
from ..._model.extraction import PackageUpdate
from .services import plain_inputs

PACKAGE_UPDATE = "OS::TripleO::Tasks::PackageUpdate"
_IDENTIFIER = "UpdateIdentifier"


def package_update(stack: Stack) -> PackageUpdate | None:
    definitions = {name: body for name, body in stack.template.resources.items() if isinstance(body, Map)}
    for name, definition in definitions.items():
        if (
            definition.get("type") == PACKAGE_UPDATE
            and stack.is_enabled(definition)
            and stack.resource(name).type.name != NONE
        ):
            deployments = [other for other, body in definitions.items() if _deploys(body, name)]
            enabled = [other for other in deployments if stack.is_enabled(definitions[other])]
            if enabled or not deployments:
                identifier = _identifier(stack, enabled)
                inputs = plain_inputs(stack.session, stack.session.facts_since(0))
                return PackageUpdate(identifier, stack.template.resources.origin_of(name), inputs)
    return None


def _deploys(definition: Map, config: str) -> bool:
    properties = definition.get("properties")
    return isinstance(properties, Map) and properties.get("config") == {"get_resource": config}


def _identifier(stack: Stack, deployments: list[str]) -> str:
    """What the deployment passes to the update script, or else the parameter itself."""
    value = (
        stack.resource(deployments[0]).property("input_values", "update_identifier") if deployments else None
    )
    if value in (ABSENT, None):
        value = stack.parameter(_IDENTIFIER) if _IDENTIFIER in stack.template.parameters else ""
    stack.session.budget.weigh(value)
    return str(value)
