"""The pin that each running service has read, from what roles/nova_host/files/pins_read.sh prints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .verdict import Verdict

_AFTER_CONVERGE = (
    "If your converge writes nova.conf, give it this pin, as in UpgradeLevelNovaCompute. Once the file is "
    "right, restart that service and run again."
)
_AFTER_FINALIZE = "Remove the pin from the file that the service is given at its start, and run again."


@dataclass
class _Service:
    name: str
    runs: bool = False
    files: list[str] = field(default_factory=list)
    changed_since: list[str] = field(default_factory=list)
    pin: str = ""


def _services(lines: Sequence[str]) -> Iterator[_Service]:
    for block in "\n".join(["", *lines]).split("\nservice ")[1:]:
        name, *rest = block.splitlines()
        service, inside = _Service(name), False
        for word, _, text in (line.partition(" ") for line in rest):
            if word == "runs":
                service.runs = True
            elif word in ("file", "newer"):
                (service.files if word == "file" else service.changed_since).append(text)
                inside = False
            elif header := re.match(r"\ufeff?\[(.*)\]", text):
                inside = header[1].lower() == "upgrade_levels"
            elif inside:
                # As in oslo.config, the last value wins.
                service.pin = re.split("[=:]", text, maxsplit=1)[1].strip().strip("\"'")
        yield service


def check_pinned(
    *, printed: Sequence[str], wanted: Sequence[str], kinds: Sequence[str], found: Sequence[str]
) -> Verdict:
    """After converge. ``wanted`` has the pin, or nothing if only the templates' task knew its value."""
    verdict = Verdict()
    for service in _services(printed):
        if not service.runs:
            verdict.warnings.append(f"{service.name} does not run, so its pin is not verified.")
        elif _can_tell(verdict, service) and (
            service.pin != wanted[0].strip() if wanted else not service.pin
        ):
            verdict.refuse(
                f"{_has_read(service)}, and {repr(wanted[0]) if wanted else 'a pin'} is wanted. Until "
                "it restarts with that, it may send messages that old computes reject.",
                fix=_AFTER_CONVERGE,
            )
    for kind in (kind for kind in kinds if kind not in found):
        verdict.warnings.append(
            f"nova's {kind} has no unit or container that Upstep knows, so its pin is not verified."
        )
    return verdict


def check_unpinned(*, printed: Sequence[str], real: bool) -> Verdict:
    """After finalize has restarted them. Only a stand-in for nova can run without a nova.conf."""
    verdict = Verdict()
    for service in _services(printed):
        if (real or service.files) and _can_tell(verdict, service) and service.pin not in ("", "auto"):
            verdict.refuse(f"{_has_read(service)}, although finalize has removed it.", fix=_AFTER_FINALIZE)
    return verdict


def _can_tell(verdict: Verdict, service: _Service) -> bool:
    if not service.files:
        verdict.refuse(
            f"Cannot find the nova.conf that {service.name} has read.",
            fix="See that it runs, with /etc/nova/nova.conf or a --config-file, and run again.",
        )
    elif service.changed_since:
        verdict.refuse(
            f"{service.changed_since[0]} has changed since {service.name} started, so its pin is unknown.",
            fix="Restart that service, and run again. If converge started it, have converge write the pin.",
        )
    return bool(service.files) and not service.changed_since


def _has_read(service: _Service) -> str:
    pin = f"the compute RPC pin {service.pin!r}" if service.pin else "no compute RPC pin"
    return f"{service.name} has started with {pin} ({', '.join(service.files)})"
