"""The site file: Ansible variables that every command reads, and that `ansible-playbook -e` takes too."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...module_utils._base.errors import Origin, UpstepError
from ...module_utils._base.yaml_text import has_jinja
from ...module_utils._hot.loader import parse
from ...module_utils._hot.values import Map, Text
from ...module_utils._model import settings
from ...module_utils._model.settings_types import PREFIX, Setting

if TYPE_CHECKING:
    from ...module_utils._rollout.variables import Variables

NAME = "upstep.yml"
_LARGEST = 4 * 2**20
_ANSIBLES_TAGS = re.compile(r"(?<=\s)!(vault|unsafe)(?=\s)")


@dataclass(frozen=True)
class SiteFile:
    path: str = ""
    variables: Variables | None = None
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, Any]:
        """As they are written."""
        return dict(self.variables.values) if self.variables else {}

    def given(self, setting: Setting[Any]) -> Any:
        """None if the file does not have it."""
        name = (settings.WORKFLOW if setting is settings.PLANNED_WORKFLOWS else setting).variable
        try:
            value = self.variables.get(name) if self.variables else None
            setting.of_roles(value, called=name)
        except UpstepError as error:
            raise UpstepError(
                error.message, origin=Origin(self.path, self.lines[name]), fix=error.fix
            ) from None
        return value

    def read(self, setting: Setting[Any]) -> Any:
        return setting.read(self.given(setting), called=setting.variable)


def add_site_file_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--site-file", metavar="FILE", help=f"default: {NAME}, if it is here")
    parser.set_defaults(site_values=SiteFile())


def open_site_file(named: str | None) -> SiteFile:
    if named is None and not Path(NAME).exists():
        return SiteFile()
    text = _text_of(NAME if named is None else named)
    lines = _lines_in(text)
    # Slow to import.
    from .._ansible.configuration import add_plugin_paths
    from .._ansible.inventory import read_variables

    site = SiteFile(text.path, read_variables(text.content, text.path), lines)
    for name, value in site.values.items():
        # Jinja2 may need a host, and a vault its password.
        if name in settings.TABLE and not has_jinja(repr(_shape(value))):
            site.given(settings.TABLE[name])
    add_plugin_paths(site.read(settings.TRIPLEO_ANSIBLE), site.read(settings.CONFIG_DIR))
    for error in _misspelt(site):
        raise error
    return site


def _shape(value: Any) -> Any:
    if isinstance(value, (dict, list)):
        return list(map(_shape, value.values() if isinstance(value, dict) else value))
    return "{{" if "Encrypted" in type(value).__name__ else value


def _text_of(path: str) -> Text:
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(_LARGEST + 1)
        if len(content) > _LARGEST:
            raise UpstepError("It is larger than 4 MiB.", origin=Origin(path), fix="Name the site file.")
        return Text(content.decode("utf-8-sig"), path)
    except OSError as error:
        fix = "Correct --site-file, or write the file with `upstep init`."
        raise UpstepError(f"{path} cannot be read: {error.strerror}.", fix=fix) from None
    except UnicodeDecodeError as error:
        origin = Origin(path, content.count(b"\n", 0, error.start) + 1)
        raise UpstepError("It is not UTF-8.", origin=origin, fix="Save it as UTF-8.") from None


def _lines_in(text: Text) -> dict[str, int]:
    data = parse(Text(_ANSIBLES_TAGS.sub("", text.content), text.path))
    if not isinstance(data, Map):
        raise UpstepError("It has no variables.", origin=text.origin(), fix="Write one `name: value` a line.")
    for notice in data.repeated:
        raise UpstepError(
            f"{notice.subject} is set twice, and {notice.detail}.", origin=notice.origin, fix="Keep one."
        )
    return data.key_lines


def _misspelt(site: SiteFile) -> Iterator[UpstepError]:
    from ...module_utils._rollout.preflight.spelling import Spelling
    from .._ansible.controller import AnsibleController

    values, drivers = site.values, site.values.get(settings.DRIVERS.variable)
    names = re.findall(r"[\w.-]+", str(_shape(drivers) or ""))
    spelling = Spelling(names, AnsibleController(str(Path.cwd())), site.read(settings.CONFIG_DIR))
    for name, error in spelling.errors(values):
        yield UpstepError(error.message, origin=Origin(site.path, site.lines.get(name, 1)), fix=error.fix)
    for name in (str(name) for name in values if f"{PREFIX}{name}" in settings.TABLE):
        origin = Origin(site.path, site.lines.get(name, 1))
        yield UpstepError(f"Upstep has no variable {name}.", origin=origin, fix=f"Call it {PREFIX}{name}.")
