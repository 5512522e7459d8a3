"""The functions that build or take apart text."""

from __future__ import annotations

import hashlib
import json
import sys
from typing import Any
from urllib.parse import quote, urlencode, urlunsplit

from .._model.extraction import Notice
from .call import Call, expect, named, positional
from .limits import Misuse, check_count, check_length
from .values import Map, kind_of

_URL_TEXT = ("scheme", "username", "password", "host", "path", "fragment")


def _as_text(value: Any, what: str, *, structures: bool) -> str:
    if isinstance(value, (dict, list)):
        if not structures:
            raise Misuse(f"{what} is {kind_of(value)}, which needs heat_template_version 2015-10-15 or later")
        return json.dumps(value, sort_keys=True)
    return "" if value is None else str(value)


def str_replace(
    args: Any, call: Call, *, structures: bool = True, strict: bool = False, filled: bool = False
) -> str:
    named(args, "template", "params")
    template, params = expect(args["template"], str, "template"), expect(args["params"], dict, "params")
    # Even positions hold text still open to replacement, odd ones what was put in.
    pieces, length = [template], len(template)
    for key in sorted(params, key=lambda key: (-len(expect(key, str, "a key of params")), key)):
        if not key:
            raise Misuse("a key of params is empty")
        if filled and params[key] in (None, "", [], {}):
            raise Misuse(f"the value of {key} is empty")
        text = _as_text(params[key], key, structures=structures)
        call.budget.spend(len(pieces) + len(template) // 1000)
        found = sum(piece.count(key) for piece in pieces[::2])
        if found:
            length += found * (len(text) - len(key))
            check_length(length)
            check_count(len(pieces) + 2 * found)
            pieces = _cut(pieces, key, text)
        elif strict:
            raise Misuse(f"{key} is not in the template")
        else:
            origin = params.origin_of(key) if isinstance(params, Map) else call.node.origin
            call.facts.append(Notice("unused-replacement", origin, key))
    return "".join(pieces)


def _cut(pieces: list[str], key: str, text: str) -> list[str]:
    result: list[str] = []
    for position, piece in enumerate(pieces):
        first, *rest = [piece] if position % 2 else piece.split(key)
        result.append(first)
        for part in rest:
            result += (text, part)
    return result


def list_join(args: Any, call: Call, *, several: bool = True) -> str:
    delimiter, *lists = positional(args, 2, sys.maxsize if several else 2)
    texts = []
    for items in lists:
        if items or not (several or items is None):
            for item in expect(items, list, "what is joined"):
                if isinstance(item, (int, float)):
                    raise Misuse(f"an item to join is {kind_of(item)}; put it in quotes")
                texts.append(_as_text(item, "an item to join", structures=several))
    check_length(len(expect(delimiter, str, "the delimiter")) * len(texts))
    return str(delimiter.join(texts))


def str_split(args: Any, call: Call) -> Any:
    delimiter, text, *rest = positional(args, 2, sys.maxsize)
    if text is None:
        return None
    if delimiter is not None and not expect(delimiter, str, "the delimiter"):
        raise Misuse("the delimiter is empty")
    parts = expect(text, str, "what is split").split(delimiter)
    try:
        return parts[int(rest[0])] if rest else parts
    except (ValueError, TypeError, IndexError, OverflowError):
        raise Misuse(f"the index must be a number from 0 to {len(parts) - 1}") from None


def digest(args: Any, call: Call) -> str:
    algorithm, text = (expect(item, str, "each argument") for item in positional(args, 2))
    try:
        return hashlib.new(algorithm.lower(), text.encode("latin-1")).hexdigest()
    except UnicodeEncodeError:
        raise Misuse("Heat digests only Latin-1 text") from None
    except (ValueError, TypeError):
        raise Misuse("the algorithm is unknown; use md5, sha1, sha224, sha256, sha384 or sha512") from None


def make_url(args: Any, call: Call) -> str:
    named(args, only=(*_URL_TEXT, "port", "query"))
    scheme, user, password, host, path, fragment = (expect(args.get(key, ""), str, key) for key in _URL_TEXT)
    if ":" in scheme:
        raise Misuse("scheme must not contain a colon")
    if host.startswith("[") and host.endswith("]"):
        host = host[1:-1]
    place = quote(host, safe=":")
    if ":" in place:
        place = f"[{place}]"
    if "port" in args:
        place += f":{_port(args['port'])}"
    if user or password:
        place = quote(user, safe="") + (f":{quote(password, safe='')}" if password else "") + f"@{place}"
    query = urlencode(expect(args.get("query", {}), dict, "query")).replace("%2F", "/")
    return urlunsplit((scheme, place, quote(path), query, quote(fragment)))


def _port(port: Any) -> Any:
    try:
        if 0 < int(port) < 2**16:
            return port
    except (ValueError, TypeError, OverflowError):
        pass
    raise Misuse("port must be a number from 1 to 65535" + (", and is blank" if port in ("", None) else ""))
