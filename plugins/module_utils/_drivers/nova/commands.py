"""The meaning of the exit codes of nova-status and nova-manage."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .verdict import Verdict

_TAIL_LINES = 60


def output(result: Mapping[str, Any]) -> str:
    """The end of what a command printed, or why Ansible could not run it."""
    printed = f"{result.get('stdout', '')}\n{result.get('stderr', '')}".strip() or str(result.get("msg", ""))
    return "\n".join(printed.splitlines()[-_TAIL_LINES:])


def crashed(result: Mapping[str, Any]) -> bool:
    """Python also exits with 1 when it dies of an exception, before the command has printed its table."""
    return "Traceback" in result.get("stderr", "") and not result.get("stdout")


def upgrade_check(result: Mapping[str, Any], *, accept: bool = False) -> Verdict:
    verdict = Verdict()
    code = result.get("rc")
    said = f"\n{output(result)}\n"
    if code == 1 and not crashed(result):
        verdict.warnings.append(f"nova-status upgrade check warns:{said}")
    elif code == 2 and result.get("stdout"):
        verdict.refuse(
            f"nova-status upgrade check found a failure:{said}",
            fix="Do what its details say, and run again, or set upstep_nova_accept_status.",
            accepted=accept,
        )
    elif code != 0:
        verdict.refuse(
            f"nova-status upgrade check could not do its checks (exit code {code}):{said}",
            fix="Make it run on this host; upstep_nova_status and upstep_nova_exec say how it is called.",
            accepted=accept,
        )
    return verdict


def migrations_continue(result: Mapping[str, Any]) -> bool:
    """Whether a run of online_data_migrations made progress, so that another must follow."""
    return result.get("rc") == 1 and not crashed(result)


def online_migrations(result: Mapping[str, Any], *, cell: str = "") -> Verdict:
    """Judges the last run of online_data_migrations."""
    verdict = Verdict()
    code = result.get("rc")
    said = f"{f' In the cell {cell}:' if cell else ''}\n{output(result)}\n"
    # Before Rocky there is no code 2: a migration that raises is only reported in this sentence.
    if (code == 2 and result.get("stdout")) or (code == 0 and "Error attempting to run" in said):
        verdict.refuse(
            f"The online data migrations are stuck: some fail and none makes progress.{said}",
            fix="Find the errors in nova-manage's log, correct those rows, and run again.",
        )
    elif migrations_continue(result):
        verdict.refuse(
            f"The online data migrations are not done after the last run allowed.{said}",
            fix="Run again to go on, or raise upstep_nova_migration_runs or upstep_nova_migration_rows.",
        )
    elif code != 0:
        verdict.refuse(
            f"nova-manage db online_data_migrations failed (exit code {code}):{said}",
            fix="Correct the cause and run again.",
        )
    return verdict
