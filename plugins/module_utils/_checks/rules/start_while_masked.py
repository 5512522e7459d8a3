"""A unit that is started while it is masked, which systemd refuses."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.analysis.effects import unit_orders
from ..._plan.model import Occurrence, Procedure, Step
from ..._plan.order.stages import after_converge
from ..reading import follows_for_sure, is_dormant, is_tolerant, named, running
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    timeline = [(step, found, *order) for step, found in running(procedure) for order in unit_orders(found)]
    masked: dict[str, tuple[Step, Occurrence]] = {}
    for index, (step, found, verb, unit) in enumerate(timeline):
        if verb == "mask":
            masked.setdefault(unit, (step, found))
        elif verb == "unmask":
            masked.pop(unit, None)
        elif verb == "start" and unit in masked:
            since, mask = masked[unit]
            later = (at for at, _, *order in timeline[index:] if order == ["unmask", unit])
            fate = next((f"unmasked only in {at.id}" for at in later), "never unmasked")
            sure = follows_for_sure(found, mask) and after_converge(step) == after_converge(since)
            yield Problem(
                found.task.origin,
                f"{named(found.task)} starts {unit} in {step.id}, but it is masked in {since.id} and {fate}.",
                "Unmask it first, as with masked: false in this task.",
                mild=is_dormant(found) or is_tolerant(found) or not sure,
            )


RULE = Rule("start-while-masked", "error", "A masked unit is started", find)
