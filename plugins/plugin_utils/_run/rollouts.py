"""The batches that a first run would cut from an inventory."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._errors import UpstepError
from ...module_utils._plan.batches import batches
from ...module_utils._plan.model import Plan, Procedure, Role
from ...module_utils._plan.workflows import BATCHED_LISTS
from ...module_utils._render.document import Rollouts
from ...module_utils._render.document_format import Rollout
from ...module_utils._render.manifest import member_entry, need_entries
from .exclusion import excluded_hosts
from .groups import lacking_groups, supplied_groups
from .options import read_pace
from .start import matching
from .variables import Variables


def rollouts(plan: Plan, variables: Variables) -> Rollouts:
    """``variables`` hold Ansible's groups and hostvars, and ansible_play_hosts_all for the hosts to count."""
    found = {}
    groups = variables.values["groups"]
    owners: dict[tuple[str, str], str] = {}
    for procedure in plan.procedures:
        workflow, role = procedure.workflow.name, procedure.role.name
        excluded = excluded_hosts(procedure.role.deployment.excluded_hosts, groups)
        chosen = set(variables.values["ansible_play_hosts_all"])
        members = [host for host in _members(procedure.role, variables) if host in chosen]
        hosts = [host for host in members if host not in excluded]
        for host in hosts:
            if (owner := owners.setdefault((workflow, host), role)) != role:
                raise UpstepError(
                    f"{host} is in both {owner} and {role}.", fix="Put each host in one role's group."
                )
        found[workflow, role] = _rollout(procedure, hosts, variables)
        if len(hosts) < len(members):
            found[workflow, role]["excluded"] = [host for host in members if host in excluded]
        if hosts:
            _refuse_lacking_groups(plan, procedure, _of_host(hosts[0], variables), variables)
    # With no host at all, as when the playbook has no inventory, the whole plan is what one wants to see.
    return {
        key: rollout for key, rollout in found.items() if rollout["batches"] or "excluded" in rollout
    } or found


def _refuse_lacking_groups(plan: Plan, procedure: Procedure, host: Variables, variables: Variables) -> None:
    if not procedure.site_needs:
        return
    groups = variables.values["groups"]
    members = {
        role.name: groups.get(role.name, []) if role.from_roles_file else _members(role, variables)
        for role in plan.roles
    }
    fleet = list(map(member_entry, plan.roles))
    known = {**supplied_groups(fleet, members, groups, ()), **groups}
    for error in lacking_groups(need_entries(procedure), known, host, host.items("upstep_provided")):
        raise error


def _of_host(name: str, variables: Variables) -> Variables:
    values = variables.values["hostvars"][name]
    return Variables(variables.templar.copy_with_new_env(available_variables=values), values)


def _members(role: Role, variables: Variables) -> list[str]:
    groups = variables.values["groups"]
    if role.from_roles_file:
        hosts = list(groups.get(role.name, ()))
        pattern = ",".join(variables.items("upstep_hosts"))
        wanted = set(matching(pattern, variables) if pattern else hosts)
        return [host for host in hosts if host in wanted]
    if role.hosts.lower() == "undercloud:undercloud":
        # Ansible warns of each name that is not there, and an undercloud goes by two.
        known = [name for name in role.hosts.split(":") if name in groups or name in groups["all"]]
        return matching(":".join(known), variables) if known else []
    return matching(role.hosts, variables)


def _rollout(procedure: Procedure, hosts: Sequence[str], variables: Variables) -> Rollout:
    if not hosts:
        return {"strategy": procedure.strategy, "batches": [], "early_batches": {}}
    role = procedure.role
    pace = read_pace(
        _of_host(hosts[0], variables),
        role.name,
        workflow=procedure.workflow.name,
        strategy=procedure.strategy,
        update_serial=role.update_serial,
    )
    rolling = pace.strategy == "rolling"
    given = {"upgrade_batch_tasks": role.upgrade_batch_size}
    return {
        "strategy": pace.strategy,
        "batches": batches(hosts, size=pace.batch, canary=pace.canary) if rolling else [list(hosts)],
        "early_batches": {
            step.key: batches(hosts, size=given.get(step.key) or (pace.batch if rolling else 1), canary=0)
            for step in procedure.steps
            if step.key in BATCHED_LISTS
        },
    }
