"""The plan as plain data: what ``upstep plan --format json`` prints and the module returns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from .._base.digest import digest_of
from .._base.secrets import MASK, mask
from .._checks.finding import Finding
from .._model.drivers import drivers_of
from .._model.preview import Rollout, Rollouts
from .._model.workflows import CONVERGE
from .._plan.analysis.digest import plan_digest, procedure_digest, site_data
from .._plan.minor_update import outline
from .._plan.model import Need, Placed, Plan, Procedure, Step, Task
from .._plan.order.placement import order_note
from .._plan.order.stages import after_converge
from .._plan.syntax.jinja import sole_expression
from .._plan.validation import selection_note
from . import document_format as stored
from .impact import RESTART, Effects, effects_of, kind_of
from .outages import outages

Show = Callable[[Any], Any]
"""Turns the markers of hidden values into what the reader may see."""
DIFFERENCE_RULES = ("register-other-step", "step-out-of-range")
"""The rules that announce where Upstep follows the author, and TripleO would not."""
_DATA_ARGUMENTS = ("block", "body", "content", "headers", "line", "stdin")
_DATA_KEYWORDS = ("environment", "vars")
_FREE_FIELDS = ("arguments", "keywords", "variables", "value")


def plan_document(
    plan: Plan, findings: Iterable[Finding], *, batches: Rollouts | None = None, show: Show = mask
) -> stored.Document:
    """With ``batches``, a role that has no hosts is left out, and so is a workflow that has none."""
    parts = {
        workflow: kept
        for workflow in plan.workflows
        if (
            kept := [
                part
                for part in plan.of(workflow)
                if batches is None or (workflow.name, part.role.name) in batches
            ]
        )
    }
    places = {(part.workflow.name, part.role.name) for kept in parts.values() for part in kept}
    workflows: list[stored.WorkflowEntry] = [
        {
            "name": workflow.name,
            "title": workflow.title,
            "digest": plan_digest(plan.of(workflow)),
            "environments": list(deployment.environments),
            "ignored_options": list(deployment.ignored_options),
            "config_dir": deployment.config_dir,
            "excluded_hosts": list(deployment.excluded_hosts),
            "roles": [
                _role(part, (batches or {}).get((workflow.name, part.role.name)), discreet=show is mask)
                for part in procedures
            ],
        }
        for workflow, procedures in parts.items()
        for deployment in [plan.of(workflow)[0].role.deployment]
    ]
    document: stored.Document = {
        "format": stored.PLAN_FORMAT,
        "version": stored.PLAN_VERSION,
        "shows_secrets": False,
        "digests": {workflow.name: plan_digest(plan.of(workflow)) for workflow in plan.workflows},
        "workflows": workflows,
        "needs": _needs(
            need for kept in parts.values() for part in kept for need in (*part.needs, *part.site_needs)
        ),
        "findings": [
            _finding(finding, finding.places if batches is None else finding.places & places)
            for finding in findings
            if batches is None or finding.places & places
        ],
    }
    if whole := outline(plan):
        document["minor_update"] = whole
    shown = _shown(document, show)
    from_folder = any(workflow["config_dir"] for workflow in workflows)
    shown["shows_secrets"] = show is not mask and (from_folder or shown != _shown(document, mask))
    # YAML has values that JSON lacks, such as .inf and keys that are numbers.
    plain: stored.Document = json.loads(json.dumps(shown, default=str), parse_constant=str)
    return plain


def _shown(value: Any, show: Show) -> Any:
    """A hidden value may be a number or a map. Where the format wants text, it becomes text."""
    if isinstance(value, dict):
        return {key: show(item) if key in _FREE_FIELDS else _shown(item, show) for key, item in value.items()}
    if isinstance(value, list):
        return [_shown(item, show) for item in value]
    return str(show(value)) if isinstance(value, str) else value


def _role(procedure: Procedure, rollout: Rollout | None, *, discreet: bool) -> stored.RoleEntry:
    role, workflow, effects = procedure.role, procedure.workflow, effects_of(procedure)
    steps: list[stored.StepEntry] = [
        {
            "id": step.id,
            "key": step.key,
            "number": step.number,
            "release": step.release,
            "after_converge": after_converge(step),
            "bootstrap_only": step.bootstrap_only,
            "tasks": list(_tasks(step.tasks, step, effects)),
        }
        for step in procedure.stages
    ]
    for entry, step in zip(steps, procedure.stages, strict=True):
        if step.phase:
            entry["phase"] = step.phase
            entry["tasks"] = list(map(_without_data, entry["tasks"])) if discreet else entry["tasks"]
    return {
        "name": role.name,
        "hosts": role.hosts,
        "digest": procedure_digest(procedure),
        "site_digest": digest_of(data) if (data := site_data(procedure)) else "",
        "strategy": procedure.strategy,
        "services": list(role.services),
        "drivers": drivers_of(role.services)
        if procedure.strategy == "rolling" and workflow.post_list
        else [],
        "variables": dict(role.variables),
        "rollout": rollout,
        "stages": _stages(steps, workflow.post_list),
        "steps": steps,
        "outages": outages(steps, role.services, restarts=bool(workflow.post_list)),
        "notes": list(filter(None, [*map(order_note, procedure.lists), selection_note(procedure)])),
        "not_run": [
            {
                "name": task.label,
                "service": task.service,
                "key": key,
                **_place(task),
                "reason": omission.reason,
                "detail": omission.detail,
            }
            for key, omission in procedure.omissions()
            for task in [omission.lineage.task]
        ],
        "needs": _needs((*procedure.needs, *procedure.site_needs)),
    }


def _stages(steps: Sequence[stored.StepEntry], post_list: str) -> list[str]:
    main = [step["id"] for step in steps if not step["after_converge"]]
    late = [
        step["id"]
        for step in steps
        if step["after_converge"] and step["key"] != post_list and "phase" not in step
    ]
    post = [step["id"] for step in steps if step["id"] not in (*main, *late)]
    converge = [] if any(step.get("phase") == CONVERGE for step in steps) else [CONVERGE]
    return [*main, *converge, *late, RESTART, *post] if post_list else main


def _without_data(task: stored.TaskEntry) -> stored.TaskEntry:
    """What a folder's stages hand to roles, templates and files may be secret, whatever it is called."""

    def hidden(values: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
        return {
            key: MASK if key in names and not _is_reference(value) else value for key, value in values.items()
        }

    arguments = task["arguments"]
    is_builtin = task["module"].startswith("ansible.builtin.") and not task["module"].endswith(".set_fact")
    return {
        **task,
        "arguments": hidden(arguments, _DATA_ARGUMENTS if is_builtin else arguments),
        "keywords": hidden(task["keywords"], _DATA_KEYWORDS),
        "blocks": [
            {**block, "keywords": hidden(block["keywords"], _DATA_KEYWORDS)} for block in task["blocks"]
        ],
    }


def _is_reference(value: Any) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and sole_expression(value) is not None)


def _tasks(
    members: Iterable[Placed],
    step: Step,
    effects: Effects,
    around: tuple[tuple[Placed, str], ...] = (),
) -> Iterator[stored.TaskEntry]:
    for placed in members:
        for section, inner in placed.sections.items():
            yield from _tasks(inner, step, effects, (*around, (placed, section)))
        if not placed.sections:
            task, chain = placed.task, [*(block for block, _ in around), placed]
            yield {
                "name": task.label,
                "service": task.service,
                **_place(task),
                "kind": kind_of(task, effects[step, task]),
                "module": task.module,
                "free_form": task.free_form,
                "arguments": dict(task.arguments),
                "keywords": dict(task.keywords),
                "when": [clause for owner in chain for clause in owner.when],
                "tags": list(dict.fromkeys(tag for owner in chain for tag in owner.task.tags)),
                "blocks": [_block(block, section) for block, section in around],
                "effects": effects[step, task],
                "parameters": _parameters(task),
                "repairs": _repairs(task),
            }


def _block(placed: Placed, section: str) -> stored.BlockEntry:
    task = placed.task
    return {
        "name": task.name,
        **_place(task),
        "section": section,
        "when": list(placed.when),
        "keywords": dict(task.keywords),
        "parameters": _parameters(task),
        "repairs": _repairs(task),
    }


def _place(task: Task) -> stored.Place:
    return {"file": task.origin.file, "line": task.origin.line}


def _parameters(task: Task) -> list[stored.ParameterEntry]:
    return [
        {
            "name": used.name,
            "value": used.value,
            "source": used.source,
            "file": used.origin.file if used.origin else None,
            "line": used.origin.line if used.origin else None,
        }
        for used in {(used.name, used.origin): used for used in task.inputs}.values()
    ]


def _repairs(task: Task) -> list[stored.RepairEntry]:
    return [{"kind": repair.kind, "before": repair.before, "after": repair.after} for repair in task.repairs]


def _needs(needs: Iterable[Need]) -> list[stored.NeedEntry]:
    users: dict[tuple[str, str, str], dict[object, stored.Place]] = {}
    for need in needs:
        places = users.setdefault((need.kind, need.name, need.provider), {})
        places.update({user.task.origin: _place(user.task) for user in need.users})
    return [
        {
            "kind": kind,
            "name": name,
            "provider": provider,
            "users": list(users[kind, name, provider].values()),
        }
        for kind, name, provider in sorted(users)
    ]


def _finding(finding: Finding, places: Iterable[tuple[str, str]]) -> stored.FindingEntry:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.origin.file,
        "line": finding.origin.line,
        "message": finding.message,
        "fix": finding.fix,
        "accepted": finding.accepted,
        "differs_from_tripleo": finding.rule in DIFFERENCE_RULES,
        "places": [{"workflow": workflow, "role": role} for workflow, role in sorted(places)],
    }
