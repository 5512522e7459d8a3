"""What all of Upstep's cluster drivers have in common."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from .tool import NotYet, Place, Tool


def short(name: str) -> str:
    """Of a host, however a cluster spells it."""
    return name.rpartition("@")[2].partition(".")[0].lower()


@dataclass(frozen=True)
class Member:
    names: frozenset[str]
    """Short ones: the inventory's, and the host's own."""
    addresses: frozenset[str] = frozenset()

    def is_called(self, name: str, address: str = "") -> bool:
        return short(name) in self.names or address in self.addresses


@dataclass
class Turn:
    """One host's turn, as a driver needs to know it."""

    host: Member
    services: Collection[str] = ()
    members: Sequence[str] = ()
    """The inventory's hosts of the cluster, less the excluded ones."""
    excluded: Sequence[str] = ()
    earlier: Sequence[Member] = ()
    """The hosts under way that started before it."""
    later: Sequence[Member] = ()
    resumed: bool = False
    """An earlier run left it half-way, perhaps with its member down."""
    plan_leaves_cluster: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)
    """Kept from one question to the next, within a run."""

    def is_leaving(self, name: str, address: str = "") -> bool:
        return any(member.is_called(name, address) for member in (self.host, *self.earlier))

    def check_can_spare(self, own: str | None, members: Collection[str], up: Collection[str]) -> None:
        excluded = set(map(short, self.excluded))
        if missing := [name for name in members if name not in up and short(name) not in excluded]:
            raise NotYet(f"{are(missing)} down")
        staying = [name for name in up if name != own and not self.is_leaving(name)]
        # One host at a time is always allowed, and a cluster of two has no majority to keep.
        if len(members) > 2 and len(staying) <= len(members) // 2:
            raise NotYet(f"only {len(staying)} of its {len(members)} members would be left")


def are(names: Iterable[str]) -> str:
    listed = sorted(names)
    return f"{', '.join(listed)} {'is' if len(listed) == 1 else 'are'}"


class Cluster:
    """Each method asks one host, and raises NotYet until the answer is yes."""

    title: ClassVar[str]
    place: ClassVar[Place]
    service: ClassVar[str]
    """A regular expression for the services whose hosts are its members."""
    steady_seconds: ClassVar[int] = 0
    """How long it must look whole, if its answers lag."""

    def __init__(self, tool: Tool, turn: Turn) -> None:
        self.tool, self.turn = tool, turn

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return [host]

    @staticmethod
    def concerns(key: str, host: str) -> bool:
        """Whether a recorded change is one to make through that host."""
        return True

    def check_presence(self) -> str:
        """Raises Absent if there is no such cluster here. The answer is a note for the operator."""
        self.tool.run("true")
        return ""

    def ready(self) -> None:
        raise NotImplementedError

    def changes_to_make(self) -> dict[str, str]:
        """By a key of the driver's own, each with words for the operator. Nothing that is so already."""
        return {}

    def change(self, keys: Sequence[str]) -> None:
        """Repeatable, as is undo."""

    def quiet(self, keys: Sequence[str]) -> None:
        """The changes have taken effect."""

    def undo(self, keys: Sequence[str]) -> None:
        """Some of these may never have been made."""

    def whole(self) -> None:
        raise NotImplementedError
