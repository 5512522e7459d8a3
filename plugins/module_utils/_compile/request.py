"""The options that the modules and the playbooks share, and the compilation that they ask for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._checks.rule import Installed
from .._model.workflows import WORKFLOWS
from .._plan.build import PlanOptions
from .._sources.source import Source
from .compiler import Compilation, compile_plan

_DEFAULTS = PlanOptions()
ARGUMENT_SPEC: dict[str, dict[str, Any]] = {
    "templates": {"type": "list", "elements": "path", "default": []},
    "services": {"type": "list", "elements": "path", "default": []},
    "environments": {"type": "list", "elements": "path", "default": []},
    "environment_directories": {"type": "list", "elements": "path", "default": []},
    "plan_environment_file": {"type": "path"},
    "answers_file": {"type": "path"},
    "roles_file": {"type": "path"},
    "networks_file": {"type": "path"},
    "config_dir": {"type": "path"},
    "roles": {"type": "list", "elements": "str", "default": []},
    "parameters": {"type": "dict", "default": {}},
    "map_paths": {"type": "dict", "default": {}},
    "hosts": {"type": "str", "default": _DEFAULTS.hosts},
    "external_hosts": {"type": "str", "default": _DEFAULTS.external_hosts},
    "workflows": {"type": "list", "elements": "str", "choices": list(WORKFLOWS), "default": list(WORKFLOWS)},
    "dialect": {"type": "str", "choices": ["tags", "conditions"]},
    "max_step": {"type": "int"},
    "accept": {"type": "list", "elements": "str", "default": []},
}


def source_of(options: Mapping[str, Any]) -> Source:
    return Source(
        templates=tuple(options["templates"]),
        services=tuple(options["services"]),
        environments=tuple(options["environments"]),
        environment_directories=tuple(options["environment_directories"]),
        plan_environment_file=options["plan_environment_file"],
        answers_file=options["answers_file"],
        roles_file=options["roles_file"],
        networks_file=options["networks_file"],
        roles=tuple(options["roles"]),
        parameters=options["parameters"],
        map_paths=options["map_paths"],
        config_dir=options["config_dir"],
    )


def compile_request(
    options: Mapping[str, Any], *, placeholders: bool = False, installed: Installed | None = None
) -> Compilation:
    """``options`` have been validated against ARGUMENT_SPEC."""
    planning = PlanOptions(
        hosts=options["hosts"],
        external_hosts=options["external_hosts"],
        workflows=tuple(options["workflows"]),
        dialect=options["dialect"],
        max_step=options["max_step"],
    )
    accept = tuple(options["accept"])
    return compile_plan(
        source_of(options), planning, accept=accept, placeholders=placeholders, installed=installed
    )
