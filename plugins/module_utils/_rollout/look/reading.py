"""Read what look.sh says of a host's services and kernels."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from ..._model.snapshot import Container, Image, Snapshot, Unit, WayBack

_TIME = re.compile(r"(.{19})(\.\d+)?(Z|[+-]\d\d:\d\d)")
_KERNEL_FLAVOUR = re.compile(r"(?<![a-z])(rt|debug|64k|cloud|rescue)(?![a-z])")


def _rows(lines: Iterable[str]) -> dict[str, list[list[str]]]:
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for line in lines:
        kind, *fields = line.split("\t")
        rows[kind].append(fields)
    return rows


def read_snapshot(lines: Iterable[str]) -> Snapshot:
    rows = _rows(lines)
    now, uptime = map(float, rows["clock"][0]) if rows["clock"] else (0, 0)
    resources = {name.removesuffix(".service") for (name,) in rows["resource"]}
    units = dict(named for row in rows["unit"] for named in _unit(_pairs(row), uptime, resources))
    found = (_container(_pairs(row), now, units) for row in rows["container"])
    kernel = rows["kernel"][0][0]
    return Snapshot(
        boot=rows["boot"][0][0],
        booting=rows["system"] in ([["initializing"]], [["starting"]]),
        kernel=kernel,
        newest_kernel=_newest_kernel(kernel, (path for (path,) in rows["installed"])),
        asks_for_reboot=bool(rows["reboot-required"]),
        units=units,
        # After a move from docker to podman both have the name, and one runs it.
        containers={one.name: one for one in sorted(found, key=lambda one: (one.is_up, one.engine))},
        ports=frozenset(_ports(rows["port"], rows["ephemeral"])),
        silent=frozenset(name for (name,) in rows["silent"]),
        way_back=_way_back(rows),
    )


def read_way_back(lines: Iterable[str]) -> WayBack | None:
    return _way_back(_rows(lines))


def _way_back(rows: Mapping[str, list[list[str]]]) -> WayBack | None:
    if not rows["back"]:
        return None
    manager, transaction = (rows["transaction"] or [["", "0"]])[0]
    images = (
        Image(engine, "sha256:" + digits.removeprefix("sha256:"), tuple(tags.split()), tuple(digests.split()))
        for engine, digits, tags, digests in (row for row in rows["image"] if len(row) == 4)
    )
    data = {row[0]: row[1] for row in rows["data"] if len(row) == 2}
    return WayBack(rows["back"][0][0], manager, int(transaction), tuple(images), data)


def _pairs(fields: Iterable[str]) -> dict[str, str]:
    return {key: value for key, _, value in (field.partition("=") for field in fields)}


def _short(names: str) -> list[str]:
    # Newer releases quote a name that has a backslash.
    plain = (name[1:-1].replace("\\\\", "\\") if name.startswith('"') else name for name in names.split())
    return [name.removesuffix(".service") for name in plain]


def _unit(shown: Mapping[str, str], uptime: float, resources: Collection[str]) -> Iterator[tuple[str, Unit]]:
    said = defaultdict(str, shown)
    if not said["Id"]:
        return
    start = max(int(said[f"{event}TimestampMonotonic"] or 0) for event in ("ActiveEnter", "ExecMainStart"))
    names = [said["Id"].removesuffix(".service"), *_short(said["Names"])]
    unit = Unit(
        name=names[0],
        load=said["LoadState"],
        active=said["ActiveState"],
        sub=said["SubState"],
        file_state=said["UnitFileState"],
        type=said["Type"],
        result=said["Result"],
        has_ended=said["ExecMainExitTimestampMonotonic"] not in ("", "0"),
        started=str(start),
        age=max(0, uptime - start / 1e6),
        restarts=int(said["NRestarts"]) if said["NRestarts"].isdigit() else 0,
        transient=said["Transient"] == "yes",
        on_demand=bool(said["TriggeredBy"] or said["BusName"]) or said["StopWhenUnneeded"] == "yes",
        clustered=any(name in resources for name in names),
        needed_by=tuple(_short(f"{said['RequiredBy']} {said['WantedBy']}")),
    )
    yield from ((name, unit) for name in names)


def _container(picked: Mapping[str, str], now: float, units: Mapping[str, Unit]) -> Container:
    said: dict[str, Any] = defaultdict(str)
    said |= {key.replace("Healthcheck", "Health"): json.loads(value) or "" for key, value in picked.items()}
    name, policy = said["Name"].lstrip("/"), said["HostConfig.RestartPolicy.Name"]
    health = said["State.Health.Status"]
    labelled = said["Config.Labels.PODMAN_SYSTEMD_UNIT"].removesuffix(".service")
    container = Container(
        name=name,
        engine=said["engine"],
        image=said["ImageName"] or said["Config.Image"],
        digest="sha256:" + said["Image"].removeprefix("sha256:"),
        state=said["State.Status"],
        exit_code=said["State.ExitCode"] or 0,
        health="failing" if health == "healthy" and said["State.Health.FailingStreak"] else health,
        started=said["State.StartedAt"],
        age=max(0, now - _seconds(said["State.StartedAt"])),
        restarts=said["RestartCount"] or 0,
        policy="" if policy == "no" else policy,
        unit=next((unit for unit in (labelled, f"tripleo_{name}", name) if unit in units), ""),
    )
    check = units.get(f"tripleo_{name}_healthcheck")
    if health or not check or check.load != "loaded":
        return container
    if check.result != "success":
        return replace(container, health="unhealthy")
    return replace(container, health="healthy" if check.has_ended else "starting")


def _seconds(time: str) -> float:
    if not (parts := _TIME.fullmatch(time)) or time.startswith("0001"):
        return 0
    return datetime.fromisoformat(parts[1] + parts[3].replace("Z", "+00:00")).timestamp() + float(
        parts[2] or 0
    )


def _ports(ports: Iterable[list[str]], ephemeral: list[list[str]]) -> Iterator[str]:
    """Without those that the kernel picks, which differ at each start."""
    ranges = [range(int(row[0]), int(row[1]) + 1) for row in ephemeral if len(row) == 2]
    for protocol, digits in ports:
        if not any(int(digits, 16) in picked for picked in ranges):
            yield f"{int(digits, 16)}/{protocol}"


def _newest_kernel(running: str, images: Iterable[str]) -> str:
    """Of the running one's flavour. Empty in a container, which has none."""
    releases = (re.sub(r"^/boot/vmlinuz-|^/lib/modules/|/vmlinuz$", "", path) for path in images)
    flavour = _KERNEL_FLAVOUR.findall(running)
    return max((one for one in releases if _KERNEL_FLAVOUR.findall(one) == flavour), key=_order, default="")


def _order(version: str) -> list[tuple[int, str]]:
    """As rpm has it: any number is newer than letters."""
    return [
        (int(part), "") if part.isdigit() else (-1, part) for part in re.findall(r"\d+|[a-zA-Z]+", version)
    ]
