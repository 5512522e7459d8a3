"""A workflow as a set of files: its playbook, its step files and its run.json."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._plan.flow import secret_tasks
from .._plan.model import Plan, Procedure
from .._plan.placement import order_note
from .._plan.workflows import Workflow
from .._secrets import mask
from .manifest import manifest, steps_in_order
from .manifest_format import MANIFEST_FILE
from .step_file import NOTICE, StepWriter, step_path
from .writing import File
from .yaml_text import comment, dump, inert

FINALIZE_PLAYBOOK, FINALIZED = "finalize.yml", "upgrade"
_WAVE_TITLES = {
    "pre_upgrade_rolling_tasks step 0": "Pre-upgrade rolling tasks",
    "upgrade_batch_tasks step 0": "Batch tasks, step 0",
    "upgrade_batch_tasks step 1": "Batch tasks, step 1",
    "upgrade_batch_tasks step 2": "Batch tasks, step 2",
}


def workflow_files(plan: Plan, workflow: Workflow, values: Mapping[str, Any] | None) -> dict[str, File]:
    """By path. ``values`` are the hidden values by name, or None to leave them to a vault."""
    writers = [StepWriter(procedure, secret_tasks(procedure), values) for procedure in plan.of(workflow)]
    stored = manifest(plan, workflow, writers)
    files = {
        f"{workflow.name}.yml": File(_playbook(plan, workflow)),
        f"{workflow.name}/steps.yml": File(_listing(plan.of(workflow))),
        f"{workflow.name}/{MANIFEST_FILE}": File(
            json.dumps(stored, indent=1) + "\n", private=any(role["secrets"] for role in stored["roles"])
        ),
    }
    for writer in writers:
        for step in (*writer.procedure.setup, *writer.procedure.stages):
            for path, text in writer.texts(step).items():
                files[f"{workflow.name}/{path}"] = File(text, private=writer.holds_secret(step))
    if workflow.name == FINALIZED and any(pin.value for part in plan.of(workflow) for pin in part.pins):
        finalize = {"name": "Finalize", "ansible.builtin.import_playbook": "upstep.openstack.finalize"}
        header = "".join(map(comment, [NOTICE, "", "Lifts nova's pin, once every compute is upgraded."]))
        files[FINALIZE_PLAYBOOK] = File(f"---\n{header}\n{dump([finalize])}")
    return files


def workflow_of(path: str) -> str:
    """The workflow to which a rendered file belongs."""
    return FINALIZED if path == FINALIZE_PLAYBOOK else path.partition("/")[0].removesuffix(".yml")


def _schedule(*terms: str) -> str:
    return f"{{{{ lookup('upstep.openstack.schedule', {', '.join(map(repr, terms))}) }}}}"


def _play(
    name: str, wave: str, tasks_from: str, *, batched: bool = False, **variables: str
) -> dict[str, Any]:
    role = {"name": "upstep.openstack._roll", "tasks_from": tasks_from}
    return {
        "name": name,
        "hosts": _schedule("hosts", wave),
        **({"serial": _schedule("serial", wave)} if batched else {}),
        "strategy": "linear",
        "gather_facts": False,
        **({"vars": variables} if variables else {}),
        "tasks": [{"name": name, "ansible.builtin.import_role": role}],
    }


def _playbook(plan: Plan, workflow: Workflow) -> str:
    """The collection's own plays, written out so that roles/ and group_vars/ beside them are found."""
    waves = {
        step.id: _WAVE_TITLES[step.id] for step in steps_in_order(plan, workflow) if step.id in _WAVE_TITLES
    }
    waves |= {"lockstep": "Lockstep roles", "rolling": "Rolling roles"}
    listing = {"ansible.builtin.import_tasks": _schedule("listing", f"{workflow.name}/steps.yml")}
    plays = [
        _play("Read the plan", "start", "start", __upstep_rendered=f"{{{{ playbook_dir }}}}/{workflow.name}"),
        *([_play("Look at the overcloud", "overcloud", "overcloud")] if workflow.external else ()),
        _play("Pre-flight", "preflight", "preflight"),
        *(_play(title, wave, "batch", batched=True, __upstep_wave=wave) for wave, title in waves.items()),
        _play("Release the locks", "release", "release"),
        _play("Summary", "summary", "summary"),
        {
            "name": "Every step, for --syntax-check and --list-tasks only",
            "hosts": "!all",
            "gather_facts": False,
            "tasks": [{"name": "Parse the step files", **listing}],
        },
    ]
    header = "".join(map(comment, [NOTICE, "", *_outline(workflow, plan.of(workflow))]))
    return f"---\n{header}\n" + "\n".join(dump([play]) for play in plays)


def _outline(workflow: Workflow, procedures: Sequence[Procedure]) -> Iterator[str]:
    yield f"{workflow.title}. {workflow.name}/steps.yml lists the step files in order."
    for procedure in procedures:
        yield ""
        yield f"{procedure.role.name}: hosts {procedure.role.hosts}, {procedure.strategy} by default"
        for step in procedure.stages:
            yield f"  {step.id}: {sum(1 for _ in step.occurrences())} task(s)"
        yield from (f"  {note}" for note in map(order_note, procedure.lists) if note)
        for need in procedure.needs:
            yield mask(f"  needs the {need.kind} {need.name}") + (
                f", from {need.provider}" if need.provider else ""
            )


def _listing(procedures: Sequence[Procedure]) -> str:
    imports = [
        {"name": inert(f"{part.role.name}: {step.id}"), "ansible.builtin.import_tasks": step_path(part, step)}
        for part in procedures
        for step in part.stages
    ]
    left_out = [
        mask(f"{part.role.name}, {key}: '{task.label}' ({task.origin.portable}): {omission.detail}")
        for part in procedures
        for key, omission in part.omissions()
        for task in [omission.lineage.task]
    ]
    footer = "\n" + "".join(map(comment, ["These tasks do not run:", *left_out])) if left_out else ""
    return f"---\n{comment(NOTICE)}{dump(imports)}{footer}"
