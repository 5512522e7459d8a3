"""Ansible's Jinja2, in the one form that the runtime asks for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import template
from ansible.errors import AnsibleError

from ...module_utils._rollout.variables import Templater
from .as_written import unsafe_text

# From 2.19 on, Ansible renders only text that is marked as trusted.
trusted = getattr(template, "trust_as_template", str)


def templater(templar: Any) -> Templater:
    def render(value: Any, scope: Mapping[str, Any] | None, is_ours: bool) -> Any:
        own = templar if scope is None else templar.copy_with_new_env(available_variables=scope)
        try:
            return own.template(trusted(value)) if is_ours else unsafe_text(own.template(value))
        except AnsibleError as error:
            raise ValueError(str(error)) from None

    return render
