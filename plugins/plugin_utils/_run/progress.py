"""Between batches: say where the run is, and decide whether it goes on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .failure import FAILED_WITH_BATCH
from .report import FINISHED, write_report
from .schedule import batch_stages, grouped, named
from .state import Host, Run


def confirm_locks(run: Run, reached: Sequence[str]) -> Iterator[str]:
    """Halt unless every host is locked; otherwise say what the run will do."""
    hosts = run.hosts()
    lost = _mark_unreachable(run, [host for host in hosts if host.name not in reached])
    problems = grouped((host.name, problem) for host in hosts for problem in host.problems)
    if problems or lost:
        run.store("refused", True)
        run.halt("\n".join(["Not every host could be locked. No step has run.", *problems, *lost]))
        return
    settings = run.settings
    finished = sum(host.state == "already-done" for host in hosts)
    tally = f"{len(hosts)} host(s), {finished} already done"
    yield f"{run.workflow.title} '{settings.id}', plan {settings.digest}: {tally}."
    yield from grouped(
        (host.name, _resumption(host)) for host in hosts if host.pending and host.state != "untouched"
    )


def _resumption(host: Host) -> str:
    journal = host.surveyed_journal
    if journal.failure:
        return f"failed in '{journal.failure['step']}', which runs again from its first task."
    if journal.current:
        return f"interrupted in '{journal.current}', which runs again from its first task."
    return f"resumes after '{journal.done[-1]}'."


def _mark_unreachable(run: Run, hosts: Sequence[Host]) -> list[str]:
    for host in hosts:
        host.state, host.pending = "unreachable", {}
        run.save(host)
    return [f"{named([host.name for host in hosts])} became unreachable."] if hosts else []


def begin_batch(run: Run, wave: str, names: Sequence[str]) -> tuple[list[str], str]:
    """The batch's stages, and a line of progress."""
    number = run.load("batch", {"number": 0})["number"] + 1
    run.store("batch", {"number": number, "hosts": list(names)})
    hosts = [run.host(name) for name in names]
    for host in hosts:
        # Ansible ends the run unasked if the whole batch drops off, so the report is written now.
        host.batch, host.state = number, "unconfirmed"
        run.save(host)
    write_report(run, "running")
    total = sum(map(len, run.load("waves").values()))
    roles = ", ".join(dict.fromkeys(host.role for host in hosts))
    return batch_stages(run, wave, hosts), f"Batch {number} of {total} ({roles}, {wave}): {named(names)}"


def end_batch(run: Run, wave: str, reached: Sequence[str]) -> None:
    hosts = [run.host(name) for name in run.load("batch")["hosts"]]
    missing = [host for host in hosts if host.name not in reached and host.state not in ("done", "failed")]
    if any(host.failed_its_batch for host in hosts):
        for host in missing:
            host.fail(wave, FAILED_WITH_BATCH)
            run.save(host)
        missing = []
    for reason in _mark_unreachable(run, missing):
        run.halt(reason)
    if stranded := [host.name for host in hosts if wave in host.pending]:
        run.halt(f"{named(stranded)} did not finish the batch.")
    failures = run.load("failures", 0) + sum(host.state == "failed" for host in hosts)
    run.store("failures", failures)
    if failures > run.settings.max_failures:
        run.halt(f"{failures} host(s) failed, and upstep_max_failures is {run.settings.max_failures}.")


def outcome(run: Run) -> str:
    if run.load("refused"):
        return "refused"
    hosts = run.hosts()
    if run.halted or run.load("failures") or any(host.pending for host in hosts):
        return "failed"
    return "done" if all(host.state in FINISHED for host in hosts) else "paused"
