"""The decisions of the finalize playbook. They end in a run like any other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.drivers import OWN_ROLES
from ..._model.manifest import without_plan
from ..._model.stages import AFTER_HOST, BEFORE_HOST, LOCKSTEP, ROLLING, SINGLY
from ..._model.workflows import FINALIZE
from ..._rollout.drivers import driver_names
from ..._rollout.options import read_options
from ..._rollout.preflight.matching import matching
from ..._rollout.preflight.start import Given, open_run
from ..._rollout.preflight.survey import checked
from ..._rollout.variables import Variables, plain
from . import finalize, restarts
from .host import KINDS
from .task import Task

# Every host with nova runs one of these, as a rule, and only they are worth taking out of service.
_HOOKED = ("api", "compute")
_COMPUTE_GROUPS = ("Compute", "nova_compute")
# Whatever the computes' batch is, the other control services must go on serving.
_PACES = {
    "finalize unpin": LOCKSTEP,
    **{f"finalize {kind}": ROLLING if kind == "compute" else SINGLY for kind in KINDS},
    "finalize migrate": LOCKSTEP,
}


def begin_finalize(task: Task) -> dict[str, Any]:
    task.check_settings()
    forwarded = task.variables.read(table.WORKFLOW) == ["fast_forward"]
    return {"workflow": "fast_forward" if forwarded else "upgrade"}


def is_real(task: Task) -> dict[str, Any]:
    return {"real": "nova" in driver_names(task.variables, task.variables.get("upstep_journal")["role"])}


def survey_host(task: Task, record: str, real: bool) -> dict[str, Any]:
    variables = task.variables
    journal, host = variables.get("upstep_journal"), task.fact("nova_host_facts")
    paths = [*journal["pin_files"], *task.items("nova_upgrade_levels_paths")]
    stored, *pins = task.shell("nova_finalize", "leftovers.sh", record, *paths).splitlines() or [""]
    pending = restarts.pending_units(stored, host, upgrade_id=journal["id"], pinned=bool(pins), path=record)
    (role,) = without_plan(FINALIZE.name, [journal["role"]])["roles"]
    hooks = checked(read_options(variables, role, FINALIZE.name)).hooks
    return {
        **{key: host[key] for key in ("kinds", "names", "code", "units", "running_units", "silent_engines")},
        "journal": {key: journal[key] for key in ("state", "id", "role")},
        "real": real,
        "pins": list(dict.fromkeys(pins)),
        "pending": pending,
        "resumed": bool(stored),
        "begun": restarts.has_begun(stored, journal["id"]),
        "record": {"version": restarts.RECORD_VERSION, "id": journal["id"]},
        "restarts": {
            kind: {
                "units": [unit for unit in pending if pending[unit] == kind],
                "pending_after": {unit: its for unit, its in pending.items() if its in KINDS[index + 1 :]},
                "before": hooks.get(BEFORE_HOST, "") if kind in _HOOKED else "",
                "after": hooks.get(AFTER_HOST, "") if kind in _HOOKED else "",
            }
            for index, kind in enumerate(KINDS)
        },
    }


def decide(task: Task) -> dict[str, Any]:
    variables = task.variables
    hostvars = variables.values["hostvars"]
    read = [
        name for name in plain(variables.values["ansible_play_batch"]) if name not in _excluded(variables)
    ]
    hosts = {name: plain(hostvars[name]["__nova_finalize_host"]) for name in read}
    real = [name for name, host in hosts.items() if host["real"]]
    fleet = plain(hostvars[real[0]]["nova_host_fleet"]) if real else {}
    verdict = finalize.check_unseen(
        _unseen(variables, hosts), accept_down=variables.read(table.NOVA_ACCEPT_DOWN)
    )
    verdict += finalize.check_journals(hosts, accept_untouched=variables.read(table.NOVA_ACCEPT_UNTOUCHED))
    verdict += finalize.check_restarts(hosts)
    if real:
        verdict += finalize.check_records(hosts, fleet)
    if verdict.refusals:
        raise UpstepError("\n".join(["finalize refuses. No host was changed.", *verdict.refusals]))
    upgrade_id = next(iter(finalize.upgrade_ids(hosts)), "upgrade")
    _begin_run(task, upgrade_id, hosts, fleet.get("control", ""))
    # A unit that died in an earlier finalize may be the API itself.
    check_api = bool(real) and not any(host["resumed"] for host in hosts.values())
    return {"id": upgrade_id, "check_api": check_api, "warnings": verdict.warnings}


def _begin_run(task: Task, upgrade_id: str, found: Mapping[str, Any], control: str) -> None:
    if control and control not in found:
        raise UpstepError(
            f"{control} runs the migrations, and is not in this run.", fix="Add it to upstep_hosts."
        )
    roles = {name: host["journal"]["role"] for name, host in found.items()}
    stages = {name: list(_stages(host, migrates=name == control)) for name, host in found.items()}
    manifest = without_plan(FINALIZE.name, dict.fromkeys(roles.values()), turn="turn.yml", paces=_PACES)
    unpinned = sum(bool(host["pins"]) for host in found.values())
    restarted = sum(len(host["pending"]) for host in found.values())
    manifest["notes"].append(f"Hosts to unpin: {unpinned}. Services to restart: {restarted}.")
    folder, given = str(OWN_ROLES / "nova_finalize/tasks"), Given(upgrade_id, roles, stages)
    open_run(task.new_run(), manifest, folder, task.variables, task.controller, given=given)


def _unseen(variables: Variables, hosts: Mapping[str, Any]) -> list[str]:
    """The hosts that --limit, upstep_hosts or a failure has kept from this run."""
    groups = variables.values["groups"]
    pattern = variables.given(table.HOSTS)
    undercloud = {*groups.get("undercloud", ()), *groups.get("Undercloud", ())}
    meant = matching(pattern, variables) if pattern else set(groups["all"]) - undercloud
    roles = {*_COMPUTE_GROUPS, *(host["journal"]["role"] for host in hosts.values())} - {"all"}
    return sorted(
        {*meant, *(name for role in roles for name in groups.get(role, ()))} - {*hosts, *_excluded(variables)}
    )


def _excluded(variables: Variables) -> list[str]:
    return list(variables.get("__upstep_scope", {"excluded": []})["excluded"])


def _stages(host: Mapping[str, Any], *, migrates: bool) -> Iterator[str]:
    """The record on the host says what is left, and not the journal: a pin may have come back."""
    wanted = {"unpin": bool(host["pins"] or host["pending"])}
    wanted |= {kind: kind in host["pending"].values() for kind in KINDS} | {"migrate": migrates}
    return (f"finalize {name}" for name, is_wanted in wanted.items() if is_wanted)
