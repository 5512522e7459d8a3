"""The fleet at a glance: each host's last update, and who is behind the rest of their role."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..._base.phrases import named
from ..._model.fleet_table import fleet_table


@dataclass(frozen=True)
class Past:
    """What one host has finished of one workflow."""

    ids: tuple[str, ...] = ()
    """Oldest first."""
    when: float = 0
    """The end of the last, or a later time."""


def missed(pasts: Mapping[str, Past]) -> dict[str, list[str]]:
    """For hosts of one role: the ids that others have finished since each one's last."""
    latest: dict[tuple[str, ...], float] = {}
    for past in pasts.values():
        latest[past.ids] = max(past.when, latest.get(past.ids, 0))
    others = sorted(latest, key=latest.__getitem__)
    found = {}
    for name, own in pasts.items():
        last = own.ids[-1] if own.ids else None
        older = {one for ids in others if last in ids for one in ids[: ids.index(last)]}
        later = (one for ids in others for one in _later(own, ids, latest[ids]))
        found[name] = list(dict.fromkeys(one for one in later if one not in older))
    return {name: ids for name, ids in found.items() if ids}


def _later(own: Past, ids: Sequence[str], when: float) -> Sequence[str]:
    if own.ids and own.ids[-1] not in ids and when <= own.when:
        return ()
    shared = [at for at, one in enumerate(ids) if one in own.ids]
    # With nothing in common, only the other's last is known to be later.
    return ids[shared[-1] + 1 :] if shared else ids[-1:] if own.ids else ids


def fleet_rows(found: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each host has its role, `finished` (by workflow: ids and when), `trouble` and `reboot_reasons`.

    One that has gone back from an update has its id as `undone`, and is behind whatever the others have.
    """
    roles: dict[str, list[str]] = defaultdict(list)
    for name, host in found.items():
        if host["role"] and host["finished"] is not None:
            roles[host["role"]].append(name)
    behind: dict[str, list[str]] = defaultdict(list)
    for names in roles.values():
        for workflow in sorted({workflow for name in names for workflow in found[name]["finished"]}):
            pasts = {name: _past(found[name]["finished"].get(workflow)) for name in names}
            for name, ids in missed(pasts).items():
                behind[name] += [f"{workflow} '{one}'" for one in ids]
    for name, undone in ((name, host["undone"]) for name, host in found.items() if host.get("undone")):
        lacking = f"update '{undone}'"
        behind[name] = [*(it for it in behind[name] if it != lacking), lacking]
    return [
        {
            "name": name,
            "role": host["role"],
            "last": _last(host["finished"] or {}),
            "trouble": list(host["trouble"]),
            "behind": behind[name],
            "needs_reboot": bool(host["reboot_reasons"]),
            "reboot_reasons": list(host["reboot_reasons"]),
        }
        for name, host in found.items()
    ]


def _past(finished: Mapping[str, Any] | None) -> Past:
    return Past(tuple(finished["ids"]), float(finished["when"])) if finished else Past()


def _last(finished: Mapping[str, Mapping[str, Any]]) -> dict[str, Any] | None:
    ends = (
        {"workflow": workflow, "id": past["ids"][-1], "when": past["when"], "who": past["who"]}
        for workflow, past in finished.items()
    )
    return max(ends, key=lambda end: float(end["when"]), default=None)


def table_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Hosts that would have equal lines share one."""
    cells: list[tuple[str, ...]] = [("ROLE", "HOSTS", "LAST FINISHED", "ON", "NOTES")]
    cells += [(role, named(names), *rest) for (role, *rest), names in fleet_table(rows).items()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        yield "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
