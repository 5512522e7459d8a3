"""The quick looks that spare lint the loading of Ansible."""

from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible import installed


def test_a_netaddr_filter_needs_its_library(monkeypatch):
    assert installed.looks_installed("filter", "ansible.utils.ipwrap")
    monkeypatch.setattr(installed, "find_spec", lambda _: None)
    assert not installed.looks_installed("filter", "ansible.utils.ipwrap")


def test_a_role_is_found_on_ansibles_default_path(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".ansible/roles/site_balancer").mkdir(parents=True)
    assert installed.is_installed("role", "site_balancer")
    assert not installed.is_installed("role", "site-balancer")
