"""The one path from files to a checked plan, which the command, the modules and the playbooks all take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .._base.errors import Origin, UpstepError
from .._base.secrets import Secrets
from .._checks.catalogue import check
from .._checks.finding import Finding
from .._checks.rule import Installed
from .._model.extraction import Extraction
from .._model.workflows import WORKFLOWS
from .._plan.build import PlanOptions, build_plan
from .._plan.model import Plan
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
    plan = _joined([build_plan(extraction, replace(options, workflows=names)) for names, extraction in parts])
    if not plan.procedures:
        raise NothingToRun(
            f"There is nothing to run: no service has {', '.join(keys)}.",
            origin=Origin(source.services[0]) if len(source.services) == 1 else None,
            fix="Name the templates that hold the tasks, or another workflow. "
            "A node template's package update belongs to the workflow 'update'.",
        )
    return Compilation(plan, tuple(check(plan, accept=accept, installed=installed)), secrets)


def _extractions(
    source: Source, workflows: Sequence[str], secrets: Secrets, placeholders: bool
) -> list[tuple[tuple[str, ...], Extraction]]:
    """Templates are read once for each lifecycle file. A folder was resolved with its own."""
    groups = _LIFECYCLES.items() if source.has_templates else [(None, tuple(WORKFLOWS))]
    readings, parts = Readings(), []
    for lifecycle, members in groups:
        if lists := {name: WORKFLOWS[name].keys for name in members if name in workflows}:
            prepared = replace(source, lifecycle=lifecycle, readings=readings)
            parts.append((tuple(lists), read(prepared, lists, secrets=secrets, placeholders=placeholders)))
    readings.finish()
    return parts


def _joined(plans: Sequence[Plan]) -> Plan:
    """The roles are those of the first workflow; each procedure has its own."""
    procedures = [procedure for plan in plans for procedure in plan.procedures]
    if not procedures:
        return Plan((), ())
    procedures.sort(key=lambda procedure: list(WORKFLOWS).index(procedure.workflow.name))
    first = next(plan for plan in plans if procedures[0] in plan.procedures)
    # Only a fast-forward has releases, and it is read last.
    return replace(first, procedures=tuple(procedures), releases=plans[-1].releases)
