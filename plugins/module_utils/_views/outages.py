"""How long things are down, if every condition holds and nothing fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._base.yaml_text import has_jinja
from .document_format import EffectEntry, OutageEntry, StepEntry
from .impact import HOST, RESTART
from .risks import named_bundles
from .wording import runs_unasked


def _events(steps: Sequence[StepEntry], restarts: bool) -> Iterator[tuple[str, str, EffectEntry | None]]:
    """Stage, service and effect. No effect stands for Upstep's own restart."""
    for step in steps:
        if restarts and step["key"].startswith("post_"):
            restarts = False
            yield RESTART, "", None
        for task in filter(runs_unasked, step["tasks"]):
            yield from ((step["id"], task["service"], effect) for effect in task["effects"])
    if restarts:
        yield RESTART, "", None


class _Ledger:
    def __init__(self) -> None:
        self.outages: list[OutageEntry] = []
        self.retired: set[tuple[str, str]] = set()
        self.with_cluster: list[OutageEntry] = []

    def open(self, kind: str, target: str | None = None) -> list[OutageEntry]:
        return [
            outage
            for outage in self.outages
            if not outage["started_in"] and outage["kind"] == kind and target in (None, outage["target"])
        ]

    def stop(self, stage: str, service: str, kind: str, target: str) -> list[OutageEntry]:
        """Services that share a unit, such as httpd, each get an outage."""
        if any(outage["service"] == service for outage in self.open(kind, target)):
            return []
        since = next((outage["stopped_in"] for outage in self.open(kind, target)), stage)
        outage: OutageEntry = {
            "kind": kind,
            "target": target,
            "service": service,
            "stopped_in": since,
            "started_in": None,
            "stays_down": (kind, target) in self.retired,
        }
        self.outages.append(outage)
        return [outage]

    def start(self, stage: str, outages: Sequence[OutageEntry]) -> None:
        for outage in outages:
            outage["started_in"], outage["stays_down"] = outage["started_in"] or stage, False

    def retire(self, kind: str, target: str) -> None:
        self.retired.add((kind, target))
        for outage in self.open(kind, target):
            outage["stays_down"] = True


def outages(steps: Sequence[StepEntry], services: Sequence[str], *, restarts: bool) -> list[OutageEntry]:
    """Each stop with the start that ends it. With ``restarts``, Upstep starts the units that no task does."""
    events, ledger = list(_events(steps, restarts)), _Ledger()
    bundles = named_bundles(services, steps)
    acted_on = ((service, e["target"]) for _, service, e in events if e and e["kind"] == "resource")
    resources = {(service, name): None for name, service in bundles.items()}
    resources |= {
        (bundles.get(name, service), name): None for service, name in acted_on if not has_jinja(name)
    }
    for stage, service, effect in events:
        if effect is None:
            ledger.start(stage, [outage for outage in ledger.open("unit") if not outage["stays_down"]])
            continue
        verb, kind, target = effect["verb"], effect["kind"], effect["target"]
        # A folder does not say whose a task is.
        service = bundles.get(target, service) if kind == "resource" else service
        if kind == HOST:
            ledger.start(stage, ledger.stop(stage, service, kind, target))
        elif verb == "stop":
            ledger.stop(stage, service, kind, target)
            for owner, resource in resources if kind == "cluster" else ():
                ledger.with_cluster += ledger.stop(stage, owner, "resource", resource)
        elif verb in ("start", RESTART):
            ledger.start(
                stage, ledger.open(kind, target) + (ledger.with_cluster if kind == "cluster" else [])
            )
        elif verb in ("disable", "remove"):
            ledger.retire("unit" if kind == "package" else kind, target)
    return ledger.outages
