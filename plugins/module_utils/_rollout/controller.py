"""What a run asks of the machine that it is started from. plugin_utils/_ansible answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from .tags import Selection
from .variables import Variables


class Controller(Protocol):
    selection: Selection
    forks: int

    def command(self, open_parameters: Sequence[str]) -> list[str]:
        """The command line, without its secrets and without what is meant for one run only."""

    def foresee(
        self, variables: Variables, hosts: Sequence[str], groups: Mapping[str, Sequence[str]], folder: str
    ) -> dict[str, Variables]:
        """These hosts' variables once the groups are added and the plays run from the folder, if any.

        With them comes localhost, with the settings that it alone was given.
        """

    def add_plugins(self, tripleo_ansible: str, config_dir: str) -> None:
        """From these folders, after those that Ansible has."""

    def has(self, kind: str, name: str) -> bool:
        """Whether Ansible finds the module, role, filter, test or task file."""

    def role_folder(self, name: str) -> Path | None: ...

    def load(self, path: str) -> None:
        """Have Ansible load a task file, and raise an UpstepError if it cannot."""

    def broken_plugins(self, config_dir: str) -> Iterable[str]:
        """With the plugins of that config-download folder added."""
