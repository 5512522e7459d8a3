"""Hide the passwords that nothing declares: they are told by their key, their place and their look."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from .._base.passwords import READS_A_PASSWORD, Span, in_arguments, merged, spans
from .._base.secrets import MARKER, MASK, Secrets
from .._model.extraction import Located

_PASSWORD_NAME = re.compile(
    r"(?:(?<!by)pass(?:word|wd|phrase)?s?|_pwd?|credentials?|creds|logins|activation_?keys?"
    r"|^authorization|^auths|auth[_-]token)"
    r"\d*(?:_json|_data|_content|_hash)?$",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"(?:secrets?|tokens?|cookie|keyring|keys?|kek|psk|otp|salt|hash_(?:path_)?(?:suf|pre)fix"
    r"|cert(?:ificate)?_content|crypto_(?:plugin_)?login|rhsm_(?:username|org_id)|admin(?:_|::)email)"
    r"\d*(?:_json|_data|_content)?$",
    re.IGNORECASE,
)
_NAMES_A_SETTING = re.compile(r"(?:^|hiera_?|config_|sort_|host_)keys?$", re.IGNORECASE)
_KEY_FILE = re.compile(r"\.(?:pem|key|keyring)$|/private/|secret|passw|keyring|authkey|_key$|_path \}\}$")
_SETTING = re.compile(r"[a-z]+|[A-Za-z][A-Za-z0-9]*(?:(?:[_.-]|::)[a-z][a-z0-9]*)+")
_HARMLESS = re.compile(
    r"(?:true|false|yes|no|none|null|always|on_create|\s*|\{\}|\[\]"
    r"|/(?:etc|var|usr|opt|srv|run|tmp|root|home|dev|mnt)/.*)$",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?<![\w/.+-])[A-Za-z0-9+][A-Za-z0-9+/]{19,}={0,2}(?![\w/.+-])")
_PLAIN = re.compile(r"[A-Za-z][a-z]*(?:[-_. ][a-z]+)*|\d+")
_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_LITERAL = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_LITERAL_RESULT = re.compile(r"""(?:^\{\{-?|\b(?:default|d)\(|["']:)\s*(["'])([^"'\\]+)\1(?=\s*[|,)}])""")
"""A string that an expression gives out, unlike one with which it looks something up."""
_CONDITIONS = ("when", "changed_when", "failed_when", "until", "that")
_STEERING = ("name", "tags", "register", "notify", "listen", "loop_var", "state", "hosts", "tasks_from")
"""A plain word under these says what runs, and is no password."""
_SHORTEST = 4
"""A shorter value is hidden where its key or its place tells, and not looked for in other text."""

Change = Callable[[Any, str, list[Span]], Any]
"""Is given a scalar, its key, and the parts of it that are secret for where they stand."""


def _looks_random(word: str) -> bool:
    """In a random word the case changes at every other letter; in a CamelCase one, at every third."""
    changes = sum(a.isupper() != b.isupper() or a.isdigit() != b.isdigit() for a, b in pairwise(word))
    mixed = word not in (word.lower(), word.upper())
    return mixed and changes >= 0.4 * len(word) and word.count("/") <= len(word) // 12


def random_words(text: str) -> list[re.Match[str]]:
    return [found for found in _RANDOM.finditer(text) if _looks_random(found[0])]


def _may_be_secret(text: str) -> bool:
    return not (_HARMLESS.match(text) or "{{" in text or "{%" in text or MARKER.search(text))


def _as_data(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _code(text: str, key: str) -> Iterator[Span]:
    """The parts that Jinja2 evaluates, without their strings. A word there is a variable."""
    is_condition = key in _CONDITIONS and "{{" not in text
    for start, end in [(0, len(text))] if is_condition else (found.span() for found in _JINJA.finditer(text)):
        edges = [
            at for found in _LITERAL.finditer(text, start, end) for at in found.span(found.lastindex or 0)
        ]
        yield from zip([start, *edges[1::2]], [*edges[::2], end], strict=True)


def _written_out(text: str, place: Span) -> list[Span]:
    """What is secret in a password's place: all of it, or the strings that its expressions give out."""
    if _may_be_secret(text[slice(*place)]):
        return [place]
    return [
        (expression.start() + found.start(2), expression.start() + found.end(2))
        for expression in _JINJA.finditer(text, *place)
        for found in _LITERAL_RESULT.finditer(expression[0])
        if _may_be_secret(found[2])
    ]


class Concealer:
    def __init__(self, secrets: Secrets, *, by_look: bool = True) -> None:
        """``by_look`` is for a folder, which declares nothing. Templates declare their keys and tokens."""
        self._secrets, self._by_look = secrets, by_look
        self._names: dict[str, str] = {}
        """By value."""
        self._declared: set[tuple[str, str]] = set()
        """The keys and values within hidden parameters."""
        self._keys: set[str] = set()
        self._vocabulary: set[str] = set()
        self._spans: dict[str, list[Span]] = {}

    def learn(self, data: Any) -> bool:
        """Whether ``data`` holds a secret."""
        found: list[str] = []

        def note(value: Any, key: str, parts: list[Span]) -> None:
            for start, end in parts:
                found.append(str(value)[start:end])
                self._names.setdefault(found[-1], key.rpartition("::")[2] or "value")

        self._walk(data, note)
        return bool(found)

    def learn_declared(self, name: str, value: Any, key: str = "") -> None:
        """The value of a hidden parameter."""
        value = (isinstance(value, str) and _as_data(value)) or value
        if isinstance(value, (dict, list)):
            for inner, item in value.items() if isinstance(value, dict) else ((key, it) for it in value):
                self.learn_declared(name, item, str(inner))
        elif _may_be_secret(str(value)):
            self._names.setdefault(str(value), name)
            self._declared.add((key, str(value)))

    def learn_key(self, key: str) -> None:
        """A key under which the templates put a hidden parameter."""
        self._keys.add(key)

    def learn_words(self, tasks: Any, key: str = "") -> None:
        """The words with which tasks name things. Such a word is a password only in a password's place."""
        if isinstance(tasks, dict):
            for inner, item in tasks.items():
                if not self._is_secret_key(str(inner), item):
                    self.learn_words(item, str(inner))
                self.learn_words(str(inner), "name")
        elif isinstance(tasks, (list, tuple)):
            for item in tasks:
                self.learn_words(item, key)
        elif isinstance(tasks, str) and key in _STEERING:
            self._vocabulary.update(
                re.findall(r"[\w.-]+", tasks.lower()), re.findall("[a-z]+", tasks.lower())
            )
        elif isinstance(tasks, str):
            for start, end in _code(tasks, key):
                self._vocabulary.update(re.findall(r"\w+", tasks[start:end].lower()))

    def hidden(self, value: Any) -> Any:
        """A copy with markers for the secrets. It must have been learnt."""

        def mark(scalar: Any, key: str, parts: list[Span]) -> Any:
            def marker(secret: Any) -> str:
                return self._secrets.mark(self._names.get(str(secret), "value"), secret)

            if not isinstance(scalar, str):
                return marker(scalar) if parts else scalar
            random = [found.span() for found in random_words(scalar)] if self._by_look else []
            return self._replaced(scalar, key, [*parts, *random], marker)

        return self._walk(value, mark)

    def masked(self, value: Any) -> Any:
        """For a digest, which must keep what only looks like a secret."""

        def mask(scalar: Any, key: str, parts: list[Span]) -> Any:
            if not isinstance(scalar, str):
                return MASK if parts else scalar
            return self._replaced(scalar, key, parts, lambda _: MASK)

        return self._walk(value, mask)

    def _is_secret_key(self, key: str, value: Any) -> bool:
        if _PASSWORD_NAME.search(key) or key in self._keys:
            return True
        if not (self._by_look and _SECRET_NAME.search(key)) or isinstance(value, (int, float)):
            return False
        # A key is as often the name of a setting.
        if _NAMES_A_SETTING.search(key):
            first = value[0] if isinstance(value, list) and value else value
            return isinstance(first, str) and not _SETTING.fullmatch(first)
        return not (key.lower().endswith("key") and "::" in str(value))

    def _told_by_neighbour(self, key: str, arguments: dict[Any, Any]) -> bool:
        if key == "content":
            return self._by_look and bool(_KEY_FILE.search(str(arguments.get("dest", ""))))
        if key == "value":
            return bool(_PASSWORD_NAME.search(str(arguments.get("option", ""))))
        return key == "stdin" and bool(READS_A_PASSWORD.search(str(arguments)))

    def _walk(self, value: Any, change: Change, key: str = "", *, secret: bool = False) -> Any:
        """``secret`` holds for everything below a key that looks it."""
        if isinstance(value, dict):
            items = {
                inner: self._walk(
                    item,
                    change,
                    str(inner),
                    secret=secret
                    or self._is_secret_key(str(inner), item)
                    or self._told_by_neighbour(str(inner), value)
                    # As in Ceph's lists of clients.
                    or (self._by_look and inner == "key" and key.lower().endswith("keys")),
                )
                for inner, item in value.items()
            }
            return self._located(value, items, change) if isinstance(value, Located) else items
        if isinstance(value, (list, tuple)):
            is_command = key in ("argv", "command") and all(isinstance(it, (str, int)) for it in value)
            places = in_arguments(list(map(str, value))) if is_command else {}
            return [
                change(item, key, [(places[at], len(str(item)))])
                if at in places and _may_be_secret(str(item)[places[at] :])
                else self._walk(item, change, key, secret=secret)
                for at, item in enumerate(value)
            ]
        if not isinstance(value, (str, int)) or isinstance(value, bool):
            return value
        return change(value, key, self._parts(value, key, secret=secret))

    def _located(self, original: Located, items: dict[Any, Any], change: Change) -> Located:
        copy = Located(items)
        vars(copy).update(vars(original))
        copy.inputs = tuple(
            used
            if used.source == "placeholder"
            else replace(used, value=self._walk({used.name: used.value}, change)[used.name])
            for used in original.inputs
        )
        return copy

    def _parts(self, value: str | int, key: str, *, secret: bool) -> list[Span]:
        text = str(value)
        if isinstance(value, int):
            is_secret = secret and (value > 999 or bool(_PASSWORD_NAME.search(key)))
            return [(0, len(text))] if is_secret or (value > 999 and (key, text) in self._declared) else []
        if (data := _as_data(text)) is not None:
            return self._in_json(text, data, key, secret=secret)
        is_secret = (secret or (key, text) in self._declared) and "<missing " not in text
        if is_secret and (found := _written_out(text, (0, len(text)))):
            return found
        if text not in self._spans:
            self._spans[text] = [
                part
                for place in spans(text)
                if not text.startswith("<missing", place[0])
                for part in _written_out(text, place)
            ]
        return self._outside_code(text, key, self._spans[text])

    def _in_json(self, text: str, data: Any, key: str, *, secret: bool) -> list[Span]:
        found: list[Span] = []

        def find(value: Any, _: str, parts: list[Span]) -> None:
            for start, end in parts:
                part = str(value)[start:end]
                spelt = "|".join(re.escape(json.dumps(part, ensure_ascii=it)[1:-1]) for it in (True, False))
                places = re.finditer(rf'(?<!\w)(?:{spelt})(?!\w|"\s*:)', text)
                found.extend([place.span() for place in places] or [(0, len(text))])

        self._walk(data, find, key, secret=secret)
        return found

    @staticmethod
    def _outside_code(text: str, key: str, parts: list[Span]) -> list[Span]:
        closed = [*_code(text, key), *(found.span() for found in MARKER.finditer(text))] if parts else []
        return [(start, end) for start, end in parts if not any(start < b and a < end for a, b in closed)]

    def _replaced(self, text: str, key: str, parts: list[Span], stand_in: Callable[[str], str]) -> str:
        known = [span for value in self._names if value in text for span in self._known(text, key, value)]
        whole = [(0, len(text))] if (0, len(text)) in parts else []
        for start, end in reversed(whole or merged(self._outside_code(text, key, [*parts, *known]))):
            text = text[:start] + stand_in(text[start:end]) + text[end:]
        return text

    def _known(self, text: str, key: str, value: str) -> list[Span]:
        """Where a secret from elsewhere stands in ``text``."""
        pattern = re.escape(value)
        if len(value) < _SHORTEST:
            return []
        if _PLAIN.fullmatch(value):
            if key in _STEERING or value.lower() in self._vocabulary or (value.isdigit() and len(value) < 6):
                return []
            # Not as a part of a name or a path.
            pattern = rf"(?<![\w./$-]){pattern}(?![\w/-]|\.\w)"
        return [found.span() for found in re.finditer(pattern, text)]
