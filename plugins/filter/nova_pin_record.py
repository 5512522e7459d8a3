"""The `nova_pin_record` filter."""

from __future__ import annotations

DOCUMENTATION = """
name: nova_pin_record
short_description: Add the present C([upgrade_levels]) options to a host's pin record
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Internal to the role C(nova_upgrade_levels). An option that the record has already keeps its first value.
  - Fails on a record of a newer version, and on an option that nova reads but C(ini_file) would not find.
options:
  _input:
    description: The record as stored, or empty text.
    type: str
    required: true
  files:
    description: The results of C(slurp) for each nova.conf.
    type: list
    elements: dict
    required: true
  options:
    description: The names of the options about to change.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
record: "{{ stored.stdout | upstep.openstack.nova_pin_record(files=confs.results, options=['compute']) }}"
"""

RETURN = """
_value:
  description: The record, whose C(before) maps each path to its options' first values, null for unset.
  type: dict
"""

import base64
import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

VERSION = 1
SECTION = "upgrade_levels"


def nova_pin_record(stored: str, files: Iterable[Mapping[str, str]], options: list[str]) -> dict[str, Any]:
    before = _recorded(stored) if stored else {}
    for file in files:
        path = file["source"]
        text = base64.b64decode(file["content"]).decode("utf-8-sig", "replace")
        before[path] = {**_levels(path, text, options), **before.get(path, {})}
    return {"version": VERSION, "before": before}


def _recorded(stored: str) -> dict[str, dict[str, str | None]]:
    try:
        record = json.loads(stored)
        if record["version"] > VERSION:
            raise AnsibleFilterError(
                f"The pin record has version {record['version']}; this Upstep reads {VERSION}. "
                "Upgrade Upstep."
            )
        return {path: dict(levels) for path, levels in record["before"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise AnsibleFilterError(
            "The pin record, nova-pins.json in the state folder, is damaged. Restore or remove it."
        ) from None


def _levels(path: str, text: str, options: list[str]) -> dict[str, str | None]:
    """The options as oslo.config reads them. configparser could not say on which line one stands."""
    levels: dict[str, str | None] = dict.fromkeys(options)
    section, sections = "", []
    for number, line in enumerate(text.split("\n"), 1):
        if header := re.match(r"\[(.*)\]", line):
            section = header[1]
            sections.append(section)
        setting = re.match(r"(\w+)\s*([=:])(.*)", line)
        if section.lower() != SECTION or not setting or setting[1] not in levels:
            continue
        # nova merges repeated sections, in any case; ini_file edits the first one and knows only "=".
        if section != SECTION or sections.count(SECTION) > 1 or setting[2] != "=":
            raise AnsibleFilterError(
                f"{path}:{number}: nova reads this line, but it cannot be edited safely. "
                f"Write it as '{setting[1]} = VALUE' under the file's first [{SECTION}]."
            )
        levels[setting[1]] = setting[3].strip()
    return levels


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"nova_pin_record": nova_pin_record}
