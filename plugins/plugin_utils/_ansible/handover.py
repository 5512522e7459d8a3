"""The three plays of a run, as Ansible's main process comes to each."""

from __future__ import annotations

from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._rollout.director import Director
from ...module_utils._rollout.minor_update import direct_minor_update
from ...module_utils._rollout.player import Player
from ...module_utils._rollout.summary import brief
from ...module_utils._views.report_files import save_report
from . import controller, plays, reserved_names

_NOT_HANDED_OVER = "it did not hand the play over. No host was changed"
_last_report: dict[str, Any] = {}


def hosts_of(play: str) -> list[str]:
    if play == "start":
        controller.check_command()
        reserved_names.accept_tripleos()
        # A limit may leave out either, and the play must run all the same.
        return ["localhost", "all"]
    if controller.only_inspecting():
        return ["!all"]
    if play == "summary":
        if not _last_report:
            raise plays.unsupported(_NOT_HANDED_OVER)
        # The run's failure is counted against this host.
        hosts = [host for host in _last_report["hosts"] if host["state"] != "excluded"]
        return [min(hosts, key=lambda host: host["state"] not in ("failed", "unreachable"))["name"]]
    if not controller.has_run():
        raise controller.why_no_run()
    _last_report.clear()
    plays.take_over_next_play(direct)
    # Should Ansible run the play itself, this host fails it. With no host it would end there, as a success.
    return [next(iter(controller.current_run().settings.hosts))]


def task_file_for(host: str) -> str:
    run = controller.current_run()
    if not run.task_file:
        raise plays.unsupported(_NOT_HANDED_OVER)
    if host and host not in run.admitted:
        raise UpstepError(f"The schedule has not admitted {host}, and it stays as it is.")
    return run.task_file


def direct(player: Player) -> None:
    run = controller.current_run()
    if run.outline:
        _last_report.update(direct_minor_update(run, run.outline, player, save_report, controller.enter))
    else:
        director = Director(run, player, save_report)
        _last_report.update(director.direct())
        director.sum_up(_last_report)
    controller.forget_run()


def summary() -> dict[str, Any]:
    return brief(_last_report)
