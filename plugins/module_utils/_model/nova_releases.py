"""nova's releases, and which of them may run together."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .._base.errors import UpstepError


@dataclass(frozen=True)
class Release:
    name: str
    major: int
    first_service_version: int
    """The lowest service version that a compute of this release reports."""
    rpc_version: str
    """The newest compute RPC version that it speaks, for which its name stands as a pin."""
    skips: bool = False
    """Whether it also accepts computes that are two releases behind."""
    date: str = ""

    def __str__(self) -> str:
        return f"{self.name} (nova {self.major})"


# From Victoria on these are nova's own minimums; before, one more than the previous branch ended with.
RELEASES = (
    Release("mitaka", 13, 3, "4.11"),
    Release("newton", 14, 10, "4.13"),
    Release("ocata", 15, 16, "4.13"),
    Release("pike", 16, 17, "4.17"),
    Release("queens", 17, 23, "5.0"),
    Release("rocky", 18, 31, "5.0"),
    Release("stein", 19, 36, "5.1"),
    Release("train", 20, 38, "5.3"),
    Release("ussuri", 21, 41, "5.11"),
    Release("victoria", 22, 52, "5.12"),
    Release("wallaby", 23, 54, "6.0"),
    Release("xena", 24, 57, "6.0"),
    Release("yoga", 25, 61, "6.0"),
    Release("zed", 26, 64, "6.1"),
    Release("antelope", 27, 66, "6.2", skips=True, date="2023.1"),
    Release("bobcat", 28, 66, "6.2", date="2023.2"),
    Release("caracal", 29, 66, "6.3", skips=True, date="2024.1"),
    Release("dalmatian", 30, 67, "6.3", date="2024.2"),
    Release("epoxy", 31, 68, "6.4", skips=True, date="2025.1"),
    Release("flamingo", 32, 70, "6.4", date="2025.2"),
    Release("gazpacho", 33, 72, "6.5", skips=True, date="2026.1"),
)
_WITHOUT_OWN_NAME = ("mitaka", "newton", "ocata", "pike", "rocky")
_QUEENS, WALLABY = 17, 23
_AUTO_ACROSS_CELLS = (18, 2)


def numbers(version: str) -> tuple[int, ...]:
    """The first two of "5.11" or "18.2.0.dev3"."""
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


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


def following(release: Release) -> Release | None:
    return next((later for later in RELEASES if later.major > release.major), None)


def aliases(release: Release) -> dict[str, str]:
    """The names that it takes as a pin. It passes any other on as if that were a version."""
    last = release.major - (release.name in _WITHOUT_OWN_NAME)
    return {known.name: known.rpc_version for known in RELEASES if known.major <= last}


def oldest_rpc_sent(release: Release | None, newest: str) -> str:
    """Only Queens, and the releases from Wallaby on, can fall back on the previous major version."""
    falls_back = release is None or release.major == _QUEENS or release.major >= WALLABY
    return f"{numbers(newest)[0] - falls_back}.0"


def auto_reads_api_database(version: str) -> bool:
    """``version`` is nova's, or a release's name, which stands for the last of that release."""
    if "." in version and not any(version == release.date for release in RELEASES):
        return numbers(version) >= _AUTO_ACROSS_CELLS
    release = find(version)
    return release is None or release.major >= _AUTO_ACROSS_CELLS[0]
