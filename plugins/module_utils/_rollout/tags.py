"""The run's --tags and --skip-tags."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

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

    def check_matches(self, tags_of_tasks: Sequence[Sequence[str]], provided: Collection[str]) -> list[str]:
        """Refuses --tags that select no task of the plan, and gives a note of any that is idle."""
        known = {tag for tags in tags_of_tasks for tag in tags}
        unknown = sorted(self.only - known - {"all", "tagged", "untagged", "always"} - set(provided))
        # A task that is tagged `always` would run under any tag.
        chosen = any(self.selects(set(tags) - ({"always"} - self.only)) for tags in tags_of_tasks)
        if not (self.is_ordinary or chosen or self.only & set(provided)):
            near = [match for tag in unknown for match in get_close_matches(tag, known, n=1)]
            raise UpstepError(
                f"--tags {','.join(sorted(self.only))} selects no task."
                + (f" The nearest tag is {near[0]}." if near else ""),
                fix="Correct it. If only an included role has that tag, add it to upstep_provided.",
            )
        return [f"No task of the plan has the tag {', '.join(unknown)}."] if unknown else []
