"""A host's whole turn as one task file. A run takes from it the entries that are due, in its order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from .._base.secrets import mask
from .._base.yaml_text import comment, dump, inert
from .._model import stages
from .._model.drivers import drivers_of
from .._model.manifest import PlaceEntry
from .._model.workflows import BATCHED_LISTS, CONVERGE, REBOOT, UNDO, Workflow, phase_of
from .._plan.analysis.effects import effects, is_delegated
from .._plan.model import Plan, Procedure, Step
from .._plan.order.stages import after_converge
from .step_file import NOTICE, safe_name, step_path

_DRIVERS = {
    stages.READY: "Guard: wait until the host's clusters can spare it",
    stages.LEAVE: "Guard: take the host out of service",
    stages.PREPARE: "Guard: prepare for converge",
    stages.RESTORE: "Guard: put back what must be back before the gate",
    stages.VERIFY: "Guard: wait until the host's clusters are whole",
    stages.REJOIN: "Guard: put the host back in service",
}
_HOOKS = {
    stages.BEFORE_HOST: ("Run the operator's tasks before the host", "upstep_before_host_tasks"),
    CONVERGE: ("Converge with the operator's tasks", "upstep_converge_tasks"),
    stages.AFTER_HOST: ("Run the operator's tasks after the host", "upstep_after_host_tasks"),
}
_OF_HOST = "lookup('upstep.openstack.schedule', 'checks')"
_GATE = {
    "name": "Check that its services run steadily",
    "upstep.openstack.host_journal": {"operation": "gate"},
}
_OWN_CHECKS = {
    "name": "Run the operator's checks",
    "ansible.builtin.include_role": {"name": "upstep.openstack.health", "rolespec_validate": False},
    "when": f"{_OF_HOST}.own",
    "vars": {
        "health_units": [],
        **{
            f"health_{key}": f"{{{{ {_OF_HOST}.{key} }}}}" for key in ("ports", "urls", "commands", "timeout")
        },
    },
}
_REBOOT = {
    "name": "Reboot",
    "ansible.builtin.reboot": {
        "reboot_timeout": "{{ lookup('upstep.openstack.setting', 'upstep_reboot_timeout') }}"
    },
}
_BOOTED = {
    "name": "Check that it runs its newest kernel",
    "upstep.openstack.host_journal": {"operation": "booted"},
}
_OWN: dict[str, tuple[str, dict[str, Any]]] = {
    stages.PUT_BACK: (
        "Then it starts what the update left down, and restarts what runs on those packages.",
        {
            "name": "Put back the packages and the images",
            "upstep.openstack.host_journal": {"operation": "put_back"},
        },
    ),
    stages.REBOOT: (
        "Only with upstep_reboot. A cluster's hosts arrive here together, and go one at a time.",
        {**_REBOOT, "throttle": f"{{{{ 1 if {_OF_HOST}.lockstep else 0 }}}}"},
    ),
    stages.RESTART: (
        "Each that ran before, unless a step has disabled or removed it.",
        {
            "name": "Restart the units that the steps stopped, and that nothing has started",
            "ansible.builtin.import_role": {"name": "upstep.openstack.services", "rolespec_validate": False},
            "vars": {"services_names": f"{{{{ {_OF_HOST}.stopped }}}}", "services_state": "started"},
        },
    ),
    stages.HEALTH: (
        "Each unit and container that ran before and is still meant to run; then the upstep_health_* checks.",
        {"name": "Hold the host to the health gate", "block": [_GATE, _OWN_CHECKS]},
    ),
}


def steps_in_order(plan: Plan, workflow: Workflow) -> list[Step]:
    """One step or stage of each id, across roles."""
    merged: list[Step] = []
    for procedure in plan.of(workflow):
        at = 0
        for step in procedure.stages:
            known = [other.id for other in merged]
            if step.id not in known:
                merged.insert(at, step)
            at = max(at, known.index(step.id) + 1) if step.id in known else at + 1
    return sorted(merged, key=lambda step: step.position)


def places(plan: Plan, workflow: Workflow) -> list[PlaceEntry]:
    """Every place in a host's turn, in order."""
    steps = steps_in_order(plan, workflow)
    main, post = phase_of(workflow.lists[-1 if workflow.post_list else 0]), workflow.phases[-1]
    early = [step for step in steps if not after_converge(step)]
    late = [step for step in steps if after_converge(step) and not step.phase]

    def of_steps(chosen: Sequence[Step]) -> Iterator[PlaceEntry]:
        for step in chosen:
            yield {
                "id": step.id,
                "kind": "step",
                "phase": step.phase or (post if after_converge(step) else phase_of(step.key)),
                "pace": stages.BATCHED if step.id.startswith(BATCHED_LISTS) else "",
                "bootstrap_only": step.bootstrap_only,
            }

    def others(phase: str, *names: str) -> Iterator[PlaceEntry]:
        for name in names:
            kind = "drivers" if name in _DRIVERS else "hook" if name in _HOOKS else "own"
            yield {"id": name, "kind": kind, "phase": phase, "pace": "", "bootstrap_only": False}

    in_order = [
        *of_steps([step for step in early if step.key in BATCHED_LISTS]),
        *others(main, stages.READY, stages.BEFORE_HOST, stages.LEAVE),
        *of_steps([step for step in early if not step.converges]),
        *(others(main, stages.REBOOT) if workflow == REBOOT else ()),
        *(others(main, stages.PUT_BACK) if workflow == UNDO else ()),
        *others(main, stages.PREPARE),
        *others(CONVERGE, CONVERGE),
        *of_steps([*early, *(step for step in late if step.key != workflow.post_list)]),
        *others(post, stages.REBOOT, stages.RESTART),
        *of_steps(steps),
        *others(post, stages.RESTORE, stages.HEALTH, stages.VERIFY, stages.REJOIN),
        *others(post, stages.AFTER_HOST, stages.FINISH),
    ]
    # A step stands where it is first named.
    return list({place["id"]: place for place in in_order}.values())


def turn_path(procedure: Procedure) -> str:
    """Within the workflow's folder."""
    return f"{safe_name(procedure.role.name)}/turn.yml"


def turn_text(procedure: Procedure, order: Sequence[PlaceEntry]) -> str:
    head = [
        NOTICE,
        "",
        f"{procedure.workflow.title}: the turn of one host of {procedure.role.name}, from top to bottom.",
        "The host is locked throughout. Each entry is recorded in its journal, and a resume skips those.",
    ]
    entries = [
        "".join(map(comment, filter(None, notes)))
        + dump([{**task, "vars": {stages.STAGE_VARIABLE: inert(place["id"]), **task.get("vars", {})}}])
        for place in order
        for notes, task in _entry(procedure, place)
    ]
    return "---\n" + "\n".join(["".join(map(comment, head)), *entries])


def _entry(procedure: Procedure, place: PlaceEntry) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """With its comments. There is none for what this role or workflow never does."""
    name, whole = place["id"], procedure.workflow.is_guarded
    if place["kind"] == "step":
        for step in (step for step in procedure.stages if step.id == name):
            title = f"Converge: {name}" if step.converges else name
            file = PurePosixPath(step_path(procedure, step)).name
            notes = [*_effects(step), "On the bootstrap node alone." if step.bootstrap_only else ""]
            yield notes, {"name": inert(title), "ansible.builtin.import_tasks": file}
    elif place["kind"] == "drivers" and whole:
        role = {"name": f"{{{{ {stages.DRIVER_VARIABLE} }}}}", "tasks_from": name}
        yield [_guards(procedure, name)], {"name": _DRIVERS[name], "ansible.builtin.include_role": role}
    elif place["kind"] == "hook" and (procedure.workflow.post_list or name != CONVERGE):
        title, variable = _HOOKS[name]
        replaces = name == CONVERGE and any(step.converges for step in procedure.stages)
        note = f"Only with {variable}" + (
            ", and then in place of the entries 'Converge'." if replaces else "."
        )
        yield [note], {"name": title, "ansible.builtin.include_tasks": f"{{{{ {stages.HOOK_VARIABLE} }}}}"}
    elif name == stages.REBOOT and procedure.workflow == REBOOT:
        yield [], {"name": "Reboot into the newest kernel", "block": [_REBOOT, _BOOTED]}
    elif name in _OWN and (whole or name == stages.HEALTH):
        note, task = _OWN[name]
        yield [note], task


def _guards(procedure: Procedure, entry_point: str) -> str:
    rolls = procedure.strategy == stages.ROLLING
    names = drivers_of(procedure.role.services, having=entry_point) if rolls else []
    return f"Once for each of upstep_drivers. By default: {', '.join(names) or 'none'}."


def _effects(step: Step) -> Iterator[str]:
    targets: dict[str, dict[str, None]] = {}
    for found in step.occurrences():
        for verb, kind, target in () if is_delegated(found) else effects(found):
            if verb in ("stop", "restart", "start", "disable", "remove") and kind != "package":
                targets.setdefault(verb, {})[mask(target if kind == "unit" else f"{target} ({kind})")] = None
    yield from (f"{verb.capitalize()}s {', '.join(names)}." for verb, names in targets.items())
