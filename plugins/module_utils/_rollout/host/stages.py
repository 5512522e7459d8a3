"""A host's stages in order, and the ones that this run has still to do."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.drivers import OWN_ROLES
from ..._model.manifest import Manifest, PlaceEntry
from ..._model.stages import (
    FINISH,
    HEALTH,
    LOCKSTEP,
    PREPARE,
    PUT_BACK,
    READY,
    REBOOT,
    REJOIN,
    RESTART,
    RESTORE,
    ROLLING,
    VERIFY,
)
from ..._model.workflows import CONVERGE
from ..._model.workflows import REBOOT as REBOOT_RUN
from ..state import Prospect, Run
from ..variables import Variables
from .model import Host, Round, Stage
from .units import acts_on_units

OWN_TASKS = OWN_ROLES / "_run/tasks"


def _rank(order: Sequence[str], stage: str) -> int:
    """A driver's stage is named after the driver, and then its place."""
    place = stage if stage in order else stage.rpartition(" ")[2]
    return order.index(place) if place in order else -1


def _stage(manifest: Manifest, host: Host, place: PlaceEntry, name: str = "", **where: str) -> Stage:
    name, order = name or place["id"], manifest["order"]
    if pace := place["pace"] or (host.options.strategy == LOCKSTEP and LOCKSTEP):
        round_ = Round(name, pace, order.index(place))
    else:
        round_ = Round(ROLLING, ROLLING, len(order))
    return Stage(name, place["phase"], round_, place["id"], place["kind"], **where)


def first_steps(manifest: Manifest, host: Host) -> list[Stage]:
    """Enough of a first run's stages to schedule the host."""
    steps = next(role for role in manifest["roles"] if role["name"] == host.role)["steps"]
    return [_stage(manifest, host, place) for place in manifest["order"] if place["id"] in (*steps, FINISH)]


def stages_of(run: Prospect, host: Host, variables: Variables) -> Iterator[Stage]:
    given = run.settings.given
    files = _files(run, host, variables) if given is None else dict.fromkeys(given[host.name], "")
    for place in run.manifest["order"]:
        name = place["id"]
        if name in files:
            yield _stage(run.manifest, host, place, file=files[name])
        elif place["kind"] == "drivers" and not run.settings.check_mode:
            # What left last comes back first.
            for driver in host.drivers[:: -1 if name in (RESTORE, VERIFY, REJOIN) else 1]:
                if driver.has(name):
                    yield _stage(run.manifest, host, place, f"{driver.name} {name}", role=driver.role)


def _files(run: Prospect, host: Host, variables: Variables) -> dict[str, str]:
    """The host's places other than the drivers', each with the step's or the hook's file."""
    role, settings, hooks = run.role(host.role), run.settings, host.options.hooks
    whole = settings.selection.is_ordinary and run.workflow.is_guarded
    waived = variables.read(table.CONVERGE, role=host.role)
    from_folder = whole and CONVERGE not in hooks and not waived
    files = {
        place["id"]: str(Path(settings.folder, role["steps"][place["id"]]["file"]))
        for place in run.manifest["order"]
        if place["id"] in role["steps"] and (from_folder or place["phase"] != CONVERGE)
        if host.name in settings.bootstrap or not place["bootstrap_only"]
    }
    has_units = whole and (acts_on_units(role, files, settings.selection) or bool(host.journal.units))
    own = {
        PUT_BACK: bool(run.workflow.undoes),
        REBOOT: run.workflow == REBOOT_RUN or (whole and variables.read(table.REBOOT, role=host.role)),
        RESTART: has_units,
        HEALTH: whole or host.options.has_own_checks,
    }
    if settings.selection.is_ordinary and not settings.check_mode:
        files |= {name: "" for name, wanted in own.items() if wanted}
    converges = whole and bool(run.workflow.post_list)
    return files | {hook: path for hook, path in hooks.items() if converges or hook != CONVERGE}


def pending_stages(run: Run, host: Host) -> list[Stage]:
    if run.settings.given is not None:
        return list(host.stages)
    wanted, phases = run.settings.phases, run.workflow.phases
    ahead = _still_ahead(host, [place["id"] for place in run.manifest["order"]], host.journal.done)
    chosen = [stage for stage in ahead if stage.phase in wanted]
    earlier = ahead[: ahead.index(chosen[-1])] if chosen else ahead
    # Converge is the one phase that the operator may do by other means.
    for stage in (stage for stage in earlier if stage not in chosen):
        if phases.index(stage.phase if stage.phase in phases else phases[0]) >= max(
            map(phases.index, wanted)
        ):
            break
        if stage.phase != CONVERGE:
            raise UpstepError(
                f"upstep_phases would pass over '{stage.id}', which has not run here.",
                fix=f"Add the phase {stage.phase}, or run it first.",
            )
        if stage.id == host.journal.stopped_in:
            host.warnings.append(
                "It stopped within converge, and upstep_phases passes over the rest of that."
            )
    if not chosen and phases[-1] in wanted:
        return [_stage(run.manifest, host, run.manifest["order"][-1])]
    return chosen


def _still_ahead(host: Host, order: Sequence[str], done: Collection[str]) -> list[Stage]:
    reached = max((_rank(order, stage) for stage in done), default=-1)
    ahead = [stage for stage in host.stages if stage.id not in done and _rank(order, stage.id) >= reached]
    if any(order.index(READY) < _rank(order, stage.id) < order.index(PREPARE) for stage in ahead):
        # Its steps may have yet to stop anything, and the clusters' last answers are old.
        ahead = [stage for stage in host.stages if stage in ahead or stage.only_asks]
    for stage in host.stages:
        if stage not in ahead and stage.id not in done and stage.phase != CONVERGE and not stage.only_asks:
            host.warnings.append(f"'{stage.id}' is new, and does not run: the host is already past it.")
    if any(stage.id == HEALTH for stage in ahead):
        # A unit that died at the gate gets another start; one that is up is left alone.
        return [stage for stage in host.stages if stage in ahead or stage.id == RESTART]
    return ahead
