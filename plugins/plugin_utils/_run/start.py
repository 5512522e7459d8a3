"""Begin a run: get the plan, and match its roles with the inventory."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path

from ...module_utils._errors import UpstepError
from ...module_utils._plan.batches import amount
from ...module_utils._plan.workflows import WORKFLOWS, Workflow, phase_of
from ...module_utils._render.manifest_format import Manifest, MemberEntry
from .._ansible.plays import add_plugins
from .._ansible.plugins import broken_plugins
from .._installed import is_installed
from .command import safe_command
from .exclusion import excluded_hosts
from .lock import new_holder
from .planning import folder_of, open_manifest, render_workflow
from .report import report_path
from .schedule import named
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
    config_dir = folder_of(manifest, variables, rendered=folder) if rendered else manifest["config_dir"]
    excluded = excluded_hosts(manifest["excluded_hosts"], variables.values["groups"])
    matched = _hosts_of_run(manifest, members, variables)
    hosts = {host: role for host, role in matched.items() if host not in excluded}
    if not hosts:
        raise UpstepError(
            f"The site excludes every host of this run: {named(list(matched))}.",
            fix="Check --limit, DeploymentServerBlacklist and excluded_overcloud.",
        )
    found = [finding for finding in findings if {role for _, role in finding.places} & set(hosts.values())]
    if errors := [str(finding) for finding in found if finding.blocks]:
        raise UpstepError(
            "\n".join([*errors, "Mend these errors, or pass one by adding its rule to upstep_accept."])
        )
    _check_approval(manifest, variables)
    if config_dir:
        _check_plugins(manifest, config_dir, variables)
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
        limited="ansible_limit" in variables.values,
        id_is_named=bool(variables.text("upstep_id")),
        config_dir=config_dir,
        excluded=excluded,
        passed_over={host: role for host, role in matched.items() if host in excluded},
        limit=_limit(manifest, hosts, excluded, variables),
        warnings=list(manifest["notes"]),
    )
    if idle := [role["name"] for role in manifest["roles"] if role["steps"] and not members[role["name"]]]:
        settings.warnings.append(f"The inventory has no hosts for {', '.join(idle)}.")
    settings.warnings += [
        finding.message for finding in found if finding.rule == "folder-differs" and not finding.accepted
    ]
    if count := sum(finding.severity == "warning" and not finding.accepted for finding in found):
        settings.warnings.append(f"The plan has {count} warning(s), which upstep.openstack.plan shows.")
    run.store("settings", asdict(settings))
    run.store("manifest", manifest)
    usable = {role: [host for host in names if host not in excluded] for role, names in members.items()}
    run.store("bootstrap", _bootstrap_nodes(manifest, usable, variables))
    return run


def _limit(manifest: Manifest, hosts: dict[str, str], excluded: list[str], variables: Variables) -> list[str]:
    """The external tasks hand it on to ceph-ansible, so there it has the overcloud's hosts too."""
    if not WORKFLOWS[manifest["workflow"]].external:
        return list(hosts)
    selected = set(variables.values["ansible_play_hosts_all"]) - set(excluded)
    return list(
        dict.fromkeys([*hosts, *(host for host in variables.values["groups"]["all"] if host in selected)])
    )


def _check_plugins(manifest: Manifest, config_dir: str, variables: Variables) -> None:
    """The folder's variables are loaded before pre-flight has looked for anything."""
    add_plugins(config_dir)
    if "tripleo-ansible" not in variables.items("upstep_provided") and (broken := list(broken_plugins())):
        raise UpstepError(
            " ".join(broken),
            fix="Run on ansible-core 2.16 with Python 3.10 or 3.11, where tripleo-ansible works. "
            "If the plan never reaches that plugin, add tripleo-ansible to upstep_provided.",
        )
    for module in manifest["setup_modules"]:
        if not is_installed("module", module):
            raise UpstepError(
                f"The module {module} is missing, with which the config-download folder loads its variables.",
                fix="Install tripleo-ansible, and add its plugins and roles to Ansible's paths.",
            )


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
