"""The places in a command, a URL or other text where a password stands."""

from __future__ import annotations

import re

from .secrets import MASK

PASTED = re.compile(
    r"""://[^\s/:@]*:(?P<url>[^\s/@{]+)@
    | (?:pass(?:word|wd)|secret|token)["']?(?:=|:\ +|(?<=--password)\ +)["']?
      (?P<named>[^\s"'{$/\\;,)][^\s"'\\;,)]{5,})
    | \bmysql\w*\ [^\n]*?\ -p["']?(?P<mysql>[^\s"'{$]+)
    | (?P<pem>-----BEGIN\ [A-Z ]*PRIVATE\ KEY-----[^-]*-----END\ [A-Z ]*-----)""",
    re.VERBOSE | re.IGNORECASE,
)


def without_passwords(text: str) -> str:
    """For text from a run, which may hold values that the plan never saw."""
    return PASTED.sub(lambda found: found[0].replace(found[str(found.lastgroup)], MASK), text)
