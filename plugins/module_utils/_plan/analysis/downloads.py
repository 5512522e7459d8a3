"""The packages and images that a plan's tasks will download, as far as their text tells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.yaml_text import has_jinja
from ..model import Occurrence, Procedure, Step, Task
from ..syntax.arguments import is_false
from ..syntax.catalogue import PACKAGE_MODULES
from ..syntax.jinja import as_template, mentions
from ..syntax.reading import flattened
from ..syntax.variables import local_names, variables_set
from .effects import WORD, is_delegated, package_names, unrolled

_PULL = re.compile(
    rf"^[ \t]*(podman|docker|\{{\{{\s*container_cli\s*\}}\}})[ \t]+pull[ \t]+(?!-)({WORD})[ \t]*$",
    re.MULTILINE,
)
_IMAGE_MODULES = {"podman_image": "podman", "docker_image": "docker"}
_PLAIN_ARGUMENTS = {"name", "pkg", "state", "exclude", "update_cache", "update_only", "lock_timeout"}
_NEW_SOURCE = re.compile(
    r"yum_repository|redhat_subscription|rhsm_repository|subscription-manager|config-manager|yum\.repos\.d"
    r"|tripleo-repos|leapp|\b(podman|docker)[ _]login|registries\.conf|upgrade_?init",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Download:
    step: Step
    occurrence: Occurrence
    kind: str
    """package or image."""
    name: str
    how: Mapping[str, Any]
    """A package's state and exclude, or an image's engine."""
    scope: Mapping[str, Any]
    """The values that the plan itself gives the variables in it."""
    when: tuple[str, ...]
    """Those of its conditions that can be tested before the run."""
    certain: bool
    """If they hold, a failure now is a failure then."""


def _wanted(task: Task) -> Iterator[tuple[str, str, dict[str, Any]]]:
    arguments, state = task.arguments, task.arguments.get("state", "present")
    if task.action in PACKAGE_MODULES - {"apt"} and state in ("latest", "present", "installed"):
        how = {
            "state": "latest" if state == "latest" else "present",
            "exclude": list(map(str, flattened(arguments.get("exclude")))),
            "update_only": not is_false(arguments.get("update_only", False)),
        }
        names = package_names(task) if arguments.keys() <= _PLAIN_ARGUMENTS else []
        yield from (("package", name, how) for name in names)
    if (
        task.action in _IMAGE_MODULES
        and state == "present"
        and arguments.keys() <= {"name", "state", "force"}
    ):
        yield "image", str(arguments.get("name")), {"engine": _IMAGE_MODULES[task.action]}
    for engine, image in _PULL.findall(task.script):
        yield "image", image.strip("\"'"), {"engine": engine}


def _literals(values: Any) -> dict[str, Any]:
    items = values.items() if isinstance(values, Mapping) else ()
    return {str(name): value for name, value in items if not has_jinja(str(value))}


def _may_fail(found: Occurrence) -> bool:
    return any(
        "failed_when" in owner.keywords
        or not is_false(owner.keywords.get("ignore_errors", False))
        or owner.sections.get("rescue")
        for owner in found.chain
    )


def downloads(procedure: Procedure) -> Iterator[Download]:
    facts: dict[str, Any] = {}
    set_by_plan: set[str] = set()
    same_sources = True
    for step, found in procedure.all_occurrences():
        task = found.task
        if False in found.remaining_when or is_delegated(found):
            continue
        for kind, written, how in _wanted(task):
            scope = _literals(step.variables)
            for owner in found.chain:
                scope |= _literals(owner.keywords.get("vars"))
            scope |= facts
            unknown = {*set_by_plan, *local_names(found), *step.variables} - scope.keys()
            clauses = {str(it): mentions(as_template(str(it))).variables for it in found.remaining_when}
            known = tuple(clause for clause, names in clauses.items() if unknown.isdisjoint(names))
            certain = same_sources and len(known) == len(clauses) and not _may_fail(found)
            for name in unrolled(task, written):
                read = {*mentions(f"{name} {how}").variables, *(it for key in known for it in clauses[key])}
                if unknown.isdisjoint(read):
                    used = {key: value for key, value in scope.items() if key in read}
                    yield Download(step, found, kind, name, how, used, known, certain)
        for name in variables_set(task):
            facts.pop(name, None)
            set_by_plan.add(name)
        if task.action == "set_fact" and not found.remaining_when:
            facts |= _literals(task.arguments)
        if task.action not in ("set_fact", "debug", "fail"):
            same_sources &= not _NEW_SOURCE.search(f"{task.module} {task.free_form} {task.arguments}")
