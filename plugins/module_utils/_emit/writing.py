"""Bring a folder up to date with a set of files, touching only what an earlier render wrote."""

from __future__ import annotations

import hashlib
import json
import os
import stat
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import Origin, UpstepError

LEDGER = ".upstep-files.json"
LEDGER_VERSION = 1


@dataclass(frozen=True)
class File:
    text: str
    private: bool = False

    @property
    def content(self) -> bytes:
        return self.text.encode(errors="backslashreplace")


@dataclass(frozen=True)
class Change:
    name: str
    before: File | None
    after: File | None


def _checksum(file: File) -> str:
    # A checkout on Windows changes the line ends and nothing else.
    return hashlib.sha256(file.content.replace(b"\r\n", b"\n")).hexdigest()


def _refusal(path: Path, cause: str) -> UpstepError:
    return UpstepError(
        f"{path} {cause}. Nothing was written.", fix="Move it away, or render to another folder."
    )


def _read(dest: Path, name: str) -> File | None:
    path = dest / name
    for folder in Path(name).parents[:-1]:
        if (dest / folder).is_symlink() or (dest / folder).is_file():
            raise _refusal(dest / folder, "is in the way of a folder")
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        raise _refusal(path, "is not a file that Upstep wrote")
    return File(path.read_bytes().decode(errors="replace"), stat.S_IMODE(path.stat().st_mode) == 0o600)


def _ledger(dest: Path, file: File | None) -> dict[str, str]:
    if file is None:
        return {}
    try:
        stored = json.loads(file.content)
        version, files = stored["version"], dict(stored["files"])
    except (ValueError, KeyError, TypeError):
        raise _refusal(dest / LEDGER, "is damaged, so Upstep cannot tell which files are its own") from None
    if version != LEDGER_VERSION:
        raise UpstepError(
            "A newer Upstep rendered here.", origin=Origin(str(dest / LEDGER)), fix="Upgrade Upstep."
        )
    return {
        name: digest
        for name, digest in files.items()
        if not Path(name).is_absolute() and ".." not in Path(name).parts
    }


def changes(dest: Path, files: Mapping[str, File], *, keep: Callable[[str], bool]) -> list[Change]:
    """What would differ. Earlier files that are no longer wanted go, unless ``keep`` says otherwise."""
    try:
        old_ledger = _read(dest, LEDGER)
        ours = _ledger(dest, old_ledger)
        present = {
            name: _read(dest, name) for name in sorted({*files, *ours}) if name in files or not keep(name)
        }
    except OSError as error:
        raise UpstepError(
            f"Cannot read {error.filename}: {error.strerror}.", fix="Render to another folder."
        ) from None
    found = []
    for name, before in present.items():
        after = files.get(name)
        if before and after and before.content == after.content:
            if after.private and not before.private:
                found.append(Change(name, before, after))
        elif before is None or ours.get(name) == _checksum(before):
            found += [Change(name, before, after)] if before or after else []
        elif after:
            raise _refusal(
                dest / name,
                "was edited after it was rendered" if name in ours else "was not written by Upstep",
            )
    kept = {name: digest for name, digest in ours.items() if name not in present}
    listed = dict(sorted((kept | {name: _checksum(file) for name, file in files.items()}).items()))
    # A checksum lets anyone test guesses at a secret.
    private = any(file.private for file in files.values()) or bool(kept and old_ledger and old_ledger.private)
    ledger = File(json.dumps({"version": LEDGER_VERSION, "files": listed}, indent=1) + "\n", private)
    if old_ledger is None or old_ledger.text != ledger.text:
        found.append(Change(LEDGER, old_ledger, ledger))
    return found


def apply(dest: Path, pending: list[Change]) -> None:
    """Write everything aside first, so that a failure leaves the previous output whole."""
    if not pending:
        return
    try:
        dest.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".upstep-", dir=dest) as aside:
            for index, change in enumerate(pending):
                if change.after:
                    staged = Path(aside, f"new{index}")
                    staged.touch(0o600 if change.after.private else 0o666)
                    staged.write_bytes(change.after.content)
            _swap(dest, Path(aside), pending)
    except OSError as error:
        raise UpstepError(
            f"Cannot write to {dest}: {error.strerror}.",
            fix="Make room, fix its permissions, or choose another folder.",
        ) from None
    for change in pending:
        for folder in () if change.after else Path(change.name).parents[:-1]:
            with suppress(OSError):
                (dest / folder).rmdir()


def _swap(dest: Path, aside: Path, pending: list[Change]) -> None:
    moves: list[tuple[Path, Path]] = []
    try:
        for index, change in enumerate(pending):
            path = dest / change.name
            path.parent.mkdir(parents=True, exist_ok=True)
            if change.before:
                moves.append((path.rename(aside / f"old{index}"), path))
            if change.after:
                moves.append(((aside / f"new{index}").rename(path), aside / f"new{index}"))
    except BaseException:
        for moved, back in reversed(moves):
            moved.rename(back)
        raise
