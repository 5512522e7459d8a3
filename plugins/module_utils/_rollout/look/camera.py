"""Take a host's snapshots, each in one round trip through look.sh."""

from __future__ import annotations

import base64
import binascii
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..._base.errors import UpstepError, too_new
from ..._base.passwords import without_passwords
from ..._model.drivers import drivers_script
from ..._model.snapshot import SNAPSHOT_VERSION, Snapshot, WayBack
from ..host.remote import Execute, run_script
from .history import History, read_history
from .reading import read_snapshot, read_way_back

_SCRIPT = Path(__file__).with_name("look.sh").read_text(encoding="utf-8")
_HEADER = "upstep-snapshot"
_LINE_LENGTH = 300
# podman logs each event with the container's labels, and TripleO keeps its whole environment in one.
_LABELS = re.compile(r" \(image=.*")


@dataclass(frozen=True)
class Comparison:
    first: Snapshot | None
    """None if the host has none from this run."""
    samples: list[Snapshot]
    """The last is the snapshot."""
    differences: list[list[str]]
    """Each is + or -, package or file, the name, and a package's version."""
    unlisted: list[str]
    """The package managers that gave no list, on either side."""
    stored: bool
    way_back: WayBack | None = None
    later: Collection[str] = ()
    """The packages that have changed since the last snapshot. Only a look back has these two."""


@dataclass(frozen=True)
class Camera:
    execute: Execute
    folder: str
    name: str = "snapshot"
    ending: str = "last"
    """The files are NAME.first and NAME.ENDING."""

    def glance(self, entry: str = "", *, services: bool = False) -> tuple[Snapshot, History]:
        """Its kernels, perhaps its services, and its history. Writes nothing.

        The changes are those of the last line that has the text ``entry``.
        """
        parts = self._run("glance" if services else "past", entry)
        history = read_history(parts["history"], parts.get("entry", ()), path=f"{self.folder}/history.jsonl")
        return read_snapshot(parts[""]), history

    def take_first(self, mark: str, announcement: str = "", *, folder: str | None = None) -> Snapshot:
        """``mark`` ties it to a journal. The announcement goes to syslog.

        With a ``folder``'s digest, which may be empty, it also has what an undo needs.
        """
        way_back = [] if folder is None else [folder]
        lines = self._run("first", self.name, _header(mark), announcement, *way_back)[""]
        if "full" in lines:
            raise UpstepError(
                f"Cannot store the first snapshot: {self.folder} is full, or cannot be written to.",
                fix="Make room, and run again. No stage has begun here.",
            )
        return read_snapshot(lines)

    def take_last(self, mark: str, *, watch: float | None = None, units: Iterable[str] = ()) -> Comparison:
        """With ``watch``, it runs containers' health checks between two samples, that many seconds apart."""
        seconds = "" if watch is None else f"{watch:g}"
        return self._compared(mark, self._run("last", self.name, _header(mark), seconds, *units))

    def look_back(self, mark: str, *, killed_in: str = "") -> Comparison:
        """Writes nothing. A killed run took no last snapshot, and ended when it last wrote that journal."""
        parts = self._run("last", self.name, _header(mark), "", ending="", killed_in=killed_in)
        return self._compared(mark, parts)

    def _compared(self, mark: str, parts: dict[str, list[str]]) -> Comparison:
        path = f"{self.folder}/{self.name}.first"
        header = (parts.get("first") or parts[""] or [""])[0].removeprefix("damaged\t").split("\t")
        version = header[1] if header[0] == _HEADER and header[1:] else ""
        if version.isdigit() and int(version) > SNAPSHOT_VERSION:
            raise too_new(path, version)
        if "damaged" in parts[""]:
            raise UpstepError(
                f"{path} is damaged, so what ran here before is unknown. The journal is intact.",
                fix="Restore the file. Or check its services yourself, delete the file, and run again.",
            )
        is_ours = header[2:] == [mark]
        rows = [line.split("\t") for line in parts["differences"]]
        return Comparison(
            first=read_snapshot(parts["first"]) if is_ours else None,
            samples=[read_snapshot(parts[part]) for part in ("early", "now") if part in parts],
            differences=[row for row in rows if row[0] in ("+", "-")],
            unlisted=sorted({row[1] for row in rows if row[0] == "unlisted"}),
            stored=["full"] not in rows,
            way_back=read_way_back(parts.get("back", ())),
            later=parts.get("later", ()),
        )

    def logs(self, sources: Iterable[str]) -> dict[str, list[str]]:
        """The last lines of each systemd:UNIT or ENGINE:CONTAINER."""
        found = self._run("logs", *sources)
        texts = {
            name: without_passwords(_LABELS.sub("", "\n".join(lines)))
            for name, lines in found.items()
            if name
        }
        return {
            name: [line.strip()[:_LINE_LENGTH] for line in text.splitlines() if line.strip()]
            for name, text in texts.items()
        }

    def announce(self, text: str) -> None:
        self._run("announce", text)

    def remember(self, line: str, announcement: str) -> bool:
        """Add to the host's history. False if there was no room."""
        return not self._run("remember", announcement, content=line)[""]

    def _run(self, operation: str, *arguments: str, **variables: str) -> dict[str, list[str]]:
        """The answer's lines, by section."""
        words = [operation, self.folder, *arguments]
        scripts = {key: drivers_script(key) for key in ("runs_units", "data_versions")}
        answer = run_script(self.execute, _SCRIPT, words, **{"ending": self.ending, **scripts, **variables})
        try:
            text = base64.b64decode(answer.output).decode(errors="replace")
        except binascii.Error:
            text = ""
        if not text.endswith("end\n"):
            raise UpstepError(
                f"Cannot look at the host: {answer.cause}", fix="Remove the cause, and run again."
            )
        parts: dict[str, list[str]] = {"": []}
        lines = parts[""]
        for line in text.split("\n")[:-2]:
            if line.startswith("[") and line.endswith("]"):
                lines = parts[line[1:-1]] = []
            else:
                lines.append(line)
        return parts


def _header(mark: str) -> str:
    return f"{_HEADER}\t{SNAPSHOT_VERSION}\t{mark}"
