"""The one path from files to a checked plan, which the command, the modules and the playbooks all take."""

from __future__ import annotations

from dataclasses import dataclass

from ._checks.catalogue import check
from ._checks.finding import Finding
from ._checks.rule import Installed
from ._errors import Origin, UpstepError
from ._plan.build import PlanOptions, build_plan
from ._plan.model import Plan
from ._plan.workflows import WORKFLOWS
from ._secrets import Secrets
from ._sources.reading import read
from ._sources.source import Source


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
    lists = {name: WORKFLOWS[name].keys for name in options.workflows}
    extraction = read(source, lists, secrets=Secrets(), placeholders=placeholders)
    plan = build_plan(extraction, options)
    if not plan.procedures:
        raise NothingToRun(
            f"There is nothing to run: no service has {', '.join(keys)}.",
            origin=Origin(source.services[0]) if len(source.services) == 1 else None,
            fix="Name the templates that hold the tasks, or another workflow. "
            "A node template's package update belongs to the workflow 'update'.",
        )
    return Compilation(plan, tuple(check(plan, accept=accept, installed=installed)), extraction.secrets)
