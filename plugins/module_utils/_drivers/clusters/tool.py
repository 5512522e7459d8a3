"""Run a cluster's own tool on a host, or in the container that has its service."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

_SCRIPT = Path(__file__).with_name("tool.sh").read_text(encoding="utf-8")
_START = "upstep-output"
"""Parts our output from what a login script prints."""
_QUOTED_LENGTH = 300


class NotYet(Exception):
    """The cluster says no, or its answer cannot be read. The text says why."""


class NotRunning(NotYet):
    """The service is known not to run on the host that was asked."""


class Absent(NotYet):
    """Neither the service's container nor its tool is there."""


class NoCluster(NotYet):
    """The service answers that it runs alone."""


@dataclass(frozen=True)
class Place:
    """Where to look for a service. tool.sh explains the fields."""

    container: str = ""
    marker: str = ""
    installed: str = "true"
    nearer: str = "false"


@dataclass(frozen=True)
class Reply:
    status: int
    output: str
    errors: str

    @property
    def quoted(self) -> str:
        return " ".join((self.errors or self.output).split())[:_QUOTED_LENGTH] or f"status {self.status}"


@dataclass(frozen=True)
class Tool:
    execute: Callable[[list[str], str], Mapping[str, Any]]
    host: str
    place: Place
    prefix: Sequence[str] = ()
    """The operator's own command to reach the tool, in place of the search."""

    def run(self, *command: str) -> Reply:
        place = Place() if self.prefix else self.place
        result = self.execute(
            ["sh", "-s", "--", *astuple(place), *self.prefix, *command],
            f"{{\necho {_START}\n{_SCRIPT}}}\n",
        )
        text = str(result.get("stdout", "")).partition(_START)[2].replace("\r\n", "\n")
        output, _, verdict = text.strip().rpartition("\n")
        if verdict.isdecimal():
            return Reply(int(verdict), output.strip(), str(result.get("stderr", "")).strip())
        if verdict == "stopped":
            raise NotRunning(f"its container is not running on {self.host}")
        if verdict == "absent":
            raise Absent(f"its tool is not on {self.host}")
        cause = result.get("msg") or result.get("stderr") or "neither podman nor docker answers"
        raise NotYet(f"{self.host} cannot be asked: {Reply(1, '', str(cause)).quoted}")

    def text(self, *command: str) -> str:
        reply = self.run(*command)
        if reply.status:
            raise self.refusal(command[0], reply)
        return reply.output

    def data(self, *command: str) -> Any:
        return json.loads(self.text(*command))

    def refusal(self, program: str, reply: Reply) -> NotYet:
        return NotYet(f"{program} fails on {self.host}: {reply.quoted}")
