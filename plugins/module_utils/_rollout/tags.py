"""The run's --tags and --skip-tags."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .._base.digest import digest_of
from .._base.errors import UpstepError


@dataclass(frozen=True)
class Selection:
    only: frozenset[str] = frozenset({"all"})
    skip: frozenset[str] = frozenset()

    @property
    def is_ordinary(self) -> bool:
        """--skip-tags alone leaves a run ordinary, so that one can resume past a failing validation."""
        return self.only == {"all"}

    def journal_name(self, workflow: str) -> str:
        suffix = "" if self.is_ordinary else f"-tags-{digest_of([sorted(self.only), sorted(self.skip)])}"
        return f"journal-{workflow}{suffix}.json"

    def selects(self, tags: Iterable[str]) -> bool:
        """Ansible's own rule, for a task with these tags."""
        own = set(tags) or {"untagged"}
        wholesale = "all" in self.only or ("tagged" in self.only and own != {"untagged"})
        chosen = "always" in own or bool(own & self.only) or (wholesale and "never" not in own)
        return chosen and not own & self.skip

    def check(self) -> None:
        if harmful := sorted(self.skip & {"all", "always", "tagged", "untagged"}):
            raise UpstepError(
                f"--skip-tags {harmful[0]} would skip Upstep's own locks, journal and gates.",
                fix="Skip the tasks' own tags, such as validation.",
            )
