"""Options that the modules for templates share."""

from __future__ import annotations

import re
from typing import Any

import yaml

from ..module_utils._model.settings import OF_REQUEST
from ..module_utils._model.settings_types import Setting

_SHARED = """
attributes:
  check_mode:
    description: Can run in check mode, and then changes nothing.
    support: full
requirements:
  - Python 3.10 or later
  - PyYAML
  - Jinja2
  - yaql, for templates that use it
notes:
  - Run it on the controller, with C(ansible_python_interpreter) set to C(ansible_playbook_python).
  - In a task, the working directory is the playbook's folder.
"""


def _option(setting: Setting[Any]) -> dict[str, Any]:
    description = [re.sub("`(.*?)`", r"C(\1)", setting.help) + "."]
    if setting.private:
        description.append(
            "The values may be secret, so they are not sent to syslog or shown in the invocation."
        )
    return {"description": description, **setting.spec}


class ModuleDocFragment:
    DOCUMENTATION = yaml.safe_dump({"options": {each.name: _option(each) for each in OF_REQUEST}}) + _SHARED
