"""Get a workflow's files: compile them from the playbook's variables, or open rendered ones."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from ..module_utils._base.errors import Origin, UpstepError
from ..module_utils._base.secrets import MASK, Secrets
from ..module_utils._checks.finding import Finding
from ..module_utils._compile.compiler import Compilation, NothingToRun
from ..module_utils._compile.request import compile_request
from ..module_utils._emit import writing
from ..module_utils._emit.manifest import manifest as manifest_of
from ..module_utils._emit.playbook import step_writers, workflow_files
from ..module_utils._model import minor_update, settings
from ..module_utils._model.manifest import MANIFEST_FILE, MANIFEST_VERSION, Manifest
from ..module_utils._model.preview import Rollouts
from ..module_utils._model.workflows import UNDO, UPDATE, WORKFLOWS
from ..module_utils._plan.analysis.digest import procedure_digest
from ..module_utils._plan.minor_update import outline
from ..module_utils._plan.model import Plan
from ..module_utils._plan.reboot import as_reboot
from ..module_utils._plan.undo import as_undo
from ..module_utils._plan.validation import only_validations
from ..module_utils._rollout.controller import Controller
from ..module_utils._rollout.schedule.preview import rollouts
from ..module_utils._rollout.variables import Variables
from ..module_utils._sources.folder.download import Download
from ..module_utils._sources.source import source_of
from ..module_utils._sources.tree.site import Site
from ..module_utils._sources.tree.wrapper import Wrapper
from ._ansible.installed import is_installed


def _options(variables: Variables, workflows: Sequence[str]) -> dict[str, Any]:
    planned = settings.PLANNED_WORKFLOWS
    options = {setting.name: variables.read(setting) for setting in settings.OF_PLAN}
    return {**options, planned.name: planned.read(list(workflows), called=settings.WORKFLOW.variable)}


def blacklist(variables: Variables) -> Sequence[str]:
    """DeploymentServerBlacklist, for the playbooks that need no plan."""
    source = source_of(_options(variables, list(WORKFLOWS)))
    return Wrapper(Site(source)).excluded_hosts() if source.has_templates else ()


def compile_variables(
    variables: Variables, workflows: Sequence[str], *, placeholders: bool = False, folder: str = ""
) -> Compilation:
    """A config-download ``folder`` replaces the source that the variables name."""
    options = _options(variables, workflows)
    if folder:
        options |= {it.name: it.default for it in settings.OF_SOURCE if it is not settings.ROLES}
        options[settings.CONFIG_DIR.name] = folder
    if not (source_of(options).has_templates or options["config_dir"]):
        raise UpstepError(
            "There are no templates to read.",
            fix="Set upstep_config_dir, upstep_templates or upstep_services.",
        )
    if masked := [name for name, value in options["parameters"].items() if value == MASK]:
        raise UpstepError(
            f"{masked[0]} in upstep_parameters is the mask from a report.", fix="Put its value back."
        )
    installed = partial(is_installed, folders=[variables.text("playbook_dir")])
    return compile_request(options, placeholders=placeholders, installed=installed)


def render_workflow(
    variables: Variables, workflow: str, folder: Path, *, validating: bool
) -> tuple[Sequence[Finding], list[str]]:
    """Gives the findings, and notes for the summary."""
    compilation = compile_variables(variables, [workflow])
    plan, notes = only_validations(compilation.plan) if validating else (compilation.plan, [])
    _render(plan, compilation, folder)
    return compilation.findings, notes


def render_minor_update(variables: Variables, folder: Path) -> tuple[Sequence[Finding], minor_update.Outline]:
    compilation = compile_variables(variables, [minor_update.NAME])
    if not (parts := outline(compilation.plan)):
        raise UpstepError(
            f"{minor_update.NAME} needs a config-download folder that has the nodes' update.",
            fix="Set upstep_config_dir. With templates alone, run update.",
        )
    _render(compilation.plan, compilation, folder)
    return compilation.findings, parts


def render_reboot(variables: Variables, folder: Path) -> None:
    try:
        compilation = compile_variables(variables, ["update"], placeholders=True)
    except NothingToRun:
        compilation = compile_variables(variables, ["upgrade"], placeholders=True)
    _render(as_reboot(compilation.plan), compilation, folder)


def render_undo(variables: Variables, folder: Path) -> Manifest:
    """A role's digest is that of its update from the previous folder, which a host's journal may know."""
    previous = variables.read(settings.PREVIOUS_CONFIG_DIR)
    if variables.read(settings.CONFIG_DIR) and not previous:
        raise UpstepError(
            "Undo needs the config-download folder that the hosts were on before the update.",
            fix="Name it with upstep_previous_config_dir.",
        )
    try:
        compilation = compile_variables(variables, [UPDATE.name], placeholders=not previous, folder=previous)
    except NothingToRun:
        raise UpstepError(
            "These templates have no minor update, and a major upgrade cannot be undone.",
            fix="Finish the upgrade, or restore the hosts from their backup.",
        ) from None
    _render(as_undo(compilation.plan), compilation, folder)
    manifest = open_manifest(folder / UNDO.name)
    digests = {it.role.name: procedure_digest(it) for it in compilation.plan.procedures}
    for role in manifest["roles"]:
        role["digest"] = digests[role["name"]]
    return manifest


def _render(plan: Plan, compilation: Compilation, folder: Path) -> None:
    files = [workflow_files(plan, workflow, compilation.secrets.values) for workflow in plan.workflows]
    writing.apply(folder, [writing.Change(name, None, file) for own in files for name, file in own.items()])


def lint_notes(findings: Sequence[Finding], roles: Collection[str]) -> list[str]:
    """Refuses a plan that has errors in these roles."""
    found = [finding for finding in findings if {role for _, role in finding.places} & set(roles)]
    if errors := [str(finding) for finding in found if finding.blocks]:
        raise UpstepError(
            "\n".join([*errors, "Correct these errors, or pass one by adding its rule to upstep_accept."])
        )
    warned = [finding for finding in found if finding.severity == "warning" and not finding.accepted]
    return [
        *(finding.message for finding in warned if finding.rule == "folder-differs"),
        *([f"The plan has {len(warned)} warning(s). `upstep plan` shows them."] if warned else ()),
    ]


def open_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        manifest = cast(Manifest, json.loads(path.read_bytes()))
        version = manifest["version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UpstepError(
            f"It cannot be read: {error}", origin=Origin(str(path)), fix="Render again."
        ) from None
    if version != MANIFEST_VERSION:
        raise UpstepError(
            f"Another release of Upstep rendered it (version {version}).",
            origin=Origin(str(path)),
            fix="Render again, over this folder. A half-done run resumes from the new render.",
        )
    return manifest


def folder_of(manifest: Manifest, variables: Variables, *, rendered: Path) -> str:
    """The config-download folder for a rendered playbook. It may have moved since, but not changed."""
    given = variables.read(settings.CONFIG_DIR)
    if not manifest["config_dir"]:
        if given:
            raise UpstepError(
                "This playbook was rendered without a config-download folder.",
                fix="Render it again with --config-dir.",
            )
        return ""
    download = Download(str(Path(given).expanduser()) if given else manifest["config_dir"], Secrets())
    path = download.folder.path.absolute()
    if manifest["folder_digest"] != download.digest:
        raise UpstepError(
            f"{path} has changed since this playbook was rendered from it.", fix="Render it again."
        )
    for name in ("group_vars", "host_vars"):
        if (rendered.parent / name).is_dir() and not rendered.parent.samefile(path):
            raise UpstepError(
                f"{rendered.parent / name} would not be read: the plays run from the config-download folder.",
                fix="Move it beside the inventory.",
            )
    return str(path)


def rollouts_of(plan: Plan, variables: Variables, controller: Controller) -> Rollouts:
    manifests = [manifest_of(plan, workflow, step_writers(plan, workflow, {})) for workflow in plan.workflows]
    return rollouts(manifests, variables, controller)
