"""The quick looks that spare lint the loading of Ansible."""

from types import SimpleNamespace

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
    with monkeypatch.context() as unloaded:
        unloaded.setattr(installed, "sys", SimpleNamespace(modules={}))
        assert installed.is_installed("filter", name) == found
    monkeypatch.setattr(installed, "_may_have_configuration", lambda: True)
    assert installed.is_installed("filter", name) == found


def test_a_role_is_found_on_ansibles_default_path(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(installed, "sys", SimpleNamespace(modules={}))
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".ansible/roles/site_balancer").mkdir(parents=True)
    assert installed.is_installed("role", "site_balancer")
    assert not installed.is_installed("role", "site-balancer")
