"""Say in run.json what the runtime needs to roll a workflow's step files."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, cast

from .._base.secrets import hidden_names, mask
from .._base.yaml_text import has_jinja
from .._model import manifest as stored
from .._model.drivers import drivers_of
from .._model.workflows import Workflow
from .._plan.analysis import flow
from .._plan.analysis.digest import plan_digest, procedure_digest, released_digests, site_data
from .._plan.analysis.downloads import Download, downloads, logs_in
from .._plan.analysis.effects import effects, is_delegated, loop_of
from .._plan.analysis.includes import includes
from .._plan.model import Lineage, Occurrence, Plan, Procedure, Role, Step, UnitAction
from .._plan.roles import EXTERNAL_ROLE
from .._plan.syntax.arguments import is_false
from .._plan.syntax.jinja import as_template, mentions
from .._plan.syntax.variables import is_supplied, local_names, variables_set
from .secret_variables import in_templates, variables_for
from .step_file import StepWriter, included_files, step_path
from .task_entries import task_entries
from .turn_file import places, turn_path

_ACROSS_HOSTS = ("any_errors_fatal", "run_once", "throttle")
_UNDERCLOUD_NOTE = (
    "Converge leaves out the undercloud's plays of the deploy playbook, such as Ceph's. "
    "upstep.openstack.external_upgrade runs the external deploy steps."
)


def manifest(plan: Plan, workflow: Workflow, writers: Sequence[StepWriter]) -> stored.Manifest:
    identifiers = [role.update_identifier for role in plan.roles if workflow.name == "update"]
    inputs = [
        used
        for part in plan.of(workflow)
        for tasks in part.lists
        for found in tasks.walk()
        for used in found.task.inputs
    ]
    hidden = {used.name for used in inputs if hidden_names(used.value)}
    first = next((part for part in plan.of(workflow) if part.setup), plan.of(workflow)[0])
    skipped = any(
        omission.reason == "undercloud" for part in plan.of(workflow) for omission in part.stage_omissions
    )
    return {
        "version": stored.MANIFEST_VERSION,
        "workflow": workflow.name,
        "digest": plan_digest(plan.of(workflow)),
        # A new UpdateIdentifier is a new update.
        "default_id": "-".join(filter(None, [workflow.name, *identifiers])),
        "open_parameters": sorted({used.name for used in inputs if used.source == "option"} - hidden),
        "order": places(plan, workflow),
        "site_roles": list(
            dict.fromkeys([*first.role.deployment.roles, *(role.name for role in plan.roles), EXTERNAL_ROLE])
        ),
        "fleet": [_member(role) for role in plan.roles],
        "roles": [_role(plan, writer) for writer in writers],
        "config_dir": first.role.deployment.config_dir,
        "folder_digest": first.role.deployment.folder_digest,
        "setup": {step.key.removesuffix("_variables"): step_path(first, step) for step in first.setup},
        "setup_modules": sorted({found.task.module for step in first.setup for found in step.occurrences()}),
        "excluded_hosts": list(first.role.deployment.excluded_hosts),
        "notes": [_UNDERCLOUD_NOTE] if skipped else [],
    }


def _member(role: Role) -> stored.MemberEntry:
    return {"name": role.name, "hosts": role.hosts, "services": list(role.services)}


def _role(plan: Plan, writer: StepWriter) -> stored.RoleEntry:
    procedure, role = writer.procedure, writer.procedure.role
    secrets = variables_for(role.variables)
    pins: list[stored.PinEntry] = [
        {
            "value": mask(pin.value),
            "origin": pin.occurrence.task.origin.portable,
            "path": mask(pin.path),
            "step": pin.step.id,
        }
        for pin in procedure.pins
        if pin.option == "compute" and pin.value is not None
    ]
    wanted = list(downloads(procedure))
    equal, former = released_digests(plan, procedure, published=writer.values is None)
    entry = {
        **_member(role),
        "digest": procedure_digest(procedure),
        "equal_digests": equal,
        "former_digests": former,
        "has_site_data": bool(site_data(procedure)),
        "strategy": procedure.strategy,
        "control_plane": role.control_plane,
        "from_roles_file": role.from_roles_file,
        "storage": list(role.storage),
        "drivers": drivers_of(role.services),
        "images": list(role.deployment.folder_images.get(role.name, ())),
        "logs_in": logs_in(procedure),
        "update_serial": role.update_serial,
        "upgrade_batch_size": role.upgrade_batch_size,
        "variables": in_templates(dict(role.variables)),
        "secrets": {variable: writer.values[name] for variable, name in secrets.items() if writer.values},
        "skipped_results": flow.skipped_results(procedure),
        "mentioned": sorted(name for name in flow.names_mentioned(procedure) if not hidden_names(name)),
        "overridden": flow.overridden_variables(procedure),
        "carried": flow.carried_variables(procedure),
        "foreign": sorted({use.variable for use in procedure.uses if not use.setter}),
        "needs": [*_needs(procedure), *(_vault_needs(procedure) if writer.values is None else ())],
        "needs_batches": next(_reasons_for_batches(procedure), ""),
        "includes": includes(procedure),
        "turn": turn_path(procedure),
        "steps": {step.id: _step(writer, step, wanted) for step in procedure.stages},
    }
    return cast(stored.RoleEntry, stored.with_pins(entry, pins))


def _reasons_for_batches(procedure: Procedure) -> Iterator[str]:
    """In a window each host runs on its own, where these mean something else, or end the playbook."""
    for _, found in procedure.all_occurrences():
        words = [
            word
            for owner in found.chain
            for word in _ACROSS_HOSTS
            if not is_false(owner.keywords.get(word, 0))
        ]
        words += [found.task.action] if found.task.action in ("add_host", "pause") else []
        if words and found.task.action != "debug" and False not in found.remaining_when:
            yield f"'{mask(found.task.label)}' ({found.task.origin.portable}) uses {words[0]}"


def _step(writer: StepWriter, step: Step, wanted: Iterable[Download]) -> dict[str, Any]:
    return {
        "file": step_path(writer.procedure, step),
        "tasks": list(task_entries(writer, step)),
        "units": [_unit(action) for action in writer.procedure.unit_actions if action.step is step],
        "others": [
            {
                "verb": verb,
                "kind": kind,
                "target": mask(target),
                "tags": sorted(found.tags),
                "when": _conditions(found),
            }
            for found in step.occurrences()
            for verb, kind, target in effects(found)
            if kind not in ("unit", "package") and not is_delegated(found)
        ],
        "downloads": [entry for it in wanted if it.step is step and not hidden_names(entry := _download(it))],
        "included": list(included_files(writer.procedure, step).values()),
    }


def _download(wanted: Download) -> stored.DownloadEntry:
    return {
        "kind": wanted.kind,
        "name": wanted.name,
        "how": dict(wanted.how),
        "scope": dict(wanted.scope),
        "tags": sorted(wanted.occurrence.tags),
        "when": list(wanted.when),
        "certain": wanted.certain,
    }


def _conditions(found: Occurrence) -> list[str]:
    return [mask(clause) for clause in found.remaining_when if isinstance(clause, str)]


def _unit(action: UnitAction) -> stored.UnitEntry:
    variable, items = loop_of(action.occurrence.task)
    return {
        "verb": action.verb,
        "unit": mask(action.unit),
        "tags": sorted(action.occurrence.tags),
        "when": _conditions(action.occurrence),
        "loop_variable": variable,
        "loop": mask(items) if has_jinja(action.unit) else None,
    }


def _needs(procedure: Procedure) -> Iterator[stored.NeedEntry]:
    changing = {name for _, found in procedure.all_occurrences() for name in variables_set(found.task)}
    changing |= {name for step in procedure.stages for name in step.variables}
    converging = {found.task for step, found in procedure.all_occurrences() if step.converges}
    for need in (*procedure.needs, *procedure.site_needs):
        yield {
            "kind": need.kind,
            "name": mask(need.name),
            "provider": need.provider,
            "to_parse": need.to_parse,
            "with_hosts": need.with_hosts,
            "users": [_user(user, changing, converges=user.task in converging) for user in need.users],
        }


def _vault_needs(procedure: Procedure) -> Iterator[stored.NeedEntry]:
    users: dict[str, list[stored.UserEntry]] = {name: [] for name in variables_for(procedure.role.variables)}
    for step, found in procedure.all_occurrences():
        held = [
            dict(step.variables),
            found.task.arguments,
            found.task.free_form,
            found.remaining_when,
            *(task.keywords for task in found.chain),
        ]
        for name in variables_for(held):
            users.setdefault(name, []).append(
                _user(Lineage(found.task, found.parents), (), converges=step.converges)
            )
    for name, readers in sorted(users.items()):
        yield {
            "kind": "variable",
            "name": name,
            "provider": "your vault",
            "to_parse": False,
            "with_hosts": False,
            "users": readers,
        }


def _user(user: Lineage, changing: Collection[str], *, converges: bool) -> stored.UserEntry:
    when = (
        _settled(user.remaining_when, {*changing, *local_names(user)}) if isinstance(user, Occurrence) else []
    )
    return {
        "origin": user.task.origin.portable,
        "tags": sorted(user.tags),
        "when": list(when),
        "converges": converges,
    }


def _settled(clauses: Iterable[str | bool], changing: Collection[str]) -> Iterator[str]:
    for clause in clauses:
        if isinstance(clause, str) and not hidden_names(clause):
            names = mentions(as_template(clause)).variables
            if not any(name in changing or is_supplied(name, ()) for name in names):
                yield clause
