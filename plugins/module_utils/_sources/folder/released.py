"""What 0.2.0 hid in a folder. It decides the digests in that release's journals, so it must never change."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from ..._base.secrets import MARKER, MASK, Secrets
from ..._model.extraction import Located
from ..concealer import random_words
from .download import Download
from .files import Folder

_PASTED = re.compile(
    r"""://[^\s/:@]*:(?P<url>[^\s/@{]+)@
    | (?:pass(?:word|wd)|secret|token)["']?(?:=|:\ +|(?<=--password)\ +)["']?
      (?P<named>[^\s"'{$/\\;,)][^\s"'\\;,)]{5,})
    | \bmysql\w*\ [^\n]*?\ -p["']?(?P<mysql>[^\s"'{$]+)
    | (?P<pem>-----BEGIN\ [A-Z ]*PRIVATE\ KEY-----[^-]*-----END\ [A-Z ]*-----)""",
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase)?|secret|token|credentials?|cookie|keyring|keys?|psk|salt|hash_suffix)\d*$",
    re.IGNORECASE,
)
_SETTING = re.compile(r"[a-z]+|[A-Za-z][A-Za-z0-9]*(?:(?:[_.-]|::)[a-z][a-z0-9]*)+")
_SHORTEST = 6
"""A shorter value is hidden where its name is, and not looked for in other text."""
_NOT_SECRET = re.compile(r"(?:true|false|yes|no|none|null|always|on_create|\d{1,5})$|/|\s*$", re.IGNORECASE)


def _may_be_secret(value: Any) -> bool:
    return isinstance(value, str) and not (_NOT_SECRET.match(value) or "{{" in value or MARKER.search(value))


def _is_named_secret(name: str, value: Any) -> bool:
    if not (_may_be_secret(value) and _SECRET_NAME.search(name)):
        return False
    # A key is as often the name of a setting.
    return not (name.lower().endswith(("key", "keys")) and _SETTING.fullmatch(value))


def _named_secrets(data: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """The values that their keys call secret, each with that key."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _named_secrets(value, str(key))
    elif isinstance(data, list):
        for item in data:
            yield from _named_secrets(item, name)
    elif _is_named_secret(name, data):
        yield name, data
    elif isinstance(data, str):
        for found in _PASTED.finditer(data):
            if _may_be_secret(pasted := found[str(found.lastgroup)]):
                yield name, pasted


class _Concealer:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._names: dict[str, str] = {}
        """By value."""

    def learn(self, data: Any) -> bool:
        """Whether ``data`` holds a secret."""
        found = list(_named_secrets(data))
        for name, value in found:
            self._names.setdefault(value, name.rpartition("::")[2] or "value")
        return bool(found)

    def masked(self, text: str) -> str:
        for value in self._known_in(text):
            text = text.replace(value, MASK)
        return text

    def _known_in(self, text: str) -> list[str]:
        found = (value for value in self._names if len(value) >= _SHORTEST and value in text)
        return sorted(found, key=len, reverse=True)

    def hidden(self, value: Any, name: str = "") -> Any:
        """A copy with markers for the secrets. It must have been learnt."""
        if isinstance(value, dict):
            items = {key: self.hidden(item, str(key)) for key, item in value.items()}
            if not isinstance(value, Located):
                return items
            copy = Located(items)
            vars(copy).update(vars(value))
            return copy
        if isinstance(value, (list, tuple)):
            return [self.hidden(item, name) for item in value]
        if not isinstance(value, str):
            return value
        if _is_named_secret(name, value):
            return self._secrets.mark(self._names.get(value, name), value)
        return self._hidden_in(value)

    def _hidden_in(self, text: str) -> str:
        random = [found[0] for found in random_words(text)]
        pasted = [value for _, value in _named_secrets(text)]
        for value in sorted(
            {*self._known_in(text), *random, *pasted}, key=lambda value: (-len(value), value)
        ):
            # A password such as "pacemaker" must not take the word out of every name.
            edge = r"(?<![^\W_])(?<![_./]){}(?![\w./-])" if value.isalpha() and value.islower() else "{}"
            marker = self._secrets.mark(self._names.get(value, "value"), value)
            pieces = re.split(f"({MARKER.pattern.replace('(', '(?:')})", text)
            pieces[::2] = [re.sub(edge.format(re.escape(value)), marker, piece) for piece in pieces[::2]]
            text = "".join(pieces)
        return text


class ReleasedDownload(Download):
    """Only for digests: what it reads may show passwords."""

    def __init__(self, folder: Folder, secrets: Secrets) -> None:
        self.folder, self.secrets, self._secret_variables = folder, secrets, frozenset()
        self._secret_files = frozenset()
        self._released = _Concealer(self.secrets)
        for key, value in self._variables():
            self._released.learn({key: value})
        for name in self._role_data:
            self._released.learn(folder.variables(name))
        digest = hashlib.sha256()
        for name in self._data_files:
            digest.update(f"{name}\0{self._released.masked(folder.text(name).content)}\0".encode())
        self.digest = digest.hexdigest()[:16]

    def _hidden(self, value: Any) -> Any:
        self._released.learn(list(value) if isinstance(value, tuple) else value)
        return self._released.hidden(value)
