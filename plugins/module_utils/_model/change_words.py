"""Tell a fleet's changes, for the summary and the page: equal ones once, and what stands out."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._base.phrases import named
from .snapshot import KINDS, Change, changes_of
from .stages import FINISHED

_NAMES_SHOWN, _GROUPS_SHOWN = 3, 12


def describe(changes: Mapping[str, Any], shown: int = _NAMES_SHOWN) -> str:
    parts = []
    for kind in KINDS:
        if found := changes_of(changes, kind):
            count = len(found) + (changes.get("unlisted_files", 0) if kind == "files" else 0)
            names = [words_for(kind, one) for one in found[:shown]] + ["..."] * (count > shown)
            noun = kind.removesuffix("s") if count == 1 else kind
            parts.append(names[0] if kind == "kernel" else f"{count} {noun} ({', '.join(names)})")
    return ", ".join(parts) or "nothing"


def words_for(kind: str, change: Change) -> str:
    name, before, after = change["name"], change["before"], change["after"]
    if kind in ("units", "containers", "ports"):
        verbs = ("closed", "opened") if kind == "ports" else ("stopped", "started")
        return f"{name} {verbs[after is not None]}"
    if before is None or after is None:
        return f"{name} {'added' if before is None else 'removed'}"
    if kind == "images":
        # One tag may stand for other bytes on another host, or on another day.
        image, _, digest = after.rpartition(" ")
        return f"{name} to {image.rpartition('/')[2]} {digest.removeprefix('sha256:')[:12]}"
    return name if kind == "files" else f"{name} {before} to {after}"


@dataclass
class Alike:
    """Hosts with equal changes."""

    names: list[str]
    changes: Mapping[str, Any]
    role: str
    contrast: str = ""
    """How they differ from most finished hosts of their role, if they do."""


def alike(hosts: Iterable[Mapping[str, Any]]) -> list[Alike]:
    """From a report's hosts. Those that stand out come last."""
    roles: dict[tuple[str, bool], list[Mapping[str, Any]]] = defaultdict(list)
    for host in (host for host in hosts if host.get("changes")):
        roles[host["role"], host["state"] in FINISHED].append(host)
    groups: dict[object, Alike] = {}
    for (role, finished), members in roles.items():
        prints = [hash(frozenset(_keys(host))) for host in members]
        commonest = Counter(prints).most_common(1)[0][0]
        model = members[prints.index(commonest)]
        for host, fingerprint in zip(members, prints, strict=True):
            is_odd = finished and fingerprint != commonest
            if (key := (fingerprint, is_odd and role)) not in groups:
                groups[key] = Alike([], host["changes"], role, _contrast(host, model) if is_odd else "")
            groups[key].names.append(host["name"])
    return sorted(groups.values(), key=lambda group: bool(group.contrast))


def reboots(hosts: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
    """The hosts that need one, by their reasons."""
    found: dict[str, list[str]] = defaultdict(list)
    for host in (host for host in hosts if host.get("needs_reboot")):
        found["; ".join(host.get("reboot_reasons", ()))].append(host["name"])
    return found


def change_lines(hosts: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    groups = alike(hosts)
    for group in groups[:_GROUPS_SHOWN]:
        if group.contrast:
            yield f"Unlike the rest of {group.role}, {named(group.names)}: {group.contrast}."
        elif not any(group.changes[kind] for kind in KINDS):
            yield f"No package, image, configuration file or service changed on {named(group.names)}."
        else:
            yield f"Changed on {named(group.names)}: {describe(group.changes)}."
    if rest := [name for group in groups[_GROUPS_SHOWN:] for name in group.names]:
        yield f"Changed in yet other ways: {named(rest)}. The report has their changes."
    yield from _reboot_lines(hosts)


def undo_lines(hosts: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """After an undo, a host's changes are what differs from before the update."""
    finished = [host for host in hosts if host["state"] in FINISHED]
    for group in alike(finished):
        if any(group.changes[kind] for kind in KINDS):
            rest = describe(group.changes, _GROUPS_SHOWN)
            yield f"Partly undone on {named(group.names)}. This still differs from before the update: {rest}."
        else:
            yield f"Undone on {named(group.names)}: nothing differs from the snapshot before the update."
    if unseen := [host["name"] for host in finished if not host.get("changes")]:
        yield f"What still differs on {named(unseen)} is unknown."
    yield from _reboot_lines(hosts)


def _reboot_lines(hosts: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    return (f"Needs a reboot: {named(names)} ({why})." for why, names in reboots(hosts).items())


def _keys(host: Mapping[str, Any]) -> dict[tuple[object, ...], tuple[str, Change]]:
    """A file that is named after its host is the same change on each."""
    own = re.compile(rf"(?<![A-Za-z0-9]){re.escape(host['name'].partition('.')[0])}(?![A-Za-z0-9])")
    return {
        (
            kind,
            own.sub("", one["name"]) if kind in ("files", "units", "containers") else one["name"],
            one["before"],
            one["after"],
        ): (kind, one)
        for kind in KINDS
        for one in changes_of(host["changes"], kind)
    }


def _contrast(host: Mapping[str, Any], model: Mapping[str, Any]) -> str:
    own, usual = _keys(host), _keys(model)
    parts = []
    for label, one, other in (("also", own, usual), ("not", usual, own)):
        extra: dict[str, list[Change]] = {kind: [] for kind in KINDS}
        for kind, change in (found for key, found in one.items() if key not in other):
            extra[kind].append(change)
        if any(extra.values()):
            parts.append(f"{label} {describe(extra)}")
    return "; ".join(parts)
