"""Find the plugins of tripleo-ansible that break on this Python or this ansible-core."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ansible import template
from ansible.errors import AnsibleError
from ansible.plugins.loader import action_loader


def broken_plugins() -> Iterator[str]:
    """Either would show only once a host's packages are updated."""
    try:
        # tripleo-ansible replaces it with one that imports imp. Ansible dies of that, past every rescue.
        action_loader.get("package", class_only=True)
    except (ImportError, AnsibleError) as error:
        yield f"The action plugin {action_loader.find_plugin('package')} cannot be loaded: {error}."
    units = action_loader.find_plugin("container_systemd")
    if (
        units
        and hasattr(template, "trust_as_template")
        and b"trust_as_template" not in Path(units).read_bytes()
    ):
        yield f"On this ansible-core, {units} writes unit files with their Jinja2 unrendered."
