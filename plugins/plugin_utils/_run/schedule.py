"""The order of the run: waves, each a play, cut into batches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...module_utils._errors import UpstepError
from ...module_utils._plan.batches import batches
from . import refusals
from .sameness import stale_hosts
from .state import Host, Run
from .variables import Variables
from .way import BEGIN, all_stages

Batches = list[list[str]]
_NAMES_SHOWN = 6


def named(hosts: Sequence[str]) -> str:
    more = len(hosts) - _NAMES_SHOWN
    return ", ".join(hosts[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def grouped(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each text, naming all the hosts that it is about."""
    hosts: dict[str, list[str]] = {}
    for host, text in pairs:
        hosts.setdefault(text, []).append(host)
    return [f"{named(names)}: {text}" for text, names in hosts.items()]


def _by_role(hosts: Iterable[Host]) -> list[list[Host]]:
    roles: dict[str, list[Host]] = {}
    for host in hosts:
        roles.setdefault(host.role, []).append(host)
    return list(roles.values())


def approve(run: Run, variables: Variables, parse: Callable[[str], None]) -> None:
    """Refuse the run with all its problems at once, or fix its order."""
    hosts, reached = run.hosts(), set(variables.values["ansible_play_batch"])
    failed_together = any(host.failed_its_batch for host in hosts)
    for host in hosts:
        if host.name not in reached and not (failed_together and host.surveyed):
            host.state = "unreachable"
            host.problems = ["It cannot be reached.\n  Fix: Bring it back, or leave it out with --limit."]
            run.save(host)
    problems = grouped((host.name, problem) for host in hosts for problem in host.problems)
    problems += grouped((name, str(error)) for name, error in stale_hosts(run, hosts))
    for members in _by_role(host for host in hosts if host.surveyed):
        if busy := [host for host in members if host.pending]:
            everyone = [host for host in hosts if host.role == members[0].role]
            found = [
                *(refusals.for_role(run, members, variables) if len(members) == len(everyone) else ()),
                *refusals.for_controller(run, busy, variables.text("playbook_dir"), parse),
            ]
            problems += [f"Role {members[0].role}: {error}" for error in found]
    if problems:
        raise UpstepError("\n".join(["Pre-flight refuses the run. No host was changed.", *problems]))
    waves = [stage.id for stage in all_stages(run) if stage.own_wave] + ["lockstep", "rolling"]
    run.store(
        "waves",
        {wave: _batches(run, wave, [host for host in hosts if wave in host.pending]) for wave in waves},
    )


def _batches(run: Run, wave: str, hosts: list[Host]) -> Batches:
    if wave == "lockstep":
        return [[host.name for host in hosts]] if hosts else []
    cut: Batches = []
    for members in _by_role(hosts):
        first, role = members[0], run.role(members[0].role)
        # A host that is half-way may have its services down, so it goes first.
        names = [host.name for host in sorted(members, key=lambda host: host.state == "untouched")]
        if wave == "rolling":
            cut += batches(names, size=first.batch_size, canary=first.canary)
        else:
            given = role["upgrade_batch_size"] if wave.startswith("upgrade_batch_tasks") else None
            cut += batches(
                names, size=given or (1 if first.strategy == "lockstep" else first.batch_size), canary=0
            )
    return cut


def wave_batches(run: Run, wave: str) -> Batches:
    """Less the hosts that have failed in an earlier wave; none once the run is halted."""
    cut: Batches = [] if run.halted else run.load("waves", {}).get(wave, [])
    left = [[name for name in batch if run.host(name).pending] for batch in cut]
    return [batch for batch in left if batch]


def batch_stages(run: Run, wave: str, hosts: Sequence[Host]) -> list[str]:
    pending = {stage for host in hosts for stage in host.pending.get(wave, ())}
    return [BEGIN, *(stage.id for stage in all_stages(run) if stage.id in pending)]


def due(run: Run, variables: Any, wave: str, stage: str) -> dict[str, Any]:
    """What a host is to do at a stage of its batch; nothing if the stage is not its next."""
    host = run.host(variables["inventory_hostname"])
    if host.pending.get(wave, [])[:1] != [stage]:
        return {}
    if wave == "lockstep" and (
        run.halted or len(variables["ansible_play_batch"]) < len(variables["ansible_play_hosts_all"])
    ):
        return {}
    return {"file": host.files.get(stage, ""), "as_root": not run.workflow.external}
