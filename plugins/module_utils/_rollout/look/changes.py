"""What differs between a host's two snapshots."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from ..._model.snapshot import KINDS, Change, Changes, Snapshot, changes_of
from .camera import Comparison

_FILES_LISTED = 200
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
            kind: [self._seen.setdefault(tuple(one.values()), one) for one in changes_of(changes, kind)]
            for kind in KINDS
        }
        return cast(Changes, {**changes, **lists})


def outdated_in_memory(comparison: Comparison) -> list[str]:
    """The updated packages that only a boot puts to use."""
    if (
        comparison.first is None
        or comparison.first.boot != comparison.samples[-1].boot
        or comparison.unlisted
    ):
        return []
    names = (name for side, kind, name, _ in comparison.differences if (side, kind) == ("+", "package"))
    return needing_a_boot(names)


def needing_a_boot(packages: Iterable[str]) -> list[str]:
    return sorted({found[1] for name in packages if (found := _NEED_A_BOOT.fullmatch(name))})


def reboot_reasons(now: Snapshot, outdated: Sequence[str]) -> list[str]:
    reasons = {
        f"kernel {now.newest_kernel} is installed": now.newest_kernel not in ("", now.kernel),
        f"{', '.join(outdated)} changed since the boot": bool(outdated),
        "/run/reboot-required exists": now.asks_for_reboot,
    }
    return [words for words, holds in reasons.items() if holds]
