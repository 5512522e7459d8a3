"""The default gate: what ran before, and is still meant to run, runs steadily now. Pure functions."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..._model.snapshot import Container, Snapshot, Unit

DOWN, UNWELL, YOUNG = "down", "unwell", "young"
"""Nothing will start it; it may yet recover; it is well, and has yet to last."""

# A service that has started must last this many settling times, and longer if it restarted by itself.
AFTER_A_START, AFTER_A_CRASH = 3, 12
_LOOP_RESTARTS, _LOOP_SECONDS = 3, 60

_SESSION = re.compile(r"(user|user-runtime-dir|(serial-|container-)?getty|autovt|sshd?)@.*|console-getty")
# Pacemaker's name for a bundle's replica.
_BUNDLE = re.compile(r".*-(podman|docker)-\d+")
# Neutron's agents keep one for each router or network that they hold just now.
_SIDECAR = re.compile(r".*[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Fault:
    kind: str
    name: str
    trouble: str
    degree: str
    logs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind} {self.name} {self.trouble}"


@dataclass(frozen=True)
class Expectations:
    settle: float
    may_stop: Collection[str] = ()
    """The operator's patterns."""
    paused: Collection[str] = ()
    """What the operator's own tasks have stopped, and will start."""
    retired: Collection[str] = ()
    """Units that the plan has put down for good."""
    started: Collection[str] = ()
    """Units that the plan or the restart has started, which count whatever they are."""

    def lets_go(self, *names: str) -> bool:
        patterns = (pattern.removesuffix(".service") for pattern in self.may_stop)
        matches = (fnmatchcase(name, pattern) for pattern in patterns for name in names if name)
        return any(matches) or any(name in self.paused for name in names)


def already_broken(snapshot: Snapshot) -> list[str]:
    """What the gate will not hold against an update."""
    found = {
        f"unit {unit.name} {'has failed' if unit.active == 'failed' else 'keeps restarting'}"
        for unit in snapshot.units.values()
        if _is_service(unit) and unit.load == "loaded" and (unit.active == "failed" or _loops(unit))
    }
    for container in snapshot.containers.values():
        if _loops(container):
            found.add(f"container {container.name} keeps restarting")
        elif container.is_up and container.health == "unhealthy":
            found.add(f"container {container.name} is unhealthy")
    # A docker that is down is told as a unit.
    return sorted({*found, *(f"{name} gives no answer" for name in snapshot.silent - {"docker"})})


def faults(before: Snapshot | None, samples: Sequence[Snapshot], expected: Expectations) -> list[Fault]:
    """``samples`` are in order of time. With no ``before``, only the units that the plan started count."""
    now = samples[-1]
    if "systemctl" in now.silent:
        return [Fault("program", "systemctl", "gives no answer", UNWELL)]
    first = before or Snapshot(boot=now.boot)
    containers = [one for one in first.containers.values() if _container_counts(one, first, now, expected)]
    # One name lets both a container and its unit go.
    excused = {one.unit for one in first.containers.values() if expected.lets_go(one.name)}
    names = {unit.name for unit in first.units.values() if _unit_counts(unit, first, now, expected)}
    found = [
        *(
            fault
            for name in sorted({*names, *expected.started} - excused)
            if not expected.lets_go(name, now.unit(name).name)
            for fault in _unit_faults(name, first, samples, expected.settle)
        ),
        *(fault for one in containers for fault in _container_faults(one, samples, expected.settle)),
    ]
    return list(dict.fromkeys(found))


def is_sidecar(container: str) -> bool:
    return bool(_SIDECAR.fullmatch(container))


def _is_service(unit: Unit) -> bool:
    return not (unit.type == "oneshot" or unit.transient or unit.clustered or _SESSION.fullmatch(unit.name))


def _loops(service: Unit | Container) -> bool:
    waits = (
        service.sub.startswith("auto-restart") if isinstance(service, Unit) else service.state == "restarting"
    )
    return waits or (service.is_up and service.restarts >= _LOOP_RESTARTS and service.age < _LOOP_SECONDS)


def _is_retired(name: str, before: Snapshot, now: Snapshot, expected: Expectations) -> bool:
    old, new = before.unit(name), now.unit(name)
    if name in expected.retired or new.load in ("not-found", "masked"):
        return True
    # What was started by hand does not come back after a boot.
    return new.file_state == "disabled" and (old.file_state != "disabled" or before.boot != now.boot)


def _unit_counts(old: Unit, before: Snapshot, now: Snapshot, expected: Expectations) -> bool:
    new = now.unit(old.name)
    if not old.is_up or old.sub == "exited" or _loops(old) or not (_is_service(old) and _is_service(new)):
        return False
    if new.on_demand and (new.active == "inactive" or not new.is_enabled):
        # Of the units with a name on D-Bus, the enabled ones are plain daemons.
        return new.type == "dbus" and new.is_enabled
    if new.active == "inactive" and not new.is_enabled:
        if before.boot != now.boot and not any(now.unit(name).is_up for name in old.needed_by):
            return False
        services = [name for name in old.needed_by if name in before.units]
        if services and all(_is_retired(name, before, now, expected) for name in services):
            return False
    return not _is_retired(old.name, before, now, expected)


def _container_counts(old: Container, before: Snapshot, now: Snapshot, expected: Expectations) -> bool:
    if not old.is_up or _loops(old) or _BUNDLE.fullmatch(old.name) or is_sidecar(old.name):
        return False
    unit = before.unit(old.unit)
    if expected.lets_go(old.name, old.unit) or unit.clustered or _loops(unit):
        return False
    if not (new := now.containers.get(old.name)):
        # An engine that cannot answer has removed nothing.
        engine_is_retired = old.engine == "docker" and _is_retired("docker", before, now, expected)
        return old.engine in now.silent and not engine_is_retired
    if new.is_up:
        return True
    if old.unit:
        return not _is_retired(old.unit, before, now, expected)
    return bool(new.policy or new.unit) or not (old.policy or before.boot != now.boot)


def _unit_faults(name: str, before: Snapshot, samples: Sequence[Snapshot], settle: float) -> Iterator[Fault]:
    seen = [sample.unit(name) for sample in samples if "systemctl" not in sample.silent]
    unit = seen[-1]

    def fault(trouble: str, degree: str) -> Fault:
        own = (one for one in samples[-1].containers.values() if one.unit == name)
        return Fault(
            "unit", name, trouble, degree, (*(f"{it.engine}:{it.name}" for it in own), f"systemd:{name}")
        )

    if unit.sub.startswith("auto-restart"):
        yield fault("keeps restarting", UNWELL)
    elif unit.active == "failed":
        yield fault(f"has failed ({unit.result})", DOWN)
    elif not unit.is_up:
        yield fault(f"is {unit.active}", DOWN if unit.active == "inactive" else UNWELL)
    elif unit.sub != "exited":
        is_new = before.boot != samples[-1].boot or before.unit(name).started != unit.started
        yield from (fault(*found) for found in _unsteadiness(seen, is_new, settle))


def _container_faults(old: Container, samples: Sequence[Snapshot], settle: float) -> Iterator[Fault]:
    seen = [sample.containers[old.name] for sample in samples if old.name in sample.containers]
    if old.name not in samples[-1].containers:
        yield Fault("program", old.engine, "gives no answer", UNWELL, (f"systemd:{old.engine}",))
        return
    new = seen[-1]

    def fault(trouble: str, degree: str, *logs: str) -> Fault:
        return Fault("container", old.name, trouble, degree, (f"{new.engine}:{new.name}", *logs))

    if new.state == "restarting":
        yield fault("keeps restarting", UNWELL)
    elif not new.is_up:
        ended = new.state in ("exited", "stopped")
        yield fault(f"has exited with status {new.exit_code}" if ended else f"is {new.state}", DOWN)
    elif old.health == "healthy" and new.health not in ("healthy", ""):
        words = "is not healthy yet" if new.health == "starting" else "is unhealthy"
        timed = f"tripleo_{new.name}_healthcheck"
        yield fault(words, UNWELL, *([f"systemd:{timed}"] if timed in samples[-1].units else []))
    else:
        yield from (fault(*found) for found in _unsteadiness(seen, old.started != new.started, settle))


def _unsteadiness(seen: Sequence[Unit | Container], is_new: bool, settle: float) -> Iterator[tuple[str, str]]:
    last = seen[-1]
    # Where nothing counts restarts, the samples do.
    crashed = len({one.started for one in seen if one.is_up}) > 1
    needed = settle * (AFTER_A_CRASH if crashed or last.restarts else AFTER_A_START)
    if any(one.started != last.started for one in seen[-3:]):
        yield "keeps restarting", UNWELL
    elif is_new and last.age < needed:
        yield f"has not yet run for {needed:g} s", YOUNG
