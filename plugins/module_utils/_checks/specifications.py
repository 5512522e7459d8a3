"""A module's options, as the installed module documents them for ansible-doc.

The files are read directly, since importing Ansible's loader takes as long as the rest of lint.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .._plan.syntax.catalogue import BUILTIN_MODULES, short_name
from .._plan.syntax.reading import flattened

Options = dict[str, dict[str, Any]]
_COLLECTIONS = "~/.ansible/collections:/usr/share/ansible/collections"
_LIBRARY = "~/.ansible/plugins/modules:/usr/share/ansible/plugins/modules"


def search_path(variable: str, default: str) -> list[Path]:
    return [Path(folder).expanduser() for folder in os.environ.get(variable, default).split(os.pathsep)]


def plugin_file(name: str, kind: str) -> Path | None:
    return next(filter(Path.is_file, _candidates(name, kind)), None)


def _candidates(name: str, kind: str) -> Iterator[Path]:
    *collection, short = short_name(name).split(".", 2)
    if len(collection) == 2:
        for root in (*search_path("ANSIBLE_COLLECTIONS_PATH", _COLLECTIONS), *map(Path, sys.path)):
            yield root.joinpath("ansible_collections", *collection, "plugins", kind, f"{short}.py")
    elif kind == "doc_fragments" or short in BUILTIN_MODULES:
        inner = "ansible/modules" if kind == "modules" else "ansible/plugins/doc_fragments"
        yield from (Path(root, inner, f"{short}.py") for root in sys.path)
    else:
        yield from (
            root / f"{short}.py" for root in (Path("library"), *search_path("ANSIBLE_LIBRARY", _LIBRARY))
        )


def _documentation(name: str, kind: str, variable: str = "DOCUMENTATION") -> dict[str, Any] | None:
    try:
        source = path.read_text("utf-8") if (path := plugin_file(name, kind)) else ""
        text = re.search(
            rf"""^\s*{re.escape(variable)} = r?(\"{{3}}|'{{3}})(.*?)\1""", source, re.MULTILINE | re.DOTALL
        )
        found = text and yaml.load(text[2], yaml.CSafeLoader)
    except (OSError, ValueError, yaml.YAMLError):
        return None
    return found if isinstance(found, dict) else None


def _fragment(name: str) -> dict[str, Any] | None:
    """A name with one or three dots ends in that of a variable of the fragment's file."""
    file, _, variable = name.rpartition(".") if name.count(".") % 2 else (name, "", "documentation")
    return _documentation(file, "doc_fragments", variable.upper())


@cache
def options_of(module: str) -> Options | None:
    """None if the module is not installed, or does not say what its options are."""
    own = _documentation(module, "modules")
    if not (own and isinstance(own.get("options"), dict)):
        return None
    names = [
        str(name)
        for name in flattened(own.get("extends_documentation_fragment"))
        if "attributes" not in str(name)
    ]
    options: Options = {}
    for part in (*map(_fragment, names), own):
        if part is None:
            return None
        for name, option in (part.get("options") or {}).items():
            options[str(name)] = options.get(name, {}) | (option if isinstance(option, dict) else {})
    return options
