"""Whether a host's journal was written under this plan: next month's update must not pass as done."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._base.digest import digest_of
from ..._base.errors import UpstepError
from ..._model.manifest import RoleEntry
from ..host.model import Host
from ..state import Settings

SAME, SAME_TASKS, OTHER = "same", "same tasks", "other"


def journal_digest(role: RoleEntry, converge_file: str) -> str:
    """The plan's, then that of the operator's converge tasks, of which the compiler knows nothing."""
    if not converge_file:
        return role["digest"]
    try:
        return f"{role['digest']}+{digest_of(Path(converge_file).read_bytes().splitlines())}"
    except OSError as error:
        raise UpstepError(f"Cannot read {converge_file}: {error.strerror}.", fix="Check its mode.") from None


def compare(stored: str, current: str, role: RoleEntry) -> str:
    """SAME_TASKS is enough to resume, so that one can mend the converge tasks and go on."""
    (plan, _, converge), (our_plan, _, our_converge) = stored.partition("+"), current.partition("+")
    if plan in role["equal_digests"]:
        plan = our_plan
    if plan != our_plan and plan not in role["former_digests"]:
        return OTHER
    unknown_data = plan != our_plan and role["has_site_data"]
    return SAME_TASKS if unknown_data or (converge and our_converge and converge != our_converge) else SAME


def stale_hosts(settings: Settings, hosts: Sequence[Host]) -> Iterator[tuple[str, UpstepError]]:
    """Those that finished another plan under this id, unless the operator says that this is that run."""
    carries_on = any(host.pending for host in hosts)
    accepted = settings.accept_changed_plan and (carries_on or settings.id_is_named)
    up_to_date = {host.role for host in hosts if host.finished_under == SAME}
    error = UpstepError(
        f"It finished '{settings.id}' under another plan, and would pass as already done.",
        fix=f"Name this run with a new upstep_id, such as {settings.workflow}-YYYY-MM. To go on with the "
        f"earlier one and leave this host as it is, set upstep_id={settings.id} and "
        "upstep_accept_changed_plan=true.",
    )
    for host in () if accepted else hosts:
        mended = carries_on or host.role in up_to_date
        if host.finished_under == OTHER or (host.finished_under == SAME_TASKS and not mended):
            yield host.name, error
