"""Pre-flight's refusals that need no host, for the plan to show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..._base.errors import UpstepError
from ..._base.phrases import grouped
from ..._model import settings as table
from ..._model.manifest import Manifest
from ..._model.stages import ROLLING
from ..._model.workflows import WORKFLOWS
from ..controller import Controller
from ..drivers import drivers_for
from ..host.model import Host
from ..host.stages import stages_of
from ..schedule.groups import by_role
from ..state import Prospect, Terms
from ..tags import Selection
from ..variables import Variables
from . import refusals
from .agreement import Agreement, check_host
from .supplied import supplied_variables
from .survey import checked


def foreseen(
    manifest: Manifest,
    agreement: Agreement,
    members: dict[str, list[str]],
    excluded: list[str],
    hosts: Sequence[Host],
    controller: Controller,
) -> dict[str, list[str]]:
    """By role, for a first run with no --tags. It gives the hosts their stages."""
    variables, phases = agreement.variables, WORKFLOWS[manifest["workflow"]].phases
    terms = Terms(
        workflow=manifest["workflow"],
        id=variables.read(table.ID) or manifest["default_id"],
        folder="",
        check_mode=False,
        selection=Selection(),
        # The plan may have several workflows, and upstep_phases the phases of one.
        phases=[phase for phase in phases if phase in variables.read(table.PHASES)] or list(phases),
        provided=variables.read(table.PROVIDED),
        members=members,
        bootstrap=[],
        excluded=excluded,
    )
    run = Prospect(terms, manifest)
    return {
        role: [
            *grouped(_of_hosts(run, own, agreement.hosts, controller)),
            *map(str, refusals.for_role(run, own, variables)),
            *map(str, refusals.not_installed(run, own, controller)),
        ]
        for role, own in by_role(hosts).items()
    }


def _of_hosts(
    run: Prospect, hosts: Sequence[Host], variables: Mapping[str, Variables], controller: Controller
) -> Iterator[tuple[str, str]]:
    """One host answers for all that are set alike."""
    needed = [need["name"] for need in run.role(hosts[0].role)["needs"] if need["kind"] == "variable"]
    asked: dict[str, tuple[Host, list[str]]] = {}
    for host in hosts:
        own = variables[host.name]
        settings = own.read(table.CONVERGE, role=host.role), own.read(table.DRIVERS, role=host.role)
        key = repr([host.options.strategy, host.options.hooks, host.options.health, settings])
        key += repr([name in own.values for name in needed])
        if key not in asked:
            asked[key] = (host, list(map(str, _of_host(run, host, own, controller))))
        host.stages = asked[key][0].stages
        yield from ((host.name, text) for text in asked[key][1])


def _of_host(
    run: Prospect, host: Host, variables: Variables, controller: Controller
) -> Iterator[UpstepError]:
    try:
        check_host(variables, host.role)
        checked(host.options)
        if run.workflow.is_guarded:
            rolls = host.options.strategy == ROLLING
            host.drivers = list(drivers_for(run.role(host.role), variables, controller, rolls=rolls))
        host.stages = list(stages_of(run, host, variables))
        yield from refusals.for_host(run, host, variables, supplied_variables(run, host, variables))
        yield from refusals.unguarded_storage(run, host)
    except UpstepError as error:
        yield error
