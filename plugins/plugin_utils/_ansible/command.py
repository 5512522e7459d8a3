"""The command that resumes this run, without the secrets that it was given."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from ansible import context
from ansible.parsing.splitter import parse_kv

from ...module_utils._base.secrets import MASK
from ...module_utils._model.settings import TABLE

FRONT = "UPSTEP_FRONT"
"""From the upstep command: its own words, and for how many of ansible-playbook's they stand."""
_SECRET_NAME = re.compile(r"pass|secret|token|credential|key$|key_(?!file)", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(?<=://)([^/:@\s]+):[^/@\s]+@")
# Repeating these by mistake would break another run's lock, run finished steps again, or start nothing.
_FOR_ONE_RUN = {name for name, setting in TABLE.items() if setting.once}


def safe_command(open_parameters: Collection[str]) -> list[str]:
    words = [Path(sys.argv[0]).name, *sys.argv[1:]]
    if front := json.loads(os.environ.get(FRONT, "{}")):
        words = [*front["words"], "--", *words[front["replaces"] :]]
    for given in context.CLIARGS.get("extra_vars") or ():
        if not given.startswith("@"):
            values = yaml.safe_load(given) if given.startswith(("{", "[")) else parse_kv(given)
            safe = _masked(
                {name: value for name, value in values.items() if name not in _FOR_ONE_RUN}, open_parameters
            )
            if safe != values:
                text = json.dumps(safe, default=str)
                words = [word.removesuffix(given) + text if _gives(word, given) else word for word in words]
    return _without_empty_variables(words)


def _gives(word: str, given: str) -> bool:
    return word == given or (word.startswith("-") and word.endswith(given))


def _without_empty_variables(words: list[str]) -> list[str]:
    empty = {index for index, word in enumerate(words) if word == "{}"}
    return [word for index, word in enumerate(words) if index not in empty and index + 1 not in empty]


def _masked(value: Any, open_parameters: Collection[str], name: str = "") -> Any:
    if name == "upstep_parameters":
        if not isinstance(value, dict):
            return MASK
        return {key: item if key in open_parameters else MASK for key, item in value.items()}
    if _SECRET_NAME.search(name):
        return MASK
    if isinstance(value, dict):
        return {key: _masked(item, open_parameters, str(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, open_parameters) for item in value]
    return _URL_PASSWORD.sub(rf"\1:{MASK}@", value) if isinstance(value, str) else value
