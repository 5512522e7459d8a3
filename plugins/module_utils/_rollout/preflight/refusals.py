"""The reasons for which pre-flight refuses a run, before any host is changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._base.errors import UpstepError
from ..._base.phrases import named
from ..._model import settings as table
from ..._model.manifest import NeedEntry, UserEntry
from ..._model.stages import HEALTH
from ..._model.tripleo import other_spellings
from ..._model.workflows import CONVERGE
from ..controller import Controller
from ..host.lock import process_table
from ..host.model import Host
from ..state import Prospect, Run
from ..variables import Variables
from .groups import lacking_groups


def _lacking(need: NeedEntry, users: Sequence[UserEntry]) -> UpstepError:
    where = f" ({users[0]['origin']})" if users else ""
    source = f"It comes from {need['provider']}." if need["provider"] else "Check its name, or install it."
    if need["kind"] == "variable":
        source += " If an earlier role or hook sets it, list it in upstep_provided."
    return UpstepError(f"The {need['kind']} {need['name']} is missing{where}.", fix=source)


def _misspelt(need: NeedEntry, users: Sequence[UserEntry], controller: Controller) -> UpstepError | None:
    for name in other_spellings(need["name"]) if need["kind"] == "role" else ():
        if controller.has("role", name):
            return UpstepError(
                f"The role {need['name']} is missing ({users[0]['origin']}), but {name} is installed.",
                fix="Install the roles of the templates' own release, or link the one name to the other.",
            )
    return None


def _selected_users(run: Prospect, need: NeedEntry) -> list[UserEntry]:
    return [
        user for user in need["users"] if need["to_parse"] or run.settings.selection.selects(user["tags"])
    ]


def _needs(run: Prospect, hosts: Sequence[Host]) -> list[NeedEntry]:
    """Of their role, less what only the folder's converge needs if they converge by other means."""
    needs = run.role(hosts[0].role)["needs"]
    if any(host.converges_from_folder for host in hosts):
        return needs
    left = [(need, [user for user in need["users"] if not user["converges"]]) for need in needs]
    return [{**need, "users": users} for need, users in left if users or not need["users"]]


def _without_folder(run: Prospect, host: Host, need: NeedEntry) -> Iterator[UpstepError]:
    work = "the external deploy steps" if run.workflow.external else "its playbook's own preparation"
    message = f"Without a config-download folder, this workflow cannot run {work} (of {need['provider']})."
    if _selected_users(run, need) and need["name"] in run.settings.provided:
        host.warnings.append(f"{message} upstep_provided says that you see to it.")
    elif _selected_users(run, need):
        yield UpstepError(
            message,
            fix=f"Set upstep_config_dir. If you do it yourself, add {need['name']} to upstep_provided.",
        )


def for_host(
    run: Prospect, host: Host, variables: Variables, supplied: Mapping[str, Any]
) -> Iterator[UpstepError]:
    role, settings, workflow = run.role(host.role), run.settings, run.workflow
    needs = _needs(run, [host])
    yield from lacking_groups(
        needs, variables.values["groups"], variables, settings.provided, settings.selection
    )
    for need in needs:
        if need["kind"] == "folder":
            yield from _without_folder(run, host, need)
        if need["kind"] == "variable" and not any(
            need["name"] in known for known in (variables.values, supplied, settings.provided)
        ):
            users = [
                user for user in _selected_users(run, need) if variables.holds(user["when"]) is not False
            ]
            if users or not need["users"]:
                yield _lacking(need, users)
    if not (run.settings.selection.is_ordinary and workflow.post_list):
        return
    goes_on = workflow.phases[-1] in settings.phases
    crosses = goes_on and bool(set(settings.phases) - {CONVERGE, workflow.phases[-1]})
    waived = variables.read(table.CONVERGE, role=host.role)
    if (
        role["from_roles_file"]
        and crosses
        and CONVERGE in settings.phases
        and not (waived or CONVERGE in host.options.hooks or host.converges_from_folder)
    ):
        before = ",".join(workflow.phases[:-2])
        yield UpstepError(
            "Nothing is set to converge it, and new packages on old configuration are dangerous.",
            fix="Set upstep_config_dir to a config-download folder, or upstep_converge_tasks to a task "
            "file; or stop for your own deploy with "
            f"upstep_phases={before}; or set upstep_converge=none.",
        )
    elif role["from_roles_file"] and crosses and CONVERGE not in settings.phases and not waived:
        yield UpstepError(
            "upstep_phases passes over converge.", fix="Add it, stop before it, or set upstep_converge=none."
        )


def unguarded_storage(run: Prospect, host: Host) -> Iterator[UpstepError]:
    """Asked once the drivers have looked for their clusters."""
    rolls = (
        host.options.strategy == "rolling" and run.settings.selection.is_ordinary and run.workflow.is_guarded
    )
    storage = run.role(host.role)["storage"] if rolls and not host.options.health["commands"] else ()
    if any(not any(driver.guards(service) for driver in host.drivers) for service in storage):
        yield UpstepError(
            f"It holds data ({', '.join(storage)}), and the {HEALTH} gate cannot tell when it is safe again.",
            fix="Set upstep_health_commands to a check of the storage's health, or give it a driver.",
        )


def for_twins(hosts: Sequence[Host]) -> Iterator[UpstepError]:
    """Stand-ins on the controller itself are told apart by their state folders."""
    names: dict[tuple[str, str], list[str]] = {}
    for host in (host for host in hosts if host.machine):
        folder = host.options.state_dir if host.machine == process_table() else ""
        names.setdefault((host.machine, folder), []).append(host.name)
    for twins in (twins for twins in names.values() if len(twins) > 1):
        yield UpstepError(
            f"{named(twins)} are one machine, which would run its tasks twice.",
            fix="Keep one name for it in the inventory, or correct the addresses.",
        )


def for_role(run: Prospect, hosts: Sequence[Host], variables: Variables) -> Iterator[UpstepError]:
    """``hosts`` are this run's hosts of one role."""
    name = hosts[0].role
    role, members = run.role(name), run.settings.members[name]
    expected = variables.read(table.EXPECTED_HOSTS, role=name)
    if expected and expected != len(members):
        yield UpstepError(
            f"The inventory has {len(members)} of its hosts, and upstep_expected_hosts says {expected}.",
            fix="If the job is sliced, set its slice count to 1. Or correct the inventory or the number.",
        )
    if hosts[0].options.strategy == "lockstep" and not variables.read(table.ALLOW_PARTIAL_LOCKSTEP):
        if left_out := sorted(set(members) - {host.name for host in hosts} - set(run.settings.excluded)):
            yield UpstepError(
                f"It runs in lockstep, and the limit leaves out {', '.join(left_out)}.",
                fix="Include all its hosts, or set upstep_allow_partial_lockstep=true.",
            )
        if not expected and (variables.text("awx_job_id") or variables.text("tower_job_id")):
            yield UpstepError(
                "It runs in lockstep, and a job cannot see whether slicing has hidden some of its hosts.",
                fix=f"Say how many it has, as in upstep_expected_hosts: {{{name}: 3}}.",
            )
    states = {host.state for host in hosts}
    if (
        hosts[0].options.strategy == "lockstep"
        and "ansible_limit" in role["mentioned"]
        and {"already-done", "untouched"} <= states
    ):
        yield UpstepError(
            f"Its tasks count the hosts in ansible_limit, and some have finished '{run.settings.id}'.",
            fix="Give each stage of a staged upgrade its own upstep_id, so that all its hosts run.",
        )
    mixed = hosts[0].options.strategy == "rolling" and len(members) > 1 and run.settings.workflow == "upgrade"
    for hazard in role["rolling_hazards"] if mixed else ():
        if hazard["rule"] not in variables.read(table.ACCEPT):
            yield UpstepError(hazard["message"], fix=hazard["fix"])


def not_installed(run: Prospect, hosts: Sequence[Host], controller: Controller) -> list[UpstepError]:
    """What the controller lacks for these hosts of one role."""
    return [
        _misspelt(need, users, controller) or _lacking(need, users)
        for need in _needs(run, hosts)
        if need["kind"] not in ("variable", "group", "folder") and need["name"] not in run.settings.provided
        if (users := _selected_users(run, need)) and not controller.has(need["kind"], need["name"])
    ]


def for_controller(run: Run, hosts: Sequence[Host], controller: Controller) -> Iterator[UpstepError]:
    """Once it lacks nothing, whether Ansible can load their task files."""
    yield from (lacking := not_installed(run, hosts, controller))
    stages, steps = (
        dict.fromkeys(stage for host in hosts for stage in host.stages),
        run.role(hosts[0].role)["steps"],
    )
    paths = [stage.file for stage in stages if stage.file]
    paths += [
        f"{run.settings.folder}/{path}"
        for stage in stages
        if stage.id in steps
        for path in steps[stage.id]["included"]
    ]
    for path in (
        ()
        if lacking
        else dict.fromkeys([*paths, *(path for host in hosts for path in host.options.hooks.values())])
    ):
        try:
            controller.load(path)
        except UpstepError as error:
            yield error
