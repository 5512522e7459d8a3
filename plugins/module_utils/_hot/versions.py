"""Which functions each heat_template_version has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from . import cfn, strings, structures
from .call import Call
from .query import yaql_query


@dataclass(frozen=True)
class Function:
    form: str
    """How it is written, for messages."""
    transform: Callable[[Any, Call], Any] | None = None
    """None for a function that needs the stack, which then implements it."""
    literal: type | None = None
    """The type that its argument must be written as; another function cannot stand in for it."""


def _with(function: Function, **features: bool) -> Function:
    return replace(function, transform=function.transform and partial(function.transform, **features))


REMOVED = Function("")
_GET_PARAM = Function("NAME, or [NAME, KEY, ...]")
_REPLACE = Function("{template: TEXT, params: {KEY: VALUE}}", strings.str_replace, dict)
_JOIN = Function("[DELIMITER, [TEXT, ...]]", strings.list_join, list)
_REPEAT = Function("{for_each: {KEY: [TEXT, ...]}, template: VALUE}", structures.repeat, dict)
_YAQL = Function("{expression: TEXT, data: VALUE}", yaql_query, dict)
_CONTAINS = Function("[VALUE, LIST]", structures.contains, list)
_CFN = {
    "Ref": Function("NAME"),
    "Fn::GetAZs": Function("REGION"),
    "Fn::ResourceFacade": Function("Metadata, DeletionPolicy or UpdatePolicy"),
    "Fn::Join": _with(_JOIN, several=False),
    "Fn::Split": Function("[DELIMITER, TEXT]", cfn.split),
    "Fn::Replace": Function("[{KEY: VALUE}, TEXT]", cfn.replace),
    "Fn::Base64": Function("TEXT", cfn.base64),
    "Fn::MemberListToMap": Function("[KEY_NAME, VALUE_NAME, LIST]", cfn.member_list_to_map),
}

_FUNCTIONS: dict[str, dict[str, Function]] = {
    "2013-05-23": {
        "get_param": _GET_PARAM,
        "get_attr": Function("[RESOURCE, ATTRIBUTE, KEY, ...]", literal=list),
        "get_resource": Function("RESOURCE"),
        "get_file": Function("PATH"),
        "resource_facade": Function("metadata, deletion_policy or update_policy"),
        "list_join": _with(_JOIN, several=False),
        "str_replace": _with(_REPLACE, structures=False),
        "Fn::Select": Function("[INDEX, LIST]", cfn.select),
        **_CFN,
    },
    "2014-10-16": dict.fromkeys(_CFN, REMOVED),
    "2015-04-30": {
        "repeat": _with(_REPEAT, maps=False, permutations=False),
        "digest": Function("[ALGORITHM, TEXT]", strings.digest),
    },
    "2015-10-15": {
        "list_join": _JOIN,
        "str_replace": _REPLACE,
        "str_split": Function("[DELIMITER, TEXT], or [DELIMITER, TEXT, INDEX]", strings.str_split),
        "Fn::Select": REMOVED,
    },
    "2016-04-08": {"map_merge": Function("[MAP, ...]", structures.map_merge)},
    "2016-10-14": {
        "repeat": _with(_REPEAT, permutations=False),
        "yaql": _YAQL,
        "map_replace": Function("[MAP, {keys: {OLD: NEW}, values: {OLD: NEW}}]", structures.map_replace),
        "if": Function("[CONDITION, IF_TRUE, IF_FALSE]; from wallaby on, IF_FALSE is optional", literal=list),
    },
    "2017-02-24": {
        "filter": Function("[VALUES_TO_REMOVE, LIST]", structures.filter_list, list),
        "str_replace_strict": _with(_REPLACE, strict=True),
    },
    "2017-09-01": {
        "repeat": _REPEAT,
        "make_url": Function(
            "{scheme: TEXT, host: TEXT, port: NUMBER, path: TEXT, ...}", strings.make_url, dict
        ),
        "list_concat": Function("[LIST, ...]", structures.list_concat),
        "list_concat_unique": Function("[LIST, ...]", structures.list_concat_unique),
        "str_replace_vstrict": _with(_REPLACE, strict=True, filled=True),
        "contains": _CONTAINS,
    },
    "2018-03-02": {},
    "2018-08-31": {},
    "2021-04-16": {},
}
_CONDITION_FUNCTIONS: dict[str, dict[str, Function]] = {
    "2016-10-14": {
        "get_param": _GET_PARAM,
        "equals": Function("[VALUE, VALUE]", structures.equals, list),
        "not": Function("CONDITION"),
        "and": Function("[CONDITION, CONDITION, ...]", literal=list),
        "or": Function("[CONDITION, CONDITION, ...]", literal=list),
    },
    "2017-09-01": {"yaql": _YAQL, "contains": _CONTAINS},
}

DATES = {
    **{date: date for date in _FUNCTIONS},
    "newton": "2016-10-14",
    "ocata": "2017-02-24",
    "pike": "2017-09-01",
    "queens": "2018-03-02",
    "rocky": "2018-08-31",
    "wallaby": "2021-04-16",
}
"""Every value that heat_template_version may have, with its date."""

INTRODUCED = {
    name: date for date, table in reversed(_FUNCTIONS.items()) for name in table if name not in _CFN
}
CONDITIONS_SINCE = "2016-10-14"
ALL_ATTRIBUTES_SINCE = "2015-10-15"
MODULO_SINCE = "2017-02-24"
PARAMETER_TAGS_SINCE = "2018-03-02"
OPTIONAL_ELSE_SINCE = "2021-04-16"


@cache
def functions(date: str, *, in_condition: bool = False) -> Mapping[str, Function]:
    history = _CONDITION_FUNCTIONS if in_condition else _FUNCTIONS
    return {name: found for since, table in history.items() if since <= date for name, found in table.items()}
