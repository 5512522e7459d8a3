"""Begin a run: read what holds for all of it, and match the plan's roles with the inventory."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.manifest import Manifest
from ..._model.settings_types import amount
from ..._model.workflows import FINALIZE, VALIDATION_TAG, WORKFLOWS
from ..controller import Controller
from ..host.lock import new_holder
from ..report import report_path
from ..state import Settings
from ..variables import Variables, key_of, plain
from ..wording import named
from .agreement import for_plan
from .exclusion import excluded_hosts
from .groups import supplied_groups
from .matching import hosts_of_run, members_of
from .supplied import bootstrap_nodes

if TYPE_CHECKING:
    from ..._checks.finding import Finding


def common_settings(
    variables: Variables, controller: Controller, manifest: Manifest, run_id: str, hosts: Mapping[str, str]
) -> Settings:
    """Those that finalize has too."""
    workflow = WORKFLOWS.get(manifest["workflow"], FINALIZE)
    return Settings(
        workflow=workflow.name,
        id=run_id,
        hosts=dict(hosts),
        holder=new_holder(variables, workflow=workflow.name, run_id=run_id),
        started=time.time(),
        command=controller.command(manifest["open_parameters"]),
        report=report_path(variables),
        check_mode=bool(variables.values["ansible_check_mode"]),
        take_over=variables.read(table.TAKE_OVER),
        stop_file=variables.read(table.STOP_FILE),
        deadline=variables.read(table.DEADLINE),
        selection=controller.selection,
        phases=list(workflow.phases),
        limit=list(hosts),
        agreed=variables.agreed,
    )


def settings_for(
    manifest: Manifest, findings: Sequence[Finding], variables: Variables, controller: Controller
) -> Settings:
    (agreement,) = for_plan([manifest], variables, controller)
    variables = agreement.variables
    groups, members = variables.values["groups"], members_of(manifest, variables)
    excluded, matched = (
        excluded_hosts(manifest["excluded_hosts"], groups),
        hosts_of_run(manifest, members, variables),
    )
    hosts = {host: role for host, role in matched.items() if host not in excluded}
    if not hosts:
        wanted = ", ".join(f"{role['name']} (hosts {role['hosts']})" for role in manifest["roles"])
        raise UpstepError(
            f"The site excludes every host of this run: {named(list(matched))}."
            if matched
            else f"No host matches: {wanted}.",
            fix="Check the inventory, --limit and upstep_hosts. "
            "A role from a roles file runs on the group of its name.",
        )
    found = [finding for finding in findings if {role for _, role in finding.places} & set(hosts.values())]
    if errors := [str(finding) for finding in found if finding.blocks]:
        raise UpstepError(
            "\n".join([*errors, "Mend these errors, or pass one by adding its rule to upstep_accept."])
        )
    validating = variables.flag("__upstep_validate")
    if not validating:
        _check_approval(manifest, variables)
    if manifest["config_dir"]:
        _check_plugins(manifest, variables, controller)
    settings = common_settings(
        variables, controller, manifest, variables.read(table.ID) or manifest["default_id"], hosts
    )
    if WORKFLOWS[settings.workflow].external:
        # The external tasks hand the limit on to ceph-ansible, so there it has the overcloud's hosts too.
        selected = set(variables.values["ansible_play_hosts_all"]) - {*excluded, *hosts}
        settings.limit += [host for host in plain(groups["all"]) if host in selected]
    if variables.flag("__upstep_only_prefetch") or key_of(table.PREFETCH) in variables.agreed:
        settings.only_prefetch, settings.report = (
            True,
            settings.report.removesuffix(".json") + "-prefetch.json",
        )
    usable = {role: [host for host in names if host not in excluded] for role, names in members.items()}
    settings = replace(
        settings,
        digest=manifest["digest"],
        config_dir=manifest["config_dir"],
        phases=_phases(settings.phases, variables),
        max_failures=amount(variables.read(table.MAX_FAILURES), of=len(hosts)),
        start_over=variables.read(table.START_OVER),
        accept_changed_plan=variables.read(table.ACCEPT_CHANGED_PLAN),
        id_is_named=bool(variables.read(table.ID)),
        limited="ansible_limit" in variables.values,
        provided=variables.read(table.PROVIDED),
        members=members,
        bootstrap=bootstrap_nodes(manifest, usable, variables.values["hostvars"]),
        excluded=excluded,
        passed_over={host: role for host, role in matched.items() if host in excluded},
        groups=supplied_groups(manifest["fleet"], members, groups, excluded),
        warnings=[*manifest["notes"], *agreement.warnings, *_warnings(manifest, members, found)],
    )
    return _for_validation(settings) if validating else settings


def _for_validation(settings: Settings) -> Settings:
    """As in check mode nothing is locked or recorded, and as under --tags nothing converges or restarts."""
    return replace(
        settings,
        validating=True,
        check_mode=True,
        only_prefetch=False,
        selection=replace(settings.selection, only=settings.selection.only | {VALIDATION_TAG}),
        phases=list(WORKFLOWS[settings.workflow].phases),
        max_failures=len(settings.hosts),
    )


def _warnings(
    manifest: Manifest, members: Mapping[str, Sequence[str]], findings: Sequence[Finding]
) -> list[str]:
    warned = [finding for finding in findings if finding.severity == "warning" and not finding.accepted]
    idle = [role["name"] for role in manifest["roles"] if role["steps"] and not members[role["name"]]]
    return [
        *([f"The inventory has no hosts for {', '.join(idle)}."] if idle else ()),
        *(finding.message for finding in warned if finding.rule == "folder-differs"),
        *([f"The plan has {len(warned)} warning(s), which upstep.openstack.plan shows."] if warned else ()),
    ]


def _check_plugins(manifest: Manifest, variables: Variables, controller: Controller) -> None:
    """The folder's variables are loaded before pre-flight has looked for anything."""
    broken = list(controller.broken_plugins(manifest["config_dir"]))
    if broken and "tripleo-ansible" not in variables.read(table.PROVIDED):
        raise UpstepError(
            " ".join(broken),
            fix="Run on ansible-core 2.16 with Python 3.10 or 3.11, where tripleo-ansible works. "
            "If the plan never reaches that plugin, add tripleo-ansible to upstep_provided.",
        )
    for module in manifest["setup_modules"]:
        if not controller.has("module", module):
            raise UpstepError(
                f"The module {module} is missing, with which the config-download folder loads its variables.",
                fix="Install tripleo-ansible, and add its plugins and roles to Ansible's paths.",
            )


def _check_approval(manifest: Manifest, variables: Variables) -> None:
    digests = variables.given(table.APPROVED_DIGEST)
    if digests is None:
        return
    approved = digests.get(manifest["workflow"], digests.get("default", "none"))
    if approved != manifest["digest"]:
        raise UpstepError(
            f"This plan ({manifest['digest']}) is not the one that was approved ({approved}).",
            fix="Run upstep.openstack.plan again, and have its plan approved.",
        )


def _phases(known: list[str], variables: Variables) -> list[str]:
    phases = variables.read(table.PHASES)
    if unknown := [name for name in phases if name not in known]:
        raise UpstepError(f"upstep_phases has '{unknown[0]}'.", fix=f"Choose among {', '.join(known)}.")
    return phases or known
