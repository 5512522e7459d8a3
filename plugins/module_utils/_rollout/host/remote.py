"""Reach a host's lock, journals and units, through host.sh."""

from __future__ import annotations

import base64
import json
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._base.errors import UpstepError
from ..._model.drivers import cluster_units

_SCRIPT = Path(__file__).with_name("host.sh").read_text(encoding="utf-8")
_START = "upstep-output"
"""Parts our output from what a login script prints."""
_UNIT_TYPES = (".service", ".socket", ".timer", ".path", ".target")

Execute = Callable[[list[str], str], Mapping[str, Any]]
"""Runs a command with that standard input, and gives the result of Ansible's command module."""


@dataclass(frozen=True)
class Answer:
    succeeded: bool
    output: str
    cause: str
    """What to tell if it is of no use."""


def run_script(execute: Execute, script: str, arguments: Iterable[str], **variables: str) -> Answer:
    """``variables`` go with the script on standard input, and so may be secret."""
    given = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    # In braces, the shell reads the whole script before it runs any: one that is cut short does nothing.
    result = execute(["sh", "-s", *arguments], f"{{\necho {_START}\n{given}\n{script}}}\n")
    _, started, output = str(result.get("stdout")).partition(_START)
    cause = result.get("stderr") or result.get("module_stderr") or result.get("msg") or "no answer"
    succeeded = result.get("rc") == 0 and not result.get("failed") and bool(started)
    return Answer(succeeded, output, str(cause).strip())


@dataclass(frozen=True)
class Probe:
    active: list[str]
    units: dict[str, dict[str, str]]
    """systemd's properties, by the name that was asked for."""


@dataclass(frozen=True)
class Remote:
    execute: Execute
    folder: str

    def _run(self, operation: str, *arguments: str, content: str = "") -> list[str]:
        answer = run_script(self.execute, _SCRIPT, [operation, self.folder, *arguments], content=content)
        if not answer.succeeded:
            raise UpstepError(
                f"Cannot use the journal: {answer.cause}",
                fix="Check the space in upstep_state_dir, and that the run may become root.",
            )
        return answer.output.strip().splitlines()

    def _files(self, lines: Iterable[str]) -> dict[str, str]:
        found = (line.partition(":") for line in lines)
        return {name: base64.b64decode(content).decode(errors="replace") for content, _, name in found}

    def read(self) -> dict[str, str]:
        """The lock, a request to stop and all journals, by file name; and which machine this is."""
        return self._files(self._run("read"))

    def lock(self, holder: Mapping[str, Any], *, take_over: bool | str, journal: str) -> dict[str, str]:
        """``take_over`` may be one lock's token. Gives the lock and the journal as they then are."""
        taken = take_over if isinstance(take_over, str) and take_over else _word(bool(take_over))
        return self._files(self._run("lock", holder["token"], taken, journal, content=json.dumps(holder)))

    def commands_of(self, token: str, *, seconds: int) -> list[str]:
        """The ids of that run's processes that have not ended within the time."""
        return self._run("commands", token, str(seconds))

    def write(self, name: str, text: str, *, token: str, release: bool) -> tuple[bool, str]:
        """Whether there was room without the reserve, and who has asked this run to stop, if anyone has."""
        lines = self._run("write", token, name, _word(release), content=text)
        return "full" not in lines, self._files(line for line in lines if line != "full").get(
            "stop", ""
        ).strip()

    def ask_to_stop(self, request: str) -> bool:
        """False if no run holds the host."""
        return bool(self._run("stop", content=request))

    def others(self) -> dict[str, list[str]]:
        """The containers that run, and the cluster that it is in, as far as it can tell."""
        clusters = (f"{title}={unit}" for title, unit in cluster_units().items())
        found = (line.split() for line in self._run("others", *clusters))
        return {kind: names for kind, *names in found}

    def pull(self, image: str, engine: str, *, if_missing: bool) -> tuple[str, str]:
        """ "there", "failed" or, with no such engine, "absent"; and what the engine said."""
        *said, verdict = self._run("pull", image, engine, _word(if_missing))
        return verdict, "\n".join(said)

    def repository_trouble(self) -> str:
        return "\n".join(self._run("repositories"))

    def keep_packages(self) -> None:
        self._run("keep")

    def free_space(self) -> dict[str, int]:
        """MiB, on each file system that packages or images go to."""
        found = (line.split(maxsplit=5) for line in self._run("space"))
        return {fields[5]: int(fields[3]) // 1024 for fields in found}

    def release(self, token: str) -> None:
        self._run("release", token)

    def probe(self, names: Iterable[str]) -> Probe:
        probe, properties = Probe([], {}), dict[str, str]()
        for line in self._run("units", *names):
            word, _, name = line.partition(" ")
            if word == "active":
                probe.active.extend([name.removesuffix(".service")] if name.endswith(_UNIT_TYPES) else [])
            elif word == "unit":
                properties = probe.units[name] = {}
            else:
                key, _, value = line.partition("=")
                properties[key] = value
        return probe


def _word(flag: bool) -> str:
    return "yes" if flag else "no"
