"""A workflow as a set of files: its playbook, each role's turn and step files, and its run.json."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._base.secrets import mask
from .._base.yaml_text import comment, dump, inert
from .._model.manifest import MANIFEST_FILE
from .._model.workflows import Workflow
from .._plan.analysis.flow import secret_tasks
from .._plan.model import Plan, Procedure
from .._plan.order.placement import order_note
from .manifest import manifest
from .plays import plays
from .step_file import NOTICE, StepWriter
from .turn_file import turn_path, turn_text
from .writing import File

FINALIZE_PLAYBOOK, FINALIZED = "finalize.yml", "upgrade"


def workflow_files(plan: Plan, workflow: Workflow, values: Mapping[str, Any] | None) -> dict[str, File]:
    """By path. ``values`` are the hidden values by name, or None to leave them to a vault."""
    return files_by(step_writers(plan, workflow, values), plan, workflow)


def files_by(writers: Sequence[StepWriter], plan: Plan, workflow: Workflow) -> dict[str, File]:
    stored = manifest(plan, workflow, writers)
    files = {
        f"{workflow.name}.yml": File(_playbook(plan, workflow)),
        f"{workflow.name}/steps.yml": File(_listing(plan.of(workflow))),
        f"{workflow.name}/{MANIFEST_FILE}": File(
            json.dumps(stored, indent=1) + "\n", private=any(role["secrets"] for role in stored["roles"])
        ),
    }
    for writer in writers:
        # It names what the steps stop.
        private = any(map(writer.holds_secret, writer.procedure.stages))
        turn = turn_text(writer.procedure, stored["order"])
        files[f"{workflow.name}/{turn_path(writer.procedure)}"] = File(turn, private=private)
        for step in (*writer.procedure.setup, *writer.procedure.stages):
            for path, text in writer.texts(step).items():
                files[f"{workflow.name}/{path}"] = File(text, private=writer.holds_secret(step))
    if workflow.name == FINALIZED and any(pin.value for part in plan.of(workflow) for pin in part.pins):
        finalize = {"name": "Finalize", "ansible.builtin.import_playbook": "upstep.openstack.finalize"}
        header = "".join(map(comment, [NOTICE, "", "Lifts nova's pin, once every compute is upgraded."]))
        files[FINALIZE_PLAYBOOK] = File(f"---\n{header}\n{dump([finalize])}")
    return files


def step_writers(plan: Plan, workflow: Workflow, values: Mapping[str, Any] | None) -> list[StepWriter]:
    return [StepWriter(procedure, secret_tasks(procedure), values) for procedure in plan.of(workflow)]


def workflow_of(path: str) -> str:
    """The workflow to which a rendered file belongs."""
    return FINALIZED if path == FINALIZE_PLAYBOOK else path.partition("/")[0].removesuffix(".yml")


def _playbook(plan: Plan, workflow: Workflow) -> str:
    """The collection's own plays, written out so that roles/ and group_vars/ beside them are found."""
    steps = f"{{{{ lookup('upstep.openstack.schedule', 'listing', '{workflow.name}/steps.yml') }}}}"
    listing = {
        "name": "Every turn, for --syntax-check and --list-tasks only",
        "hosts": "!all",
        "gather_facts": False,
        "tasks": [{"name": "Parse the turns and their steps", "ansible.builtin.import_tasks": steps}],
    }
    header = "".join(map(comment, [NOTICE, "", *_outline(workflow, plan.of(workflow))]))
    own = plays({"__upstep_rendered": f"{{{{ playbook_dir }}}}/{workflow.name}"})
    return f"---\n{header}\n{own}\n{dump([listing])}"


def _outline(workflow: Workflow, procedures: Sequence[Procedure]) -> Iterator[str]:
    yield f"{workflow.title}. What a host goes through is in its role's turn.yml."
    for procedure in procedures:
        yield ""
        yield f"{procedure.role.name}: hosts {procedure.role.hosts}, {procedure.strategy} by default"
        yield f"  {workflow.name}/{turn_path(procedure)}"
        for step in procedure.stages:
            yield f"  {step.id}: {sum(1 for _ in step.occurrences())} task(s)"
        yield from (f"  {note}" for note in map(order_note, procedure.lists) if note)
        for need in procedure.needs:
            yield mask(f"  needs the {need.kind} {need.name}") + (
                f", from {need.provider}" if need.provider else ""
            )


def _listing(procedures: Sequence[Procedure]) -> str:
    imports = [
        {"name": inert(f"The turn of {part.role.name}"), "ansible.builtin.import_tasks": turn_path(part)}
        for part in procedures
    ]
    left_out = [
        mask(f"{part.role.name}, {key}: '{task.label}' ({task.origin.portable}): {omission.detail}")
        for part in procedures
        for key, omission in part.omissions()
        for task in [omission.lineage.task]
    ]
    footer = "\n" + "".join(map(comment, ["These tasks do not run:", *left_out])) if left_out else ""
    return f"---\n{comment(NOTICE)}{dump(imports)}{footer}"
