"""Let the upstep command find collections as ansible-playbook does."""

from __future__ import annotations

import importlib
import sys
from contextlib import suppress

from ansible.plugins.loader import init_plugin_loader
from ansible.utils.collection_loader import AnsibleCollectionConfig


def start_collection_loader() -> None:
    if AnsibleCollectionConfig.collection_finder:
        return
    init_plugin_loader()
    # Python has imported these to reach Upstep, without Ansible's paths and the collection's metadata.
    root, namespace, name = __name__.split(".")[:3]
    for package in (root, f"{root}.{namespace}", f"{root}.{namespace}.{name}"):
        with suppress(ImportError):
            importlib.reload(sys.modules[package])
