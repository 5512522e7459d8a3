"""Write the plays that every workflow shares into playbooks/."""

from pathlib import Path

from ansible_collections.upstep.openstack.plugins.module_utils._emit.plays import collection_playbooks

for name, text in collection_playbooks().items():
    (Path(__file__).parents[1] / "playbooks" / name).write_text(text, encoding="utf-8")
