"""What an operation has of the Ansible task that asks for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.errors import UpstepError
from ..._base.lists import listed
from ..._model import settings
from ..._model.drivers import OWN_ROLES
from ..._rollout.controller import Controller
from ..._rollout.state import Run
from ..._rollout.variables import Variables, plain
from .commands import output


@dataclass(frozen=True)
class Task:
    variables: Variables
    command: Callable[..., Mapping[str, Any]]
    """Ansible's command module, on the task's host or its delegate."""
    controller: Controller
    new_run: Callable[[], Run]

    def check_settings(self) -> None:
        """Refuses one that cannot be read now, and not once a host has been changed."""
        for setting in settings.TABLE.values():
            if setting.name.startswith("nova_"):
                self.variables.read(setting)

    def items(self, name: str) -> list[str]:
        """A role's variable that is a list, perhaps typed as text."""
        return listed(self.variables.get(name))

    def fact(self, name: str) -> dict[str, Any]:
        """One that a nova role has set or registered; empty if none has. It is never rendered."""
        return dict(plain(self.variables.values.get(name, {})))

    def fact_of_each_host(self, name: str) -> Iterator[tuple[str, Any]]:
        values = self.variables.values
        for host in plain(values["ansible_play_hosts"]):
            if name in (theirs := values["hostvars"][host]):
                yield host, plain(theirs[name])

    def shell(self, role: str, script: str, *arguments: str) -> str:
        """What one of a role's scripts prints."""
        argv = ["sh", "-s", "--", *arguments]
        result = self.command(argv=argv, stdin=_text(role, script), expand_argument_vars=False)
        if result.get("rc") != 0 or result.get("failed") or result.get("skipped"):
            raise UpstepError(
                f"{role}'s {script} failed:\n{output(result)}\n", fix="Correct the cause and run again."
            )
        return "".join(result["stdout"])

    def python(self, role: str, script: str, argv: list[str]) -> Mapping[str, Any]:
        """Gives one of a role's scripts to nova's interpreter."""
        return self.command(argv=argv, stdin=_text(role, script), chdir="/", expand_argument_vars=False)


def _text(role: str, script: str) -> str:
    return (OWN_ROLES / role / "files" / script).read_text(encoding="utf-8")
