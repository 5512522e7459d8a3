"""Render a checked plan to a folder: what the command and the module share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .._checks.finding import Finding
from .._emit import writing
from .._emit.playbook import workflow_files, workflow_of
from .compiler import Compilation


@dataclass(frozen=True)
class Rendering:
    playbooks: dict[str, Path]
    changes: list[writing.Change]
    errors: list[Finding]
    refused: list[str]
    """The workflows that the errors kept from being written."""


def render(
    compilation: Compilation,
    dest: Path,
    *,
    vault: bool = False,
    dry_run: bool = False,
) -> Rendering:
    """Earlier output of workflows that were refused, or not asked for, stays as it is."""
    plan = compilation.plan
    errors = [finding for finding in compilation.findings if finding.blocks]
    refused = {workflow for finding in errors for workflow, _ in finding.places}
    workflows = [workflow for workflow in plan.workflows if workflow.name not in refused]
    files: dict[str, writing.File] = {}
    for workflow in workflows:
        files |= workflow_files(plan, workflow, None if vault else compilation.secrets.values)

    def keep(name: str) -> bool:
        workflow = workflow_of(name)
        return workflow in refused or workflow not in plan.asked

    changes = writing.changes(dest, files, keep=keep) if workflows else []
    if not dry_run:
        writing.apply(dest, changes)
    playbooks = {workflow.name: dest / f"{workflow.name}.yml" for workflow in workflows}
    return Rendering(playbooks, changes, errors, sorted(refused))
