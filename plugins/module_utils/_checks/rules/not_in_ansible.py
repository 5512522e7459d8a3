"""What TripleO installed beside Ansible, once for each package. It is the same on every controller."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..lookups import is_tripleos
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    everywhere = [need for other in context.plan.procedures for need in other.needs if is_tripleos(need)]
    for provider, need in {
        need.provider: need for need in reversed(procedure.needs) if is_tripleos(need)
    }.items():
        parts = sorted({f"{other.kind} {other.name}" for other in everywhere if other.provider == provider})
        yield Problem(
            need.users[0].task.origin,
            f"The tasks use the {', '.join(parts)}, which Ansible does not have. "
            f"{'They come' if parts[1:] else 'It comes'} from {provider}.",
            "Install it where the upgrade runs; pre-flight refuses a run that lacks it.",
            subject=provider,
        )


RULE = Rule("not-in-ansible", "warning", "A module, role or filter of TripleO must be installed", find)
