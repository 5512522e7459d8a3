"""A host's stages in order, and the ones that this run has still to do."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.drivers import OWN_ROLES, Driver
from ..._model.manifest import Manifest, OrderEntry
from ..._model.workflows import BATCHED_LISTS, CONVERGE, WORKFLOWS, phase_of
from ..options import AFTER_HOST, BEFORE_HOST
from ..state import BATCHED, FINISH, LOCKSTEP, READY, ROLLING, Host, Round, Run, Stage
from ..variables import Variables
from .units import acts_on_units

REBOOT, RESTART, HEALTH = "reboot", "restart", "health"
OWN_TASKS = OWN_ROLES / "_roll/tasks"
_DRIVERS_PLACES = (READY, "leave", "prepare", "restore", "verify", "rejoin")


def places(manifest: Manifest) -> dict[str, str]:
    """Every place in a host's order, with its phase. A driver's stages stand at their entry points."""
    workflow = WORKFLOWS[manifest["workflow"]]
    main, post = phase_of(workflow.lists[-1 if workflow.post_list else 0]), workflow.phases[-1]

    def phase(step: OrderEntry) -> str:
        return step["phase"] or (post if step["after_converge"] else phase_of(step["key"]))

    steps = manifest["order"]
    early = [step for step in steps if not step["after_converge"]]
    late = [
        step
        for step in steps
        if step["after_converge"] and not step["phase"] and step["key"] != workflow.post_list
    ]
    return {
        **{step["id"]: phase(step) for step in early if step["key"] in BATCHED_LISTS},
        **dict.fromkeys((READY, BEFORE_HOST, "leave"), main),
        **{step["id"]: phase(step) for step in early if step["phase"] != CONVERGE},
        **{"prepare": main, CONVERGE: CONVERGE},
        **{step["id"]: phase(step) for step in (*early, *late)},
        **dict.fromkeys((REBOOT, RESTART), post),
        **{step["id"]: phase(step) for step in steps},
        **dict.fromkeys(("restore", HEALTH, "verify", "rejoin", AFTER_HOST, FINISH), post),
    }


def _rank(order: Sequence[str], stage: str) -> int:
    place = stage if stage in order else stage.rpartition(" ")[2]
    return order.index(place) if place in order else -1


def _round(order: Sequence[str], host: Host, stage: str) -> Round:
    if stage.startswith(BATCHED_LISTS):
        return Round(stage, BATCHED, _rank(order, stage))
    if host.options.strategy == LOCKSTEP:
        return Round(stage, LOCKSTEP, _rank(order, stage))
    return Round(ROLLING, ROLLING, len(order))


def first_steps(manifest: Manifest, host: Host) -> list[Stage]:
    """Enough of a first run's stages to schedule the host."""
    phases, steps = (
        places(manifest),
        next(role for role in manifest["roles"] if role["name"] == host.role)["steps"],
    )
    order = list(phases)
    return [
        Stage(name, phases[name], _round(order, host, name)) for name in order if name in (*steps, FINISH)
    ]


def stages_of(run: Run, host: Host, variables: Variables, drivers: Sequence[Driver]) -> Iterator[Stage]:
    phases, files = places(run.manifest), _files(run, host, variables)
    order = list(phases)
    for place, phase in phases.items():
        if place in files:
            yield Stage(place, phase, _round(order, host, place), files[place])
        elif place in _DRIVERS_PLACES and not run.settings.check_mode:
            # What left last comes back first.
            for driver in drivers[:: -1 if place in ("restore", "verify", "rejoin") else 1]:
                if driver.has(place):
                    name = f"{driver.name} {place}"
                    yield Stage(name, phase, _round(order, host, name), place, driver.role)


def _files(run: Run, host: Host, variables: Variables) -> dict[str, str]:
    role, settings, hooks = run.role(host.role), run.settings, host.options.hooks
    whole = settings.selection.is_ordinary and bool(run.workflow.post_list)
    waived = variables.read(table.CONVERGE, role=host.role)
    from_folder = whole and CONVERGE not in hooks and not waived
    files = {
        step["id"]: str(Path(settings.folder, role["steps"][step["id"]]["file"]))
        for step in run.manifest["order"]
        if step["id"] in role["steps"] and (from_folder or step["phase"] != CONVERGE)
        if host.name in settings.bootstrap or not step["bootstrap_only"]
    }
    has_units = whole and (acts_on_units(role, files, settings.selection) or bool(host.journal.units))
    own = {
        REBOOT: whole and variables.read(table.REBOOT, role=host.role),
        RESTART: has_units,
        HEALTH: has_units or any(host.options.health[key] for key in ("ports", "urls", "commands")),
    }
    if settings.selection.is_ordinary and not settings.check_mode:
        files |= {name: str(OWN_TASKS / f"{name}.yml") for name, wanted in own.items() if wanted}
    return files | {hook: path for hook, path in hooks.items() if whole or hook != CONVERGE}


def converges_from_folder(host: Host) -> bool:
    return any(stage.converges_from_folder for stage in host.stages)


def pending_stages(run: Run, host: Host) -> list[Stage]:
    wanted, phases = run.settings.phases, run.workflow.phases
    order = list(places(run.manifest))
    ahead = _still_ahead(host, order, host.journal.done)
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
        return [Stage(FINISH, phases[-1], _round(order, host, FINISH))]
    return chosen


def _still_ahead(host: Host, order: Sequence[str], done: Collection[str]) -> list[Stage]:
    reached = max((_rank(order, stage) for stage in done), default=-1)
    ahead = [stage for stage in host.stages if stage.id not in done and _rank(order, stage.id) >= reached]
    if any(order.index(READY) < _rank(order, stage.id) < order.index("prepare") for stage in ahead):
        # Its steps may have yet to stop anything, and the clusters' last answers are old.
        ahead = [stage for stage in host.stages if stage in ahead or stage.only_asks]
    for stage in host.stages:
        if stage not in ahead and stage.id not in done and stage.phase != CONVERGE and not stage.only_asks:
            host.warnings.append(f"'{stage.id}' is new, and does not run: the host is already past it.")
    if any(stage.id == HEALTH for stage in ahead):
        # A unit that died at the gate gets another start; one that is up is left alone.
        return [stage for stage in host.stages if stage in ahead or stage.id == RESTART]
    return ahead
