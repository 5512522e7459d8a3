"""What all of Upstep's cluster drivers have in common."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
    """Its excluded members."""
    all_excluded: Collection[str] = ()
    hosts_of: Callable[[str], Sequence[str]] = lambda service: ()
    earlier: Sequence[Member] = ()
    """The hosts under way that started before it."""
    later: Sequence[Member] = ()
    resumed: bool = False
    """An earlier run left it half-way, perhaps with its member down."""
    plan_leaves_cluster: bool = False
    is_drained: bool = False
    """Upstep has taken it out of the load balancer."""
    is_shared: Callable[[str], bool] = lambda key: False
    """Whether another host's journal has that change."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)
    """Kept from one question to the next, within a run."""

    def is_leaving(self, name: str, address: str = "") -> bool:
        return any(member.is_called(name, address) for member in (self.host, *self.earlier))

    def is_excluded(self, name: str) -> bool:
        return short(name) in map(short, (*self.excluded, *self.all_excluded))

    def is_away(self, name: str) -> bool:
        """Another host, which is excluded or under way."""
        return self.is_excluded(name) or any(it.is_called(name) for it in (*self.earlier, *self.later))

    def check_all_are_up(self, members: Collection[str], up: Collection[str], *, but_for: int = 0) -> None:
        """A member of the inventory that the cluster does not list is down."""
        listed = [name for name in members if not self.is_excluded(name)]
        down, unlisted = [name for name in listed if name not in up], max(0, len(self.members) - len(listed))
        if len(down) + unlisted <= but_for:
            return
        missing = [name for name in self.members if short(name) not in map(short, listed)] if unlisted else []
        if len(missing) != unlisted:
            raise NotYet(f"it lists only {', '.join(listed)} of the inventory's {len(self.members)} members")
        raise NotYet(f"{are(down + missing)} down")

    def check_can_spare(self, own: str | None, members: Collection[str], up: Collection[str]) -> None:
        self.check_all_are_up(members, up)
        size = max(len(members), len(self.members) + len(self.excluded))
        staying = [name for name in up if name != own and not self.is_leaving(name)]
        # One host at a time is always allowed, and a cluster of two has no majority to keep.
        if size > 2 and len(staying) <= size // 2:
            raise NotYet(f"only {len(staying)} of its {size} members would be left")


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
    shared: ClassVar[tuple[str, ...]] = ()
    """The keys of changes to the whole cluster, which last until the last host that needs them is whole."""

    def __init__(self, tool: Tool, turn: Turn) -> None:
        self.tool, self.turn = tool, turn

    @staticmethod
    def hosts_to_ask(host: str, members: Sequence[str]) -> list[str]:
        return [host]

    @staticmethod
    def concerns(key: str, host: str) -> bool:
        """Whether a recorded change is one to make through that host."""
        return True

    @staticmethod
    def is_brief(key: str) -> bool:
        """Whether a change is put back as soon as all have taken effect."""
        return False

    def check_presence(self) -> str:
        """Raises Absent if the cluster cannot be reached from here. The answer is a note for the operator."""
        self.tool.run("true")
        return ""

    def ready(self) -> None:
        raise NotImplementedError

    def changes_to_make(self) -> dict[str, str]:
        """By a key of the driver's own, each with words for the operator. Nothing that is so already."""
        return {}

    def hand_over(self) -> None:
        """What the others need from this host, and that is never put back."""

    def change(self, keys: Sequence[str]) -> None:
        """Repeatable, as is undo."""

    def quiet(self, keys: Sequence[str]) -> None:
        """The changes have taken effect."""

    def undo(self, keys: Sequence[str]) -> None:
        """Some of these may never have been made."""

    def whole(self) -> None:
        raise NotImplementedError
