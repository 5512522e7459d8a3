"""What differs between a host's two snapshots, and how to tell that of a fleet."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from ..._model.snapshot import Change, Changes, Snapshot
from ..wording import named
from .camera import Comparison

KINDS = ("packages", "images", "files", "units", "containers", "ports", "kernel")
_FILES_LISTED, _NAMES_SHOWN = 200, 3
# Processes that never restart keep the old code of these.
_NEED_A_BOOT = re.compile(
    r"(glibc|libc6|systemd|dbus(-broker|-daemon)?|linux-firmware|microcode_ctl)([.:]\w+)?"
)


def changes_in(comparison: Comparison) -> Changes | None:
    before, after = comparison.first, comparison.samples[-1]
    if before is None:
        return None
    sides: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for side, kind, name, version in comparison.differences:
        sides[kind, side][name].append(version or ("old" if side == "-" else "new"))
    old_packages, new_packages, old_files, new_files = (
        {name: ", ".join(sorted(versions)) for name, versions in sides[kind, side].items()}
        for kind in ("package", "file")
        for side in "-+"
    )
    old, new = _running(before), _running(after)
    lasting = before.containers.keys() & after.containers.keys()
    return Changes(
        packages=[] if comparison.unlisted else _between(old_packages, new_packages),
        images=_between(_images(before, lasting), _images(after, lasting)),
        files=_between(old_files, new_files),
        units=_between(old["units"], new["units"]),
        containers=_between(old["containers"], new["containers"]),
        ports=_between(dict.fromkeys(before.ports, "open"), dict.fromkeys(after.ports, "open")),
        kernel=_between({"kernel": before.kernel}, {"kernel": after.kernel}),
        unlisted_files=0,
    )


def _between(old: Mapping[str, str], new: Mapping[str, str]) -> list[Change]:
    names = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    return [Change(name=name, before=old.get(name), after=new.get(name)) for name in names]


def _images(snapshot: Snapshot, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{snapshot.containers[name].image} {snapshot.containers[name].digest}" for name in names}


def _running(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """Without what comes and goes by itself."""
    units = (
        unit
        for unit in snapshot.units.values()
        if unit.is_up and unit.sub != "exited" and not unit.transient
        if unit.is_enabled or not (unit.on_demand or "@" in unit.name)
        if not (unit.on_demand and unit.type != "dbus")
    )
    return {
        "units": {unit.name: "running" for unit in units},
        "containers": {name: "running" for name, one in snapshot.containers.items() if one.is_up},
    }


def abridged(changes: Changes) -> Changes:
    """For the report. Puppet's copies of whole /etc folders would make that of a fleet too large to open."""
    files = sorted(
        changes["files"], key=lambda file: not re.match("/etc/|.*/puppet-generated/", file["name"])
    )
    return {**changes, "files": files[:_FILES_LISTED], "unlisted_files": max(0, len(files) - _FILES_LISTED)}


class Shared:
    """Holds each change once, however many hosts have it."""

    def __init__(self) -> None:
        self._seen: dict[tuple[object, ...], Change] = {}

    def __call__(self, changes: Changes) -> Changes:
        lists = {
            kind: [self._seen.setdefault(tuple(one.values()), one) for one in _of(changes, kind)]
            for kind in KINDS
        }
        return cast(Changes, {**changes, **lists})


def _of(changes: Mapping[str, Any], kind: str) -> list[Change]:
    return cast(list[Change], changes[kind])


def outdated_in_memory(comparison: Comparison) -> list[str]:
    """The updated packages that only a boot puts to use."""
    if (
        comparison.first is None
        or comparison.first.boot != comparison.samples[-1].boot
        or comparison.unlisted
    ):
        return []
    names = (name for side, kind, name, _ in comparison.differences if (side, kind) == ("+", "package"))
    return sorted({found[1] for name in names if (found := _NEED_A_BOOT.fullmatch(name))})


def reboot_reasons(now: Snapshot, outdated: Sequence[str]) -> list[str]:
    reasons = {
        f"kernel {now.newest_kernel} is installed": now.newest_kernel not in ("", now.kernel),
        f"{', '.join(outdated)} changed since the boot": bool(outdated),
        "/run/reboot-required exists": now.asks_for_reboot,
    }
    return [words for words, holds in reasons.items() if holds]


def describe(changes: Mapping[str, Any]) -> str:
    parts = []
    for kind in KINDS:
        if found := _of(changes, kind):
            count = len(found) + (changes.get("unlisted_files", 0) if kind == "files" else 0)
            names = [words_for(kind, one) for one in found[:_NAMES_SHOWN]] + ["..."] * (count > _NAMES_SHOWN)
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
        (old_name, _, _), (new_name, _, digest) = before.rpartition(" "), after.rpartition(" ")
        return f"{name} to {digest[:19] if old_name == new_name else new_name.rpartition('/')[2]}"
    return name if kind == "files" else f"{name} {before} to {after}"


def change_lines(hosts: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """From a report's hosts: each role's usual changes once, then the finished hosts that differ from those."""
    roles: dict[tuple[str, bool], list[Mapping[str, Any]]] = defaultdict(list)
    reboots: dict[str, list[str]] = defaultdict(list)
    for host in hosts:
        if host.get("changes") is not None:
            roles[host["role"], host["state"] in ("done", "already-done")].append(host)
        if host.get("needs_reboot"):
            reboots["; ".join(host.get("reboot_reasons", ()))].append(host["name"])
    usual: dict[tuple[int, str], list[str]] = defaultdict(list)
    odd: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (role, finished), members in roles.items():
        prints = [hash(frozenset(_keys(host))) for host in members]
        commonest = Counter(prints).most_common(1)[0][0]
        model = members[prints.index(commonest)]
        for host, fingerprint in zip(members, prints, strict=True):
            if fingerprint == commonest or not finished:
                usual[fingerprint, describe(host["changes"])].append(host["name"])
            else:
                odd[role, _contrast(host, model)].append(host["name"])
    yield from (f"Changed on {named(names)}: {words}." for (_, words), names in usual.items())
    for (role, words), names in list(odd.items())[: _NAMES_SHOWN * 2]:
        yield f"Unlike the rest of {role}, {named(names)}: {words}."
    if rest := [name for names in list(odd.values())[_NAMES_SHOWN * 2 :] for name in names]:
        yield f"Also unlike the rest of their roles: {named(rest)}. The report has their changes."
    yield from (f"Needs a reboot: {named(names)} ({why})." for why, names in reboots.items())


def _keys(host: Mapping[str, Any]) -> dict[tuple[object, ...], tuple[str, Change]]:
    """A file that is named after its host is the same change on each."""
    own = re.compile(rf"(?<![A-Za-z0-9]){re.escape(host['name'].partition('.')[0])}(?![A-Za-z0-9])")
    return {
        (kind, own.sub("", one["name"]) if kind in ("files", "units", "containers") else one["name"])
        + (one["before"], one["after"]): (kind, one)
        for kind in KINDS
        for one in _of(host["changes"], kind)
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
