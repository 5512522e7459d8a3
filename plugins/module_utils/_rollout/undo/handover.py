"""An undo takes over the update's journal, so that one file always says what is true of a host."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..._base.errors import UpstepError
from ..._model.workflows import UNDO
from ..host.journal import Journal, Unit
from ..host.model import Host
from ..state import Run
from ..tags import Selection

_MAJOR = ("upgrade", "fast_forward")


def take_over(run: Run, host: Host, old: Journal | None, files: Mapping[str, str]) -> bool:
    """True if the journal is that of this very undo, which then resumes like any run."""
    wanted = run.settings.id
    _check_no_upgrade(host, old, wanted, files)
    if old and old.id != wanted and wanted in old.finished:
        raise UpstepError(
            f"It has begun '{old.id}' since '{wanted}', and only the last update can be undone.",
            fix="Leave it out with --limit.",
        )
    if not (old and old.id == wanted and (old.is_half_done or old.state == "done")):
        host.has_no_part = True
        return False
    if old.workflow == UNDO.name and old.is_half_done and not run.settings.start_over:
        return True
    host.resumed = old.is_half_done
    if old.is_half_done:
        host.state = "interrupted" if old.state == "running" else old.state
    host.journal = replace(
        host.journal,
        finished={name: digest for name, digest in old.finished.items() if name != wanted},
        units={name: _carried(unit, sure=old.state != "running") for name, unit in old.units.items()},
        **{name: getattr(old, name) for name in ("changes", "running", "before", "down", "snapshot")},
        stopped_by_hook=old.stopped_by_hook if old.is_half_done else [],
    )
    return False


def _carried(unit: Unit, *, sure: bool) -> Unit:
    """It counts as stopped only if the update really had it down. A killed run did not see that."""
    stopped = unit.stopped and (bool(unit.outages) or not sure)
    return replace(unit, stopped=stopped, started=False, outages=unit.outages[-1:] if unit.is_down else [])


def _check_no_upgrade(host: Host, old: Journal | None, wanted: str, files: Mapping[str, str]) -> None:
    for name in (name for name in map(Selection().journal_name, _MAJOR) if name in files):
        major = Journal.parse(files[name], path=f"{host.options.state_dir}/{name}")
        is_update = old is not None and old.id == wanted
        is_later = old and is_update and major.updated > old.updated and major.steps
        if is_later or (not is_update and wanted in (major.id, *major.finished)):
            raise UpstepError(
                f"It has run the major upgrade '{major.id if is_later else wanted}', which cannot be undone.",
                fix="Finish the upgrade, or restore the host from its backup.",
            )


def nothing_to_undo(run: Run, hosts: Sequence[Host]) -> Iterator[UpstepError]:
    """A misspelt id must not pass as undone."""
    if all(host.has_no_part for host in hosts):
        yield UpstepError(
            f"No host of this run has begun the update '{run.settings.id}'.",
            fix="Correct upstep_id. `upstep status` shows each host's last update.",
        )
