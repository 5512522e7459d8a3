"""Begin a run: get the plan, and match its roles with the inventory."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path

from ...module_utils._errors import UpstepError
from ...module_utils._plan.batches import amount
from ...module_utils._plan.workflows import WORKFLOWS, Workflow, phase_of
from ...module_utils._render.manifest_format import Manifest, MemberEntry
from .command import safe_command
from .lock import new_holder
from .planning import open_manifest, render_workflow
from .report import report_path
from .state import Run, Settings
from .supplied import bootstrap_nodes, sees_beyond_its_text
from .variables import Variables


def start(variables: Variables, *, workflow: str, rendered: str, check_mode: bool) -> Run:
    run = Run.begin()
    findings = [] if rendered else render_workflow(variables, workflow, run.folder)
    folder = Path(rendered or run.folder / workflow)
    manifest = open_manifest(folder)
    members = {
        member["name"]: _members(member, manifest, variables)
        for member in (*manifest["fleet"], *manifest["roles"])
    }
    hosts = _hosts_of_run(manifest, members, variables)
    found = [finding for finding in findings if {role for _, role in finding.places} & set(hosts.values())]
    if errors := [str(finding) for finding in found if finding.blocks]:
        raise UpstepError(
            "\n".join([*errors, "Mend these errors, or pass one by adding its rule to upstep_accept."])
        )
    _check_approval(manifest, variables)
    run_id = variables.text("upstep_id", manifest["default_id"])
    settings = Settings(
        workflow=manifest["workflow"],
        id=run_id,
        digest=manifest["digest"],
        folder=str(folder),
        holder=new_holder(variables, workflow=manifest["workflow"], run_id=run_id),
        started=time.time(),
        command=safe_command(manifest["open_parameters"]),
        report=report_path(variables),
        check_mode=check_mode,
        phases=_phases(WORKFLOWS[manifest["workflow"]], variables),
        max_failures=amount(
            variables.get("upstep_max_failures", 0), of=len(hosts), name="upstep_max_failures"
        ),
        take_over=variables.flag("upstep_take_over"),
        start_over=variables.flag("upstep_start_over"),
        accept_changed_plan=variables.flag("upstep_accept_changed_plan"),
        provided=variables.items("upstep_provided"),
        members=members,
        hosts=hosts,
    )
    if idle := [role["name"] for role in manifest["roles"] if role["steps"] and not members[role["name"]]]:
        settings.warnings.append(f"The inventory has no hosts for {', '.join(idle)}.")
    if count := sum(finding.severity == "warning" and not finding.accepted for finding in found):
        settings.warnings.append(f"The plan has {count} warning(s), which upstep.openstack.plan shows.")
    run.store("settings", asdict(settings))
    run.store("manifest", manifest)
    run.store("bootstrap", _bootstrap_nodes(manifest, members, variables))
    return run


def matching(pattern: str, variables: Variables) -> list[str]:
    """The inventory's hosts that match, whatever --limit says."""
    hosts = variables.render("{{ query('ansible.builtin.inventory_hostnames', pattern) }}", pattern=pattern)
    return list(hosts or (["localhost"] if pattern == "localhost" else []))


def _members(member: MemberEntry, manifest: Manifest, variables: Variables) -> list[str]:
    pattern = member["hosts"]
    if member["name"] not in [other["name"] for other in manifest["fleet"]]:
        pattern = variables.text("upstep_external_hosts", pattern)
    elif pattern != member["name"]:
        pattern = ",".join(variables.items("upstep_hosts")) or pattern
    elif pattern not in variables.values["groups"]:
        return []
    # Ansible warns of each group that is not there, and an undercloud goes by two names.
    known = [name for name in pattern.split(":") if name in variables.values["groups"]]
    return matching(
        ":".join(known) if known and pattern.lower() == "undercloud:undercloud" else pattern, variables
    )


def _hosts_of_run(manifest: Manifest, members: dict[str, list[str]], variables: Variables) -> dict[str, str]:
    selected = set(variables.values["ansible_play_hosts_all"])
    chosen = ",".join(variables.items("upstep_hosts"))
    if chosen and any(role["from_roles_file"] for role in manifest["roles"]):
        selected &= set(matching(chosen, variables))
    hosts: dict[str, str] = {}
    for role in manifest["roles"]:
        for host in members[role["name"]]:
            if host in selected and hosts.setdefault(host, role["name"]) != role["name"]:
                raise UpstepError(
                    f"{host} is in both {hosts[host]} and {role['name']}.",
                    fix="Put each host in one role's group.",
                )
    if not hosts:
        wanted = ", ".join(f"{role['name']} (hosts {role['hosts']})" for role in manifest["roles"])
        raise UpstepError(
            f"No host matches: {wanted}.",
            fix="Check the inventory, --limit and upstep_hosts. "
            "A role from a roles file runs on the group of its name.",
        )
    return hosts


def _check_approval(manifest: Manifest, variables: Variables) -> None:
    if variables.get("upstep_approved_digest") is None:
        return
    approved = variables.text("upstep_approved_digest", "none", role=manifest["workflow"])
    if approved != manifest["digest"]:
        raise UpstepError(
            f"This plan ({manifest['digest']}) is not the one that was approved ({approved}).",
            fix="Run upstep.openstack.plan again, and have its plan approved.",
        )


def _phases(workflow: Workflow, variables: Variables) -> list[str]:
    phases = [phase_of(name) for name in variables.items("upstep_phases")]
    if unknown := [name for name in phases if name not in workflow.phases]:
        raise UpstepError(
            f"upstep_phases has '{unknown[0]}'.", fix=f"Choose among {', '.join(workflow.phases)}."
        )
    return phases or list(workflow.phases)


def _bootstrap_nodes(manifest: Manifest, members: dict[str, list[str]], variables: Variables) -> list[str]:
    roles = manifest["roles"]
    matters = manifest["workflow"] == "fast_forward" or any(
        sees_beyond_its_text(role) or any("bootstrap" in name for name in role["mentioned"]) for role in roles
    )
    if not matters:
        return [min(hosts) for hosts in members.values() if hosts]
    return [
        host for hosts in members.values() for host in bootstrap_nodes(hosts, variables.values["hostvars"])
    ]
