"""What a run asks of Ansible's main process: to play tasks on hosts. plugin_utils/_ansible answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from .events import Event


@dataclass(frozen=True)
class Turn:
    """One play."""

    title: str
    hosts: Sequence[str]
    peers: Sequence[str] = ()
    """What its tasks see as the play's hosts, if that is more than ``hosts``."""
    to_its_end: bool = False
    """No signal cuts it short."""
    past_the_limit: bool = False
    whole_stages: Collection[str] = ()
    """In these, ``everyone`` is the play's hosts and its batch."""
    everyone: Sequence[str] = ()


class Player(Protocol):
    on_event: Callable[[str, Event], None]

    @property
    def interruption(self) -> str:
        """Why no more plays can run, but for those that go to their end."""

    @property
    def stop(self) -> str:
        """Why no further host may start."""

    def play(self, turn: Turn) -> None:
        """Run each task on all the hosts."""

    def play_window(self, turn: Turn, follow: Callable[[str], list[str]]) -> None:
        """Run them on each host under way. ``follow`` is told of one that has ended, and admits more."""

    def has_lost(self, host: str) -> bool: ...

    def has_no_worker(self, host: str) -> bool:
        """The process that ran its task was killed."""

    def try_again(self, host: str) -> None:
        """Let a lost host into plays again."""

    def run_from(self, folder: str) -> None:
        """It becomes playbook_dir, with its variables, roles, plugins and files."""

    def add_plugins(self, tripleo_ansible: str, config_dir: str) -> None: ...

    def afresh(self, tags: Collection[str]) -> AbstractContextManager[None]:
        """Plays as another ansible-playbook would: with these --tags, and leaving no variable behind."""

    def add_groups(self, groups: Mapping[str, Sequence[str]]) -> None: ...

    def set_limit(self, limit: str | None) -> None: ...

    def say(self, text: str) -> None: ...
