"""The CloudFormation functions that the first versions of HOT accept."""

from __future__ import annotations

import json
import re
from typing import Any

from .call import Call, expect, positional
from .limits import Misuse
from .strings import str_replace, str_split
from .values import ABSENT, index

_MEMBER = re.compile(r"\.member\.(\d{1,9})\.([^=]*)=(.*)", re.DOTALL)


def select(args: Any, call: Call) -> Any:
    key, collection = positional(args, 2)
    if collection in ("", None):
        return ""
    try:
        if isinstance(collection, str):
            collection = json.loads(collection)
        if isinstance(collection, dict):
            return collection.get(expect(key, str, "a map's index"), "")
        found = index(expect(collection, list, "the collection"), int(key))
    except (ValueError, TypeError, OverflowError):
        raise Misuse("it takes a number and a list, or a key and a map, as such or as JSON") from None
    return "" if found is ABSENT else found


def split(args: Any, call: Call) -> Any:
    return str_split([expect(item, str, "each argument") for item in positional(args, 2)], call)


def replace(args: Any, call: Call) -> str:
    params, template = positional(args, 2)
    return str_replace({"template": template, "params": params}, call, structures=False)


def base64(args: Any, call: Call) -> str:
    """Heat leaves the text as it is."""
    return expect(args, str, "the argument")


def member_list_to_map(args: Any, call: Call) -> dict[str, str]:
    key_name, value_name, items = positional(args, 3)
    members: dict[int, dict[str, str]] = {}
    for item in expect(items, list, "the member list"):
        if found := _MEMBER.fullmatch(expect(item, str, "each member")):
            members.setdefault(int(found[1]), {})[found[2]] = found[3]
    names = [expect(name, str, "each name") for name in (key_name, value_name)]
    pairs = [member for _, member in sorted(members.items()) if all(name in member for name in names)]
    return {member[key_name]: member[value_name] for member in pairs}
