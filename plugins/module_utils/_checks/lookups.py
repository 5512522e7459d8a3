"""Sort what the tasks take from outside into what is unknown and what is merely not installed."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.tripleo import other_spellings
from .._plan.model import Need, Procedure
from .._plan.syntax.catalogue import MOVED_MODULES, full_name
from .reading import guess, is_dormant, named
from .rule import Context, Problem

MOVED = frozenset(map(full_name, MOVED_MODULES))


def is_known(need: Need) -> bool:
    """Whether something is known to supply it. A near miss of a collection's module is a typing error."""
    collection, _, name = need.name.rpartition(".")
    if need.kind != "module" or need.name in MOVED:
        return bool(need.provider)
    siblings = [short for short, home in MOVED_MODULES.items() if home == collection]
    return bool(need.provider) and not guess(name, siblings, cutoff=0.87)


def is_tripleos(need: Need) -> bool:
    """Whether it is known by a short name, as TripleO's own roles, modules and filters are."""
    return need.kind not in ("variable", "file") and need.name.count(".") < 2 and bool(need.provider)


def installed_spelling(need: Need, context: Context) -> str:
    """The name under which the controller has a role that it lacks under the task's; empty if none."""
    if need.kind != "role" or not (installed := context.installed):
        return ""
    found = next((name for name in other_spellings(need.name) if installed("role", name)), "")
    return "" if found and installed("role", need.name) else found


def unknown(
    procedure: Procedure, context: Context, kind: str, known: frozenset[str], where: str
) -> Iterator[Problem]:
    for need in procedure.needs:
        if (
            need.kind == kind
            and not is_known(need)
            and not (context.installed and context.installed(kind, need.name))
            and not installed_spelling(need, context)
        ):
            for user in need.users:
                yield Problem(
                    user.task.origin,
                    f"{named(user.task)} uses the {kind} {need.name}, which neither Ansible nor TripleO has.",
                    guess(need.name.rpartition(".")[2], known)
                    + f"If it is your own, {where}, or accept this rule.",
                    mild=is_dormant(user) and not need.to_parse,
                )
