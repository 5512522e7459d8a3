"""Computing with hidden values, so that the result is Heat's and shows none of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._base.secrets import MARKER, MASK, Secrets, hidden_names
from .limits import Misuse
from .values import Placeholder, rewrite, walk


def hide(secrets: Secrets, name: str, value: Any) -> Any:
    """A marker for the whole of ``value``, unless there is nothing to hide."""
    if value in (None, "", [], {}) or isinstance(value, Placeholder):
        return value
    if isinstance(value, str) and MARKER.fullmatch(value):
        return value
    return secrets.mark(name, secrets.reveal(value))


def reveal(secrets: Secrets, value: Any) -> Any:
    """Like ``Secrets.reveal``, but maps keep their place."""

    def real(item: Any) -> Any:
        return secrets.reveal(item) if isinstance(item, str) and MARKER.search(item) else item

    return rewrite(value, real) if secrets.values else value


def unfold(secrets: Secrets, value: Any) -> Any:
    """Turn a marker for a whole map or list into that map or list with markers for its scalars."""
    if isinstance(value, str) and MARKER.fullmatch(value):
        real = secrets.reveal(value)
        if isinstance(real, (dict, list)):
            return _mark_again(secrets, real, known=value, name=hidden_names(value)[0])
    return value


def concealed(secrets: Secrets, compute: Callable[[Any, bool], Any], argument: Any) -> Any:
    """Return ``compute(argument, True)`` as it is for the real values, with markers in their stead.

    Most functions only move text about, and give the right answer on the markers themselves: that trial
    is ``compute(argument, False)``. Where it does not, what the real answer holds that is new is marked.
    """
    names = hidden_names(argument) if secrets.values else []
    if not names:
        return compute(argument, True)
    try:
        real = compute(reveal(secrets, argument), True)
    except Misuse as error:
        raise Misuse(_censor(str(error), [secrets.values.get(name) for name in names], error)) from None
    try:
        trial = compute(argument, False)
    except Misuse:
        trial = None
    if secrets.reveal(trial) == real:
        return trial
    return _mark_again(secrets, real, known=[argument, trial], name=names[0])


class Revealing(Misuse):
    """A fault whose message comes from a library, and may quote any part of the data."""


def _censor(message: str, hidden: list[Any], error: Misuse) -> str:
    if isinstance(error, Revealing):
        return "it fails on a hidden value, so the details are withheld"
    texts = {item for item in walk(hidden) if isinstance(item, str) and item}
    for text in sorted(texts, key=len, reverse=True):
        message = message.replace(text, MASK)
    return message


def _mark_again(secrets: Secrets, real: Any, *, known: Any, name: str) -> Any:
    public, marked = set(), {}
    shape: set[Any] = set()
    for item in walk(known):
        if isinstance(item, str) and MARKER.search(item):
            meaning = secrets.reveal(item)
            if isinstance(meaning, str):
                marked[meaning] = item
            shape.update(key for part in walk(meaning) if isinstance(part, dict) for key in part)
        elif not isinstance(item, (dict, list)):
            public.add(item)

    in_the_open = "\0".join(map(str, public))

    def scalar(item: Any) -> Any:
        if item in marked:
            return marked[item]
        if item in public or item in (None, "") or isinstance(item, bool):
            return item
        return secrets.mark(f"{name}_derived", item)

    def key(item: Any) -> Any:
        # Keys give the result its shape: those of a hidden map stay, and those that an expression spells.
        return item if item in shape or str(item) in in_the_open else scalar(item)

    return rewrite(real, scalar, key)
