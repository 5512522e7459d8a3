"""What the runtime asks of Ansible's controller, and the run that its processes share."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ansible import constants, context
from ansible.plugins.loader import add_all_plugin_dirs

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.files import write_atomically
from ...module_utils._rollout.state import Run
from ...module_utils._rollout.tags import Selection
from ...module_utils._rollout.variables import Variables
from .command import safe_command
from .configuration import add_plugin_paths
from .foresight import foresee
from .installed import is_installed, role_folder
from .parsing import parse_task_file
from .plugins import broken_plugins


class AnsibleController:
    def __init__(self, playbook_dir: str, task: Any = None, loader: Any = None) -> None:
        self._folders, self._task, self._loader = [playbook_dir], task, loader
        self.selection = selection()
        self.forks = int(context.CLIARGS.get("forks") or constants.DEFAULT_FORKS)

    def command(self, open_parameters: Sequence[str]) -> list[str]:
        return safe_command(open_parameters)

    def foresee(
        self, variables: Variables, hosts: Sequence[str], groups: Mapping[str, Sequence[str]], folder: str
    ) -> dict[str, Variables]:
        return foresee(variables, hosts, groups, folder, self._task)

    def add_plugins(self, tripleo_ansible: str, config_dir: str) -> None:
        add_plugin_paths(tripleo_ansible, config_dir)

    def has(self, kind: str, name: str) -> bool:
        return is_installed(kind, name, folders=self._folders)

    def role_folder(self, name: str) -> Path | None:
        return role_folder(name, self._folders)

    def load(self, path: str) -> None:
        parse_task_file(self._task, self._loader, path)

    def broken_plugins(self, config_dir: str) -> Iterable[str]:
        add_all_plugin_dirs(config_dir)
        return broken_plugins()


def selection() -> Selection:
    arguments = context.CLIARGS
    return Selection(frozenset(arguments.get("tags") or ["all"]), frozenset(arguments.get("skip_tags") or ()))


def check_command() -> None:
    selection().check()
    if context.CLIARGS.get("step"):
        raise UpstepError("--step could skip Upstep's own locks, journal and gates.", fix="Leave it out.")


def why_no_run() -> UpstepError:
    """For a playbook that has come past the task that starts one."""
    if context.CLIARGS.get("start_at_task"):
        return UpstepError(
            "--start-at-task has skipped the start of the run. No host was changed.",
            fix="Leave it out: a run resumes by itself. To get past one task, set upstep_skip.",
        )
    return UpstepError("No host matches.", fix="Check the inventory, --limit, --tags and upstep_hosts.")


def only_inspecting() -> bool:
    """Also true in a linter, which has no command line of Ansible's."""
    options = ("syntax", "listtasks", "listtags", "listhosts")
    return "tags" not in context.CLIARGS or any(map(context.CLIARGS.get, options))


def _pointer() -> Path:
    return Path(constants.DEFAULT_LOCAL_TMP, "upstep")


def new_run() -> Run:
    """Ansible keeps an included file by its path, so each run in a playbook gets a folder of its own."""
    folder = tempfile.mkdtemp(prefix="upstep-", dir=constants.DEFAULT_LOCAL_TMP)
    write_atomically(_pointer(), folder.encode())
    return Run(Path(folder))


def enter(run: Run) -> Run:
    write_atomically(_pointer(), bytes(run.folder))
    return current_run()


def current_run() -> Run:
    return _opened(_pointer().read_text(encoding="utf-8"))


def has_run() -> bool:
    return _pointer().exists()


def forget_run() -> None:
    _pointer().unlink()


@cache
def _opened(folder: str) -> Run:
    """Workers are forks, so they find what the main process has read."""
    return Run(Path(folder))
