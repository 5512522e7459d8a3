"""The commands' quick look for a filter agrees with Ansible's own."""

import pytest
from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible import installed


@pytest.mark.parametrize(
    ("name", "has_netaddr", "found"),
    [
        ("ansible.utils.ipwrap", True, True),
        ("ansible.utils.ipwrap", False, False),
        ("ansible.utils.to_paths", False, True),
        ("ansible.utils.ipwarp", True, False),
    ],
)
def test_a_filter_needs_its_collection_and_its_library(monkeypatch, name, has_netaddr, found):
    if not has_netaddr:
        monkeypatch.setattr(installed, "find_spec", lambda _: None)
    assert installed.looks_installed("filter", name) == installed.is_installed("filter", name) == found
