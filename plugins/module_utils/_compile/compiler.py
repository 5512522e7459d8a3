"""The one path from files to a checked plan, which the command, the modules and the playbooks all take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from .._base.errors import Origin, UpstepError
from .._base.secrets import Secrets
from .._checks.catalogue import check
from .._checks.finding import Finding
from .._checks.rule import Installed
from .._checks.rules.folder_differs import RULE as FOLDER_DIFFERS
from .._model.extraction import Extraction, Notice
from .._model.workflows import WORKFLOWS
from .._plan.build import PlanOptions, build_plan
from .._plan.model import Plan, Procedure
from .._sources.reading import read
from .._sources.source import Readings, Source

_LIFECYCLES = {
    "environments/lifecycle/upgrade-prepare.yaml": ("upgrade", "external_upgrade"),
    "environments/lifecycle/update-prepare.yaml": ("update", "external_update"),
    "environments/lifecycle/ffwd-upgrade-prepare.yaml": ("fast_forward",),
}
"""The environment that each of TripleO's prepare commands adds, and the workflows that follow it."""


class NothingToRun(UpstepError):
    """The templates are sound, and hold no task of the workflows asked for."""


@dataclass(frozen=True)
class Compilation:
    plan: Plan
    findings: tuple[Finding, ...]
    secrets: Secrets


@dataclass(frozen=True)
class _Part:
    """The workflows that share a lifecycle file, each with the keys of its lists."""

    lifecycle: str | None
    lists: Mapping[str, Sequence[str]]
    extraction: Extraction


def compile_plan(
    source: Source,
    options: PlanOptions,
    *,
    accept: tuple[str, ...] = (),
    placeholders: bool = False,
    installed: Installed | None = None,
) -> Compilation:
    for name in options.workflows:
        if name not in WORKFLOWS:
            raise UpstepError(f"There is no workflow '{name}'.", fix=f"Choose among {', '.join(WORKFLOWS)}.")
    keys = [key for name in options.workflows for key in WORKFLOWS[name].keys]
    secrets = Secrets()
    parts = _extractions(source, options.workflows, secrets, placeholders)
    if set(options.workflows) == set(WORKFLOWS) and FOLDER_DIFFERS.id not in accept:
        parts = _that_the_folder_is_for(parts, source)
    plan = _joined(
        [build_plan(part.extraction, replace(options, workflows=tuple(part.lists))) for part in parts]
    )
    if not plan.procedures:
        raise NothingToRun(
            f"There is nothing to run: no service has {', '.join(keys)}.",
            origin=Origin(source.services[0]) if len(source.services) == 1 else None,
            fix="Name the templates that hold the tasks, or another workflow. "
            "A node template's package update belongs to the workflow 'update'.",
        )

    @cache
    def as_released() -> list[Procedure]:
        found: list[Procedure] = []
        for part in parts:
            # What 0.2.0 refused is in no journal.
            with suppress(UpstepError):
                if twin := part.extraction.as_released:
                    found += build_plan(twin(), replace(options, workflows=tuple(part.lists))).procedures
        return found

    plan = replace(plan, as_released=as_released, asked=options.workflows)
    return Compilation(plan, tuple(check(plan, accept=accept, installed=installed)), secrets)


def _extractions(
    source: Source, workflows: Sequence[str], secrets: Secrets, placeholders: bool
) -> list[_Part]:
    """Templates are read once for each lifecycle file. A folder was resolved with its own."""
    groups = _LIFECYCLES.items() if source.has_templates else [(None, tuple(WORKFLOWS))]
    readings, parts = Readings(), []
    for lifecycle, members in groups:
        if lists := {name: WORKFLOWS[name].keys for name in members if name in workflows}:
            prepared = replace(source, lifecycle=lifecycle, readings=readings)
            parts.append(
                _Part(lifecycle, lists, read(prepared, lists, secrets=secrets, placeholders=placeholders))
            )
    readings.finish()
    return parts


def _that_the_folder_is_for(parts: Sequence[_Part], source: Source) -> list[_Part]:
    """A folder comes from one prepare command. Where no workflow is named, the others' are left out."""
    own = next((part for part in parts if _has_tasks(part) and not _unexplained(part.extraction)), None)
    if own is None:
        return list(parts)
    kept = []
    left_out: dict[str, Origin] = {}
    as_prepared = replace(source, lifecycle=own.lifecycle, readings=Readings())
    for part in parts:
        stray, secrets = _unexplained(part.extraction), part.extraction.secrets
        if stray and not _unexplained(read(as_prepared, part.lists, secrets=secrets, placeholders=True)):
            left_out |= dict.fromkeys(part.lists, stray[0].origin)
        else:
            kept.append(part)
    if not left_out:
        return kept
    detail = f"The folder was not prepared for {' or '.join(left_out)}, which this plan leaves out."
    notice = Notice("folder-of-another-workflow", next(iter(left_out.values())), "", detail)
    roles = tuple(replace(role, notices=(*role.notices, notice)) for role in own.extraction.roles)
    noted = replace(own, extraction=replace(own.extraction, roles=roles))
    return [noted if part is own else part for part in kept]


def _has_tasks(part: _Part) -> bool:
    return any(tasks for role in part.extraction.roles for tasks in role.lists.values())


def _unexplained(extraction: Extraction) -> list[Notice]:
    return [notice for notice in extraction.differences.values() if notice.kind == "folder-differs"]


def _joined(plans: Sequence[Plan]) -> Plan:
    """The roles are those of the first workflow; each procedure has its own."""
    procedures = [procedure for plan in plans for procedure in plan.procedures]
    if not procedures:
        return Plan((), ())
    procedures.sort(key=lambda procedure: list(WORKFLOWS).index(procedure.workflow.name))
    first = next(plan for plan in plans if procedures[0] in plan.procedures)
    # Only a fast-forward has releases, and it is read last.
    return replace(first, procedures=tuple(procedures), releases=plans[-1].releases)
