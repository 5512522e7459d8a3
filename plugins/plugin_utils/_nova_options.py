"""Refuse an upstep_nova_* variable that cannot be read, before any host is changed."""

from __future__ import annotations

from ..module_utils._model import settings
from ..module_utils._rollout.variables import Variables


def check_options(variables: Variables) -> None:
    """Ansible's own filters would read a mistyped answer as false or 0."""
    for setting in settings.TABLE.values():
        if setting.name.startswith("nova_"):
            variables.read(setting)
