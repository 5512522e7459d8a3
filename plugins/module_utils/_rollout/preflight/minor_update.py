"""Open the runs that make up a minor update, so that all are refused before any begins."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.manifest import Manifest
from ..._model.minor_update import NAME, NODES, PARTS, Outline
from ..controller import Controller
from ..record import record_folder
from ..report import report_path
from ..state import Run
from ..variables import Variables
from .matching import members_of
from .start import AsPart, open_run


def open_minor_update(
    run: Run,
    outline: Outline,
    manifests: Mapping[str, Manifest],
    variables: Variables,
    controller: Controller,
    *,
    lint: Callable[[Collection[str]], Sequence[str]],
) -> None:
    """``manifests`` are by workflow, and each is rendered in the run's folder."""
    _check_whole(variables, controller)
    members = {workflow: members_of(manifest, variables) for workflow, manifest in manifests.items()}
    hosts = {host for roles in members.values() for names in roles.values() for host in names}
    hosts &= set(variables.values["ansible_play_hosts_all"])
    run_id = variables.read(table.ID) or manifests[PARTS[NODES].workflow]["default_id"]
    shared = AsPart(NODES, run_id, record_folder(report_path(variables), NAME, run_id), hosts)
    for name in (part["name"] for part in outline["parts"]):
        manifest, own = manifests[PARTS[name].workflow], run.part(name)
        if not hosts & {
            it for role in manifest["roles"] for it in members[manifest["workflow"]][role["name"]]
        }:
            raise UpstepError(
                f"No host matches for the part '{PARTS[name].title}'.",
                fix="Check the inventory. A limit must have the undercloud too, and some of the nodes.",
            )
        folder = str(Path(run.folder, manifest["workflow"]))
        open_run(own, manifest, folder, variables, controller, part=replace(shared, name=name), lint=lint)
        if own.settings.only_prefetch:
            raise _not_whole(f"{table.PREFETCH.variable}=only", "prefetch")
    nodes = run.part(NODES)
    run.begin(nodes.settings, nodes.manifest)
    run.head(outline)


def _check_whole(variables: Variables, controller: Controller) -> None:
    if not controller.selection.is_ordinary:
        raise _not_whole("--tags", "update or external_update")
    if variables.read(table.PHASES):
        raise _not_whole(table.PHASES.variable, "update")


def _not_whole(option: str, playbook: str) -> UpstepError:
    return UpstepError(f"{NAME} does not take {option}.", fix=f"Leave it out, or run {playbook}.")
