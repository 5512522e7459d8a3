"""nova's releases, and which of them may run together."""

from __future__ import annotations

from dataclasses import dataclass

from .._errors import UpstepError


@dataclass(frozen=True)
class Release:
    name: str
    major: int
    first_service_version: int
    """The lowest service version that a compute of this release reports."""
    skips: bool = False
    """Whether it also accepts computes that are two releases behind."""
    date: str = ""

    def __str__(self) -> str:
        return f"{self.name} (nova {self.major})"


# From Victoria on these are nova's own minimums; before, one more than the previous branch ended with.
RELEASES = (
    Release("mitaka", 13, 3),
    Release("newton", 14, 10),
    Release("ocata", 15, 16),
    Release("pike", 16, 17),
    Release("queens", 17, 23),
    Release("rocky", 18, 31),
    Release("stein", 19, 36),
    Release("train", 20, 38),
    Release("ussuri", 21, 41),
    Release("victoria", 22, 52),
    Release("wallaby", 23, 54),
    Release("xena", 24, 57),
    Release("yoga", 25, 61),
    Release("zed", 26, 64),
    Release("antelope", 27, 66, skips=True, date="2023.1"),
    Release("bobcat", 28, 66, date="2023.2"),
    Release("caracal", 29, 66, skips=True, date="2024.1"),
    Release("dalmatian", 30, 67, date="2024.2"),
    Release("epoxy", 31, 68, skips=True, date="2025.1"),
    Release("flamingo", 32, 70, date="2025.2"),
    Release("gazpacho", 33, 72, skips=True, date="2026.1"),
)


def major(version: str) -> str:
    return version.split(".")[0]


def find(text: str) -> Release | None:
    """The release with this name ("zed"), date ("2023.1") or version of nova ("26", "26.2.2")."""
    wanted = text.strip().lower()
    for release in RELEASES:
        if wanted and (wanted in (release.name, release.date) or major(wanted) == str(release.major)):
            return release
    return None


def named(text: str) -> Release:
    release = find(text)
    if release is None:
        raise UpstepError(
            f"{text!r} is not a release of nova that Upstep knows.",
            fix=f"Give a name from {RELEASES[0].name} to {RELEASES[-1].name}, or nova's major version.",
        )
    return release


def oldest_peer(release: Release) -> Release:
    """The oldest release whose computes may run beside this one."""
    return RELEASES[max(0, RELEASES.index(release) - (2 if release.skips else 1))]
