"""The differences between two plans, as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from itertools import groupby

from .._base.yaml_text import dump
from .comparison import Change, FieldChange
from .wording import literal, place, printable

_DETAIL = " " * 11
_ONE_LINE = 80


def comparison_text(changes: Sequence[Change]) -> str:
    lines: list[str] = []
    for (workflow, role), members in groupby(changes, lambda change: (change["workflow"], change["role"])):
        lines.append(printable(f"{workflow}, role {role}"))
        for change in members:
            side = change["new"] or change["old"]
            title = f"{side['service']}: {side['name']} ({place(side)})" if side else "the role"
            lines.append(f"  {change['change']:9}{printable(title)}")
            lines += (_DETAIL + detail for detail in _details(change))
        lines.append("")
    counts = Counter(change["change"] for change in changes)
    total = ", ".join(
        f"{counts[verb]} {verb}" for verb in ("added", "removed", "changed", "moved") if counts[verb]
    )
    return "\n".join([*lines, f"{total}." if total else "No differences."]) + "\n"


def _steps(steps: Sequence[str]) -> str:
    parts = [step.partition(" step ") for step in steps]
    return "; ".join(
        f"{name}{word}{', '.join(number for _, _, number in members)}"
        for (name, word), members in groupby(parts, lambda part: part[:2])
    )


def _details(change: Change) -> Iterator[str]:
    old, new = change["old"], change["new"]
    if old and new and change["change"] == "moved" and old["steps"] != new["steps"]:
        yield printable(f"from {_steps(old['steps'])} to {_steps(new['steps'])}")
    elif (side := new or old) and change["change"] != "moved":
        yield printable(f"in {_steps(side['steps'])}")
    if change["note"]:
        yield printable(change["note"])
    for changed in change["fields"]:
        yield from _field(changed)


def _field(changed: FieldChange) -> Iterator[str]:
    values = changed["old"], changed["new"]
    old, new = ("(none)" if value is None else literal(value) for value in values)
    if printable(old) == printable(new):
        # They differ in type or in white space alone.
        old, new = map(repr, values)
    elif "\n" in old + new or len(old + new) > _ONE_LINE:
        yield printable(f"{changed['field']}:")
        yield from _line_changes(*map(_lines, values))
        return
    yield printable(f"{changed['field']}: {old} -> {new}")


def _lines(value: object) -> list[str]:
    text = dump(value) if isinstance(value, (dict, list)) else literal(value)
    return [] if value is None else text.splitlines()


def _line_changes(old: list[str], new: list[str]) -> Iterator[str]:
    after_header = list(unified_diff(old, new, n=1, lineterm=""))[3:]
    for sign, text in ((line[0], line[1:]) for line in after_header):
        margin = " " * (len(text) - len(text.lstrip()))
        yield "  ..." if sign == "@" else f"  {sign} {margin}{printable(text)}"
