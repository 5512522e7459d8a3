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
_LOGIN = re.compile(r"\b(podman|docker|buildah)[ _]login|container_cli\s*\}\} login")
_ASKED_TO_LOG_IN = ("container_registry_login", "tripleo_container_registry_login")
_SKIP_UPDATE = "skip_package_update"
_NEW_SOURCE = re.compile(
    r"yum_repository|redhat_subscription|rhsm_repository|subscription-manager|config-manager|yum\.repos\.d"
    r"|tripleo-repos|leapp|registries\.conf|upgrade_?init",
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


def _updates_by_role(task: Task) -> bool:
    """As TripleO does from Zed on."""
    role, file = (str(task.arguments.get(key, "")) for key in ("name", "tasks_from"))
    called = role.rpartition(".")[2], file.removesuffix(".yml")
    return task.action in ("include_role", "import_role") and called == ("tripleo_packages", "update")


def _logs_in(task: Task) -> bool:
    """TripleO's roles are always included, and log in only if ContainerImageRegistryLogin says so."""
    given = {**_literals(task.keywords.get("vars")), **_literals(task.arguments)}
    asked = any(not is_false(given.get(name, False)) for name in _ASKED_TO_LOG_IN)
    return asked or bool(_LOGIN.search(f"{task.module} {task.script}"))


def logs_in(procedure: Procedure) -> bool:
    return any(_logs_in(found.task) for _, found in procedure.all_occurrences())


def _wanted(task: Task) -> Iterator[tuple[str, str, dict[str, Any]]]:
    arguments, state = task.arguments, task.arguments.get("state", "present")
    if _updates_by_role(task):
        yield "package", "*", {"state": "latest", "exclude": ["ansible"], "update_only": False}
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
            inner = [f"not {_SKIP_UPDATE} | bool"] if _updates_by_role(task) and _SKIP_UPDATE in scope else []
            conditions = [*map(str, found.remaining_when), *inner]
            clauses = {it: mentions(as_template(it)).variables for it in conditions}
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
        same_sources &= not _logs_in(task)
        if task.action not in ("set_fact", "debug", "fail"):
            same_sources &= not _NEW_SOURCE.search(f"{task.module} {task.free_form} {task.arguments}")
