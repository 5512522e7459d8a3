"""Read ``key=value`` arguments. What is not plainly that is left as written, for Ansible to read."""

from __future__ import annotations

import re
from functools import cache

PLACEHOLDER = re.compile(r"<missing [^\s<>]+>")
"""Stands for a parameter that has no value, in a plan that is never run."""
FREE_FORM_ACTIONS = frozenset({"command", "raw", "script", "shell"})
_COMMAND_OPTIONS = frozenset(
    "chdir creates executable removes stdin stdin_add_newline strip_empty_ends warn".split()
)
_PAIR = re.compile(r"([A-Za-z_][\w.-]*)=(.*)", re.DOTALL)
_WORD = re.compile(rf"(?:{PLACEHOLDER.pattern}|[^ \n])+")
_DELIMITERS = (("{{", "}}"), ("{%", "%}"), ("{#", "#}"))
_QUOTE = re.compile(r"""(?<!\\)["']""")
_BLANKS = re.compile(r"\A(?:[ \n]|\\\n)+")
_ESCAPE = re.compile(r"""\\(U[0-9a-fA-F]{8}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[\\'"abfnrtv])""")


def is_true(value: object) -> bool:
    return str(value).lower() in ("1", "on", "true", "yes")


def is_false(value: object) -> bool:
    return str(value).lower() in ("0", "off", "false", "no")


@cache
def words(text: str) -> list[tuple[int, int]] | None:
    """The spans of the words, which quotes and Jinja2 hold together; None if either is left open."""
    spans: list[tuple[int, int]] = []
    quote, depths = "", [0] * len(_DELIMITERS)
    for piece in _WORD.finditer(text):
        start = spans.pop()[0] if quote or any(depths) else piece.start()
        spans.append((start, piece.end()))
        for mark in _QUOTE.findall(piece[0]):
            quote = "" if mark == quote else quote or mark
        if "{" in piece[0] or "}" in piece[0]:
            depths = [
                max(0, depth + piece[0].count(opening) - piece[0].count(closing))
                for depth, (opening, closing) in zip(depths, _DELIMITERS, strict=True)
            ]
    return None if quote or any(depths) else spans


def _pair(word: str) -> tuple[str, str] | None:
    found = _PAIR.fullmatch(word)
    # Ansible's cores disagree on rarer escapes, and a line break inside a word is theirs to fold.
    if not found or "\\" in _ESCAPE.sub("", word) or "\\U" in word or "\n" in word or " \\ " in word:
        return None
    value = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), found[2]).strip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" and value[-2] != "\\"
    return found[1], value[1:-1] if quoted else value


def _is_odd_pair(word: str) -> bool:
    return "=" in word and not _pair(word)


def read_pairs(text: str) -> dict[str, str] | None:
    """All the arguments, if ``text`` holds nothing else."""
    spans = words(text)
    if spans is None:
        return None
    pairs = [_pair(text[start:end]) for start, end in spans if text[start:end] != "\\"]
    return None if None in pairs else dict(filter(None, pairs))


def split_command(text: str) -> tuple[str, dict[str, str]]:
    """A free-form command, and the options such as ``chdir=`` that stand in it."""
    options: dict[str, str] = {}
    spans = words(text) or []
    # An option left in the text would beat a later one of its name that was taken out.
    unread = {text[start:end].partition("=")[0] for start, end in spans if _is_odd_pair(text[start:end])}
    for start, end in reversed(spans):
        pair = _pair(text[start:end])
        if pair and pair[0] in _COMMAND_OPTIONS - unread:
            options = {pair[0]: pair[1], **options}
            # As in Ansible, the blanks after an option go with it, even a line's end.
            rest = _BLANKS.sub("", text[end:])
            text = text[:start] + rest if rest else text[:start].rstrip(" ")
    return text, options
