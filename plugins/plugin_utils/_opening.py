"""Open the run that a playbook asks for, from its variables or from rendered files."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ..module_utils._model import minor_update
from ..module_utils._model.workflows import REBOOT, UNDO
from ..module_utils._rollout.controller import Controller
from ..module_utils._rollout.preflight.minor_update import open_minor_update
from ..module_utils._rollout.preflight.start import open_run
from ..module_utils._rollout.state import Run
from ..module_utils._rollout.variables import Variables
from . import _planning as planning


def open_rendered(run: Run, folder: Path, variables: Variables, controller: Controller) -> None:
    manifest = planning.open_manifest(folder)
    manifest["config_dir"] = planning.folder_of(manifest, variables, rendered=folder)
    open_run(run, manifest, str(folder), variables, controller)


def open_workflow(run: Run, workflow: str, variables: Variables, controller: Controller) -> None:
    folder = run.folder / workflow
    if workflow == minor_update.NAME:
        findings, outline = planning.render_minor_update(variables, run.folder)
        names = {minor_update.PARTS[part["name"]].workflow for part in outline["parts"]}
        manifests = {name: planning.open_manifest(run.folder / name) for name in names}
        lint = partial(planning.lint_notes, findings)
        open_minor_update(run, outline, manifests, variables, controller, lint=lint)
    elif workflow == REBOOT.name:
        planning.render_reboot(variables, run.folder)
        open_run(run, planning.open_manifest(folder), str(folder), variables, controller)
    elif workflow == UNDO.name:
        open_run(run, planning.render_undo(variables, run.folder), str(folder), variables, controller)
    else:
        validating = variables.flag("__upstep_validate")
        findings, notes = planning.render_workflow(variables, workflow, run.folder, validating=validating)
        manifest = planning.open_manifest(folder)
        manifest["notes"] += notes
        lint = partial(planning.lint_notes, findings)
        open_run(run, manifest, str(folder), variables, controller, lint=lint)
