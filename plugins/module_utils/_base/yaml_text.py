"""YAML as a person would write it: indented lists, block scalars for scripts, no anchors."""

from __future__ import annotations

import re
from typing import Any

import yaml

from .secrets import map_strings

_OTHER_BREAKS = re.compile("[\r\x85\u2028\u2029]")


class Inert(str):
    """Text that Ansible must not read as a template."""


class Octal(int):
    """A file's mode."""


def has_jinja(text: str) -> bool:
    return "{{" in text or "{%" in text or "{#" in text


def inert(value: Any) -> Any:
    return map_strings(value, lambda text: Inert("".join(text)) if has_jinja(text) else text)


class _Dumper(yaml.SafeDumper):
    event: Any

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def choose_scalar_style(self) -> str:
        # PyYAML would put a whole script on one line for a tab, or a space at a line's end.
        if self.event.style == "|" and not self.simple_key_context and _fits_a_block(self.event.value):
            return "|"
        return str(super().choose_scalar_style())


def _fits_a_block(text: str) -> bool:
    return text.replace("\n", "").replace("\t", "").isprintable() and not text[0].isspace()


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = None
    if _OTHER_BREAKS.search(text) or text.endswith("\n\n") or text == "\n":
        style = '"'
    elif "\n" in text:
        style = "|"
    elif "'" in text and text.startswith("{") and not set(text) & {'"', "\\"}:
        style = '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(Inert, lambda dumper, text: dumper.represent_scalar("!unsafe", str(text), '"'))
_Dumper.add_representer(
    Octal, lambda dumper, mode: dumper.represent_scalar("tag:yaml.org,2002:int", f"0{mode:o}")
)
# Ansible hands over its own subclasses of the built-in types.
_Dumper.add_multi_representer(str, lambda dumper, text: _text(dumper, "".join(text)))
_Dumper.add_multi_representer(int, lambda dumper, number: dumper.represent_int(int(number)))
_Dumper.add_multi_representer(float, lambda dumper, number: dumper.represent_float(float(number)))
_Dumper.add_multi_representer(list, _Dumper.represent_list)
_Dumper.add_representer(tuple, _Dumper.represent_list)
_Dumper.add_multi_representer(dict, lambda dumper, mapping: dumper.represent_dict(dict(mapping)))


class _Loader(yaml.CSafeLoader):
    pass


_Loader.add_constructor("!unsafe", lambda _, node: Inert(node.value))


def load(content: bytes) -> Any:
    """What ``dump`` wrote."""
    return yaml.load(content, _Loader)


def dump(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def indented(text: str, columns: int) -> str:
    return "\n".join(" " * columns + line if line else line for line in text.split("\n"))


def comment(text: str) -> str:
    """One line, whatever ``text`` holds."""
    return f"# {''.join(character if character.isprintable() else ' ' for character in text)}".rstrip() + "\n"
