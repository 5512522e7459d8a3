"""Where Ansible hands over another value than the one that was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from ansible import context
from ansible.errors import AnsibleError
from ansible.parsing.splitter import parse_kv

from ...module_utils._base.errors import Origin, UpstepError
from ...module_utils._model.settings import ID
from ...module_utils._model.settings_types import PREFIX

try:
    from ansible._internal._datatag._tags import Origin as Place
except ImportError:  # Before 2.19, where it is not needed.
    Place = None

_UNSAFE_TEXT = re.compile(r"""!unsafe\s+(['"])([^'"\n]*)\1""")
_ID = re.compile(
    rf"""\b{ID.variable}['"]?\s*[:=]\s*(?:&\S+\s+)?(?:!unsafe\s+['"]?)?([-+]?\d[\w:]*)(?![\w.-])"""
)


def unsafe_text(value: Any) -> Any:
    """From 2.19 on, Ansible forgets the quotes of !unsafe '16.10', as AWX writes text, and reads 16.1."""
    place = Place.get_tag(value) if Place and isinstance(value, (int, float, date)) else None
    if place and place.path and place.line_num and place.col_num:
        with suppress(OSError, ValueError, IndexError):
            line = Path(place.path).read_text(encoding="utf-8").split("\n")[place.line_num - 1]
            if found := _UNSAFE_TEXT.match(line, place.col_num - 1):
                return found[2]
    return value


def check_extra_vars() -> None:
    """Ansible cuts -e "upstep_window=50 %" at the space, and keeps the rest where nothing reads it."""
    for given in _inline_extra_vars():
        values = {} if given.startswith(("{", "[")) else parse_kv(given)
        if "_raw_params" in values and (names := [name for name in values if name.startswith(PREFIX)]):
            raise UpstepError(
                f"The -e that sets {', '.join(names)} has stray words: a value ends at its first space.",
                fix=f"Take the space out, or quote the value too: -e \"{names[-1]}='...'\".",
            )


def check_id(hosts: Iterable[Mapping[str, Any]], loader: Any, inventories: Iterable[str]) -> None:
    """YAML reads 010 as 8 and 1_000 as 1000. Only the text tells, and a number does not say where that is."""
    numbers = {int(value) for values in hosts if isinstance(value := values.get(ID.variable), int)}
    for path, text in _texts(loader, inventories) if numbers else ():
        for found in _ID.finditer(text):
            with suppress(yaml.YAMLError, ValueError):
                if (number := yaml.safe_load(found[1])) in numbers and str(number) != found[1]:
                    raise UpstepError(
                        f"{ID.variable} is {found[1]}, which Ansible reads as the number {number}.",
                        origin=Origin(path, text.count("\n", 0, found.start()) + 1) if path else None,
                        fix="Put it in quotes.",
                    )


def _inline_extra_vars() -> list[str]:
    return [given for given in context.CLIARGS.get("extra_vars") or () if not given.startswith("@")]


def _texts(loader: Any, inventories: Iterable[str]) -> Iterator[tuple[str, str]]:
    yield from (("", given) for given in _inline_extra_vars())
    named = [given[1:] for given in context.CLIARGS.get("extra_vars") or () if given.startswith("@")]
    paths = [*map(Path, [*named, *(context.CLIARGS.get("args") or ()), *loader._FILE_CACHE, *inventories])]
    paths += [inside for path in paths if path.is_dir() for inside in path.rglob("*")]
    for path in dict.fromkeys(path.absolute() for path in paths if path.is_file()):
        with suppress(AnsibleError, OSError):
            yield str(path), loader._get_file_contents(str(path))[0].decode(errors="replace")
