"""Rewrites of old Jinja2 that today's Ansible rejects. Each leaves the rest of the text as it was."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from jinja2 import nodes

from .catalogue import NETADDR_FILTERS, TESTS_ONCE_FILTERS
from .jinja import Token, as_template, joined, mentions, parse_expression, syntax_error, tokens
from .logic import Junction, Logic, parse_logic, text_of

_FACTS = re.compile(
    r"""ansible_(all_ipv[46]_addresses|architecture|cmdline|date_time|default_ipv[46]|devices|distribution\w*
    |dns|domain|env|fips|fqdn|hostname|interfaces|kernel\w*|lsb|lvm|machine\w*|mem(free|total)_mb|memory_mb
    |mounts|nodename|os_family|pkg_mgr|processor\w*|product_\w+|python|python_version|selinux|service_mgr
    |swap(free|total)_mb|system|system_vendor|uptime_seconds|user_(dir|gid|id|shell|uid)|virtualization_\w+)
    |(getent_\w+)""",
    re.VERBOSE,
)
_BOOLEAN_MEMBERS = frozenset(
    "changed exists failed isdir islnk isreg readable skipped unreachable writeable executable".split()
)
_BOOLEAN_METHODS = frozenset({"startswith", "endswith", "isdigit"})
_QUOTED_OR_PASTED = re.compile(
    r"""\{\{(?P<pasted>.*?)\}\}|(?P<quote>["'])(?P<text>(?:\{\{.*?\}\}|\\.|[^\\])*?)(?P=quote)""", re.DOTALL
)
_PASTED = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_OLD_FILTERS = {
    f"{home}{name}": f"ansible.utils.{name}"
    for name in NETADDR_FILTERS
    for home in ("", "ansible.netcommon.")
}
_MAX_PASTES = 12
_TRUTHY_WORD = "is truthy(convert_bool=true)"


def _neighbours(parts: list[Token]) -> Iterator[tuple[int, int, Token]]:
    """For each name: its index, the index of the token before it, and the token after it."""
    solid = [index for index, token in enumerate(parts) if token.kind != "whitespace"]
    for before, index, after in zip(solid, solid[1:], solid[2:], strict=False):
        if parts[index].kind == "name":
            yield index, before, parts[after]


def tests_for_filters(template: str) -> str:
    """``result|succeeded`` becomes ``result is succeeded``."""
    if not mentions(template).filters & TESTS_ONCE_FILTERS:
        return template
    parts = tokens(template)
    for index, before, after in list(_neighbours(parts)):
        if parts[before].text == "|" and parts[index].text in TESTS_ONCE_FILTERS:
            # Without brackets, a test takes a following word for its argument.
            brackets = "()" if after.kind == "name" and after.text not in ("and", "or", "else") else ""
            space = "" if parts[before - 1].kind == "whitespace" else " "
            parts[before : index + 1] = [Token("name", "")] * (index - before) + [parts[index]]
            parts[index] = Token("name", f"{space}is {parts[index].text}{brackets}")
    return joined(parts)


def current_filters(template: str) -> str:
    """``|ipwrap`` becomes ``|ansible.utils.ipwrap``, and so does the name in ``map('ipwrap')``."""
    if not mentions(template).filters & _OLD_FILTERS.keys():
        return template
    parts = tokens(template)
    solid = [index for index, token in enumerate(parts) if token.kind != "whitespace"]
    texts = [parts[index].text for index in solid]
    for at, text in enumerate(texts):
        if text == "|":
            end = at + 2
            while texts[end : end + 1] == ["."]:
                end += 2
            if name := _OLD_FILTERS.get("".join(texts[at + 1 : end])):
                for index in solid[at + 1 : end]:
                    parts[index] = Token("name", name if index == solid[at + 1] else "")
        elif texts[at - 3 : at] == ["|", "map", "("] and parts[solid[at]].kind == "string":
            parts[solid[at]] = Token(
                "string", f"{text[0]}{_OLD_FILTERS.get(text[1:-1], text[1:-1])}{text[0]}"
            )
    return joined(parts)


def current_names(template: str, own: Collection[str]) -> str:
    """``ansible_hostname`` becomes ``ansible_facts['hostname']``, unless the tasks set it themselves."""
    renamed = {}
    for name in mentions(template).variables:
        if fact := _FACTS.fullmatch(name):
            renamed[name] = f"ansible_facts['{fact[1] or name}']"
        elif name == "role_name":
            # Inside an Ansible role this name is taken.
            renamed[name] = "tripleo_role_name"
    if not renamed:
        return template
    parts = tokens(template)
    for index, before, after in list(_neighbours(parts)):
        name = parts[index].text
        if name in renamed and name not in own and parts[before].text != "." and after.text != "=":
            parts[index] = Token("name", renamed[name])
    return joined(parts)


def without_delimiters(condition: str) -> str:
    """Take ``{{ }}`` out of a condition. Old cores pasted the value in, then read the result."""
    if not 0 < condition.count("{{") <= _MAX_PASTES:
        return condition
    whole = _PASTED.fullmatch(condition)
    if whole and (node := parse_expression(whole[1])) is not None:
        expression = whole[1].strip()
        # as_boolean knows more of variables and junctions.
        plain = isinstance(node, (nodes.Name, nodes.And, nodes.Or)) or is_boolean(node, ())
        return expression if plain else f"{_operand(expression)} {_TRUTHY_WORD}"
    repaired = _QUOTED_OR_PASTED.sub(_unpasted, condition)
    return condition if syntax_error(as_template(repaired)) else repaired


def _unpasted(found: re.Match[str]) -> str:
    if found["pasted"] is not None:
        expression = found["pasted"].strip()
        node = parse_expression(expression)
        if expression == "step":
            return "(step | int)"
        if is_boolean(node, ()) or (isinstance(node, nodes.Filter) and node.name in ("int", "length")):
            return f"({expression})"
        return f"({_operand(expression)} | string | from_yaml)"
    pieces, quote = _PASTED.split(found["text"]), found["quote"]
    if len(pieces) == 1:
        return found[0]
    parts = [
        f"{_operand(piece.strip())} | string" if index % 2 else f"{quote}{piece}{quote}"
        for index, piece in enumerate(pieces)
        if piece
    ]
    return f"({' ~ '.join(parts)})"


def _operand(expression: str) -> str:
    tight = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Call, nodes.Const)
    return expression if isinstance(parse_expression(expression), tight) else f"({expression})"


def is_boolean(node: nodes.Node | None, boolean_variables: Collection[str]) -> bool:
    if isinstance(node, (nodes.And, nodes.Or)):
        return is_boolean(node.left, boolean_variables) and is_boolean(node.right, boolean_variables)
    if isinstance(node, nodes.Const):
        return isinstance(node.value, bool)
    if isinstance(node, nodes.Name):
        return node.name in boolean_variables
    if isinstance(node, nodes.Getattr):
        return node.attr in _BOOLEAN_MEMBERS
    if isinstance(node, nodes.Filter):
        return node.name == "bool" or node.name in TESTS_ONCE_FILTERS
    if isinstance(node, nodes.Call):
        return isinstance(node.node, nodes.Getattr) and node.node.attr in _BOOLEAN_METHODS
    return isinstance(node, (nodes.Compare, nodes.Test, nodes.Not))


def as_boolean(condition: str, *, booleans: Collection[str], facts: Collection[str]) -> str:
    """Make a condition give true or false. ``|bool`` would be wrong: it takes most text for false.

    The text "false" stays false where old cores took it so: in a variable that is the whole condition,
    and in one of ``facts``, since set_fact made a boolean of it.
    """
    whole = parse_logic(condition)

    def strict(logic: Logic, negated: bool) -> Logic:
        if isinstance(logic, Junction):
            negated |= logic.operator == "not"
            return Junction(logic.operator, tuple(strict(operand, negated) for operand in logic.operands))
        node = parse_expression(logic)
        if node is None or is_boolean(node, booleans):
            return logic
        if isinstance(node, nodes.Name) and (logic is whole or node.name in facts):
            return f"{logic} {_TRUTHY_WORD}"
        return logic if negated else f"{_operand(logic)} is truthy"

    repaired = strict(whole, negated=False)
    return condition if repaired == whole else text_of(repaired)
