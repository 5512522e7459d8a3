"""A host's way through a workflow: its stages in order, and the ones that are still to do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...module_utils._errors import UpstepError
from ...module_utils._plan.workflows import BATCHED_LISTS, CONVERGE, phase_of
from ...module_utils._render.manifest_format import OrderEntry
from .state import Host, Run
from .tags import Selection
from .units import acts_on_units
from .variables import Variables

BEGIN, RESTART, HEALTH, ON_FAILURE = "begin", "restart", "health", "on failure"
_HOOKS = {
    "before host": "upstep_before_host_tasks",
    CONVERGE: "upstep_converge_tasks",
    "after host": "upstep_after_host_tasks",
    ON_FAILURE: "upstep_on_failure_tasks",
}
_NOVA_STAGES = ("drain", "nova prepare", "nova health", "undrain")
_CHANGING = (*_NOVA_STAGES, "reboot", RESTART, HEALTH)


@dataclass(frozen=True)
class Stage:
    id: str
    phase: str
    own_wave: bool = False
    """All hosts go through it, in batches, before any goes further."""


def _step_stage(step: OrderEntry, post_phase: str) -> Stage:
    if step["phase"] or step["after_converge"]:
        return Stage(step["id"], step["phase"] or post_phase)
    return Stage(step["id"], phase_of(step["key"]), own_wave=step["key"] in BATCHED_LISTS)


def all_stages(run: Run) -> Iterator[Stage]:
    """Every stage that a host of this workflow can have, in order."""
    workflow = run.workflow
    main, post = phase_of(workflow.lists[-1 if workflow.post_list else 0]), workflow.phases[-1]
    steps = [(step, _step_stage(step, post)) for step in run.manifest["order"]]
    early = [stage for step, stage in steps if not step["after_converge"]]
    late = [
        stage
        for step, stage in steps
        if step["after_converge"] and not step["phase"] and step["key"] != workflow.post_list
    ]
    yield from (stage for stage in early if stage.own_wave)
    yield from (Stage("before host", main), Stage("drain", main))
    yield from (stage for stage in early if not stage.own_wave and stage.phase != CONVERGE)
    yield from (Stage("nova prepare", main), Stage(CONVERGE, CONVERGE))
    yield from (stage for stage in early if stage.phase == CONVERGE)
    yield from (*late, Stage("reboot", post), Stage(RESTART, post))
    yield from (stage for step, stage in steps if step["after_converge"] and stage not in late)
    yield from (Stage(name, post) for name in (HEALTH, "nova health", "undrain", "after host"))


def converge_stages(run: Run) -> list[str]:
    """Those of the config-download folder."""
    return [step["id"] for step in run.manifest["order"] if step["phase"] == CONVERGE]


def converges_from_folder(run: Run, host: Host) -> bool:
    return any(stage in host.files for stage in converge_stages(run))


def stage_files(run: Run, host: Host, variables: Variables, *, is_bootstrap: bool) -> dict[str, str]:
    """The task file of each stage that this host has. A bare name is a file of the role _roll."""
    role, workflow = run.role(host.role), run.workflow
    files = {
        step["id"]: str(Path(run.settings.folder, role["steps"][step["id"]]["file"]))
        for step in run.manifest["order"]
        if step["id"] in role["steps"] and (is_bootstrap or not step["bootstrap_only"])
    }
    files |= {
        hook: path for hook, name in _HOOKS.items() if (path := variables.task_file(name, role=host.role))
    }
    ordinary = Selection.current().is_ordinary
    if not (ordinary and workflow.post_list):
        files.pop(CONVERGE, None)
    if (
        not ordinary
        or CONVERGE in files
        or variables.choice("upstep_converge", ("none",), "", role=host.role)
    ):
        files = {stage: path for stage, path in files.items() if stage not in converge_stages(run)}
    if not ordinary:
        return files
    has_units = bool(workflow.post_list) and (
        acts_on_units(role, files) or bool(host.journal and host.journal.units)
    )
    wanted = {
        RESTART: has_units,
        HEALTH: has_units or any(host.health[key] for key in ("ports", "urls", "commands")),
        "reboot": bool(workflow.post_list) and variables.flag("upstep_reboot", role=host.role),
        **dict.fromkeys(_NOVA_STAGES, bool(workflow.post_list) and variables.flag("upstep_nova")),
    }
    for name in _CHANGING:
        if wanted[name] and not run.settings.check_mode:
            files[name] = "nova.yml" if name in _NOVA_STAGES else f"{name}.yml"
    return files


def plan_way(run: Run, host: Host) -> None:
    """Set the host's way, and what this run will do of it."""
    everything = list(all_stages(run))
    way = [stage for stage in everything if stage.id in host.files]
    host.way = [stage.id for stage in way]
    ahead = _still_ahead(host, everything, way)
    chosen = [stage for stage in ahead if stage.phase in run.settings.phases]
    if (
        run.workflow.phases[-1] in run.settings.phases
        and CONVERGE not in run.settings.phases
        and _stopped_in_converge(host, way)
    ):
        host.warnings.append("It stopped within converge, and upstep_phases passes over the rest of that.")
    # Converge is the one phase that the operator may do by other means.
    earlier = ahead[: ahead.index(chosen[-1])] if chosen else ahead
    skipped = [stage for stage in earlier if stage not in chosen and stage.phase != CONVERGE]
    if skipped and _comes_before(run, skipped[0].phase):
        raise UpstepError(
            f"upstep_phases would pass over '{skipped[0].id}', which has not run here.",
            fix=f"Add the phase {skipped[0].phase}, or run it first.",
        )
    for stage in chosen:
        host.pending.setdefault(stage.id if stage.own_wave else host.strategy, [BEGIN]).append(stage.id)
    if not chosen and run.workflow.phases[-1] in run.settings.phases:
        host.pending[host.strategy] = [BEGIN]


def _comes_before(run: Run, phase: str) -> bool:
    order = run.workflow.phases
    return order.index(phase) < max(map(order.index, run.settings.phases))


def _still_ahead(host: Host, everything: list[Stage], way: list[Stage]) -> list[Stage]:
    done = host.journal.done if host.journal else []
    reached = max((index for index, stage in enumerate(everything) if stage.id in done), default=-1)
    ahead = [stage for stage in way if stage in everything[reached + 1 :]]
    for stage in way:
        if stage not in ahead and stage.id not in done and stage.phase != CONVERGE:
            host.warnings.append(f"'{stage.id}' is new, and does not run: the host is already past it.")
    if any(stage.id == HEALTH for stage in ahead):
        # A unit that died at the gate gets another start; one that is up is left alone.
        return [stage for stage in way if stage in ahead or stage.id == RESTART]
    return ahead


def _stopped_in_converge(host: Host, way: list[Stage]) -> bool:
    journal = host.surveyed_journal
    stopped_in = journal.failure["step"] if journal.failure else journal.current
    return Stage(str(stopped_in), CONVERGE) in way
