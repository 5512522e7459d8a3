"""Which hosts a reboot takes. The host itself tells, and not the ids that it has finished."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..._base.errors import UpstepError
from ..._model.workflows import WORKFLOWS
from ..host.journal import Journal
from ..host.model import Host
from ..tags import Selection


def choose_for_reboot(host: Host, files: Mapping[str, str]) -> None:
    """``files`` are those of its state folder."""
    if host.state == "untouched" and not (host.sight.reboot_reasons or host.resumed):
        host.state, host.stages, host.pending, host.prefetchers = "already-done", [], [], []
    else:
        host.problems += map(str, _half_done(host, files))


def _half_done(host: Host, files: Mapping[str, str]) -> Iterator[UpstepError]:
    for name in (name for name in map(Selection().journal_name, WORKFLOWS) if name in files):
        journal = Journal.parse(files[name], path=f"{host.options.state_dir}/{name}")
        # A run that pauses between two phases may do so for the sake of a reboot.
        if journal.is_half_done and journal.state != "paused":
            yield UpstepError(
                f"It is half-way through {journal.workflow} '{journal.id}'.",
                fix="Finish that first, or leave the host out with --limit.",
            )
