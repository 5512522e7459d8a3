"""The one family of errors that the core raises. Only the fronts report them."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Origin:
    """A place in a user's file."""

    file: str
    """A path that opens from the working directory."""
    line: int = 1
    short: str = field(default="", compare=False)
    """The path within its template tree, or the base name: the same on every controller."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def portable(self) -> str:
        return f"{self.short or self.file}:{self.line}"


class UpstepError(Exception):
    """Input that cannot be used: where it is, what is wrong and what to do."""

    def __init__(self, message: str, *, origin: Origin | None = None, fix: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.origin = origin
        self.fix = fix

    def __str__(self) -> str:
        place = f"{self.origin}: " if self.origin else ""
        return f"{place}{self.message}" + (f"\n  Fix: {self.fix}" if self.fix else "")


def too_new(path: str, version: object) -> UpstepError:
    """For a file that a later release has stored."""
    return UpstepError(
        f"{path} has version {version}, which is newer than this Upstep.", fix="Upgrade Upstep."
    )
