"""The inventory groups that tasks index, and that must therefore exist."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import nodes

from ..model import Need, Occurrence, Step
from ..syntax.jinja import GUARDS, as_template, descendants, parse_template
from ..syntax.variables import all_mentions

_PICKING_ONE = ("first", "last", "max", "min", "random")


@dataclass(frozen=True)
class _Groups:
    read: frozenset[str]
    picked_from: frozenset[str]
    guarded: frozenset[str]


def _group(node: nodes.Node | None) -> str | None:
    match node:
        case nodes.Getitem(node=nodes.Name(name="groups"), arg=nodes.Const(value=str(name))):
            return name
        case nodes.Getattr(node=nodes.Name(name="groups"), attr=name) if not hasattr(dict, name):
            return name
    return None


def _within(node: nodes.Node | None) -> Iterator[str]:
    """The group at the root of a chain of filters, keys and attributes."""
    while isinstance(node, (nodes.Filter, nodes.Getitem, nodes.Getattr)):
        if name := _group(node):
            yield name
        node = node.node


@cache
def _groups_in(template: str) -> _Groups:
    tree = parse_template(template)
    every = list(descendants(tree)) if tree else []
    picked: set[str] = set()
    guarded: set[str] = set()
    for node in every:
        match node:
            case nodes.Filter() | nodes.Test() if node.name in GUARDS:
                guarded.update(_within(node.node))
            case nodes.Filter() if node.name in _PICKING_ONE:
                picked.update(_within(node.node))
            case nodes.Getitem(arg=nodes.Const(value=int()) | nodes.Neg()):
                picked.update(_within(node.node))
            case nodes.Compare(expr=nodes.Const(value=str(name)), ops=[nodes.Operand(op="in" | "notin")]):
                guarded.add(name)
            case nodes.Call(node=nodes.Getattr(attr="get"), args=[nodes.Const(value=str(name)), *_]):
                guarded.add(name)
    return _Groups(frozenset(filter(None, map(_group, every))), frozenset(picked), frozenset(guarded))


def group_needs(steps: Sequence[Step]) -> Iterator[Need]:
    users: dict[tuple[str, bool], dict[object, Occurrence]] = {}
    for found in (
        found for step in steps for found in step.occurrences() if False not in found.remaining_when
    ):
        seen = [_groups_in(mention.text) for mention in all_mentions(found) if "groups" in mention.variables]
        tested = [
            _groups_in(as_template(clause))
            for clause in found.remaining_when
            if seen and isinstance(clause, str)
        ]
        guarded = {name for groups in seen for name in groups.guarded}
        counted = {name for groups in tested for name in groups.read - groups.picked_from}
        for groups in seen:
            for name in groups.read - guarded:
                users.setdefault((name, name in groups.picked_from - counted), {})[found.task] = found
    for (name, with_hosts), readers in sorted(users.items(), key=lambda item: item[0]):
        yield Need("group", name, "your inventory", tuple(readers.values()), False, with_hosts)
