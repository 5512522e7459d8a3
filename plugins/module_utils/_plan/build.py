"""Build the plan from an extraction."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from .._base.yaml_text import has_jinja
from .._model import settings
from .._model.extraction import Extraction, PackageUpdate, SourceRole, SourceTask
from .._model.script import UNDERCLOUD, Script
from .._model.workflows import DEFAULT_RELEASES, WORKFLOWS, Workflow
from .analysis import effects, flow
from .analysis.groups import group_needs
from .analysis.needs import folder_needs, needs
from .analysis.pins import pins
from .model import Dialect, Lineage, Omission, Plan, Procedure, Role, Task, TaskList
from .order.placement import Rules, place
from .order.stages import Stages
from .roles import EXTERNAL_ROLE, default_strategy, role_from
from .syntax.reading import read_task
from .syntax.repairs import Vocabulary, repaired

Lists = Mapping[str, Sequence[SourceTask]]


@dataclass(frozen=True)
class PlanOptions:
    hosts: str = settings.HOSTS.default
    external_hosts: str = settings.EXTERNAL_HOSTS.default
    workflows: tuple[str, ...] = tuple(WORKFLOWS)
    dialect: Dialect | None = None
    max_step: int | None = None


def build_plan(extraction: Extraction, options: PlanOptions) -> Plan:
    rules = Rules(
        dialect=options.dialect,
        max_step=options.max_step,
        skipped_tags=frozenset(extraction.skipped_tags),
        releases=extraction.releases or DEFAULT_RELEASES,
    )
    pairs = [
        (role_from(source, extraction, hosts=options.hosts), _lists(source)) for source in extraction.roles
    ]
    in_file_order = [lists for _, lists in pairs]
    pairs.sort(key=lambda pair: not pair[0].control_plane)
    services = {service for role, _ in pairs for service in role.services}
    external = Role(
        EXTERNAL_ROLE,
        options.external_hosts,
        (),
        variables=extraction.wrapper_vars,
        deployment=extraction.deployment,
    )
    procedures: list[Procedure] = []
    for workflow in (workflow for name, workflow in WORKFLOWS.items() if name in options.workflows):
        members = [(external, _across_roles(workflow, in_file_order))] if workflow.external else pairs
        scripts = [
            extraction.scripts.get((workflow.name, UNDERCLOUD if workflow.external else role.name), Script())
            for role, _ in members
        ]
        has_tasks = any(lists.get(key) for _, lists in members for key in workflow.keys)
        if has_tasks or any(script.parts for script in scripts):
            built = [
                _procedure(
                    workflow,
                    _with_differences(role, workflow, extraction),
                    lists,
                    Stages(script, workflow, rules.releases),
                    rules,
                    services,
                )
                for (role, lists), script in zip(members, scripts, strict=True)
            ]
            procedures += built if has_tasks or any(procedure.stages for procedure in built) else ()
    return Plan(tuple(role for role, _ in pairs), tuple(procedures), rules.releases)


def _with_differences(role: Role, workflow: Workflow, extraction: Extraction) -> Role:
    owner = UNDERCLOUD if workflow.external else role.name if role.from_roles_file else ""
    found = [
        extraction.differences[owner, key] for key in workflow.keys if (owner, key) in extraction.differences
    ]
    return replace(role, notices=(*role.notices, *found)) if found else role


def _lists(source: SourceRole) -> Lists:
    if source.package_update is None:
        return source.lists
    update = _package_update(source.package_update)
    return {**source.lists, "update_tasks": (*source.lists.get("update_tasks", ()), update)}


def _package_update(update: PackageUpdate) -> SourceTask:
    identifier = update.identifier
    if has_jinja(identifier):
        identifier = f"{{{{ '{identifier.encode().hex()}' }}}}"
    body = {
        "name": "Update packages" if identifier else "Update packages, once UpdateIdentifier is set",
        "when": ["step|int == 3", bool(identifier)],
        "include_role": {"name": "upstep.openstack.package_update"},
        "vars": {"package_update_identifier": identifier},
    }
    return SourceTask("package_update", body, update.origin)


def _across_roles(workflow: Workflow, roles: Iterable[Lists]) -> Lists:
    """An external list runs once for the whole cloud, so equal tasks collapse across roles too."""
    (key,) = workflow.keys
    merged: list[SourceTask] = []
    for task in (task for lists in roles for task in lists.get(key, ())):
        first = next((earlier for earlier in merged if earlier.body == task.body), None)
        if first is None or first.origin != task.origin:
            merged.append(replace(task, repeats=first))
    return {key: merged}


def _procedure(
    workflow: Workflow, role: Role, sources: Lists, around: Stages, rules: Rules, services: set[str]
) -> Procedure:
    if workflow.name == "update":
        role = replace(role, variables={"tripleo_minor_update": True, **role.variables})
    read = {
        key: [
            (source, read_task(source.body, service=source.service, origin=source.origin))
            for source in sources[key]
        ]
        for key in workflow.keys
        if sources.get(key)
    }
    vocabulary = Vocabulary.of([*(task for tasks in read.values() for _, task in tasks), *around.tasks])
    lists = tuple(_task_list(key, tasks, vocabulary, rules) for key, tasks in read.items())
    lists = tuple(
        replace(tasks, steps=tuple(around.fitted(step, vocabulary) for step in tasks.steps))
        for tasks in lists
    )
    every = [*(step for tasks in lists for step in tasks.steps), *around.steps(vocabulary)]
    stages, setup = tuple(sorted(every, key=lambda step: step.position)), tuple(around.setup())
    steps = tuple(step for step in stages if not step.phase)
    uses = tuple(flow.uses(stages, role, services))
    deployment = role.deployment
    return Procedure(
        workflow=workflow,
        role=role,
        strategy=default_strategy(role, workflow),
        lists=lists,
        steps=steps,
        uses=tuple(use for use in uses if not use.step.phase),
        needs=needs((*setup, *stages), uses, deployment.folder_files),
        unit_actions=tuple(effects.unit_actions(steps)),
        pins=tuple(pins(steps)),
        stages=stages,
        setup=setup,
        stage_omissions=tuple(around.omissions(stages)),
        site_needs=(*folder_needs(deployment.folder_work.get(workflow.name, ())), *group_needs(stages)),
    )


def _task_list(
    key: str, read: Sequence[tuple[SourceTask, Task]], vocabulary: Vocabulary, rules: Rules
) -> TaskList:
    collapsed = [
        Omission(
            Lineage(task), "collapsed", f"it equals {source.repeats.origin.portable}, which runs in its place"
        )
        for source, task in read
        if source.repeats
    ]
    return place(
        key, [repaired(task, vocabulary) for source, task in read if not source.repeats], rules, collapsed
    )
