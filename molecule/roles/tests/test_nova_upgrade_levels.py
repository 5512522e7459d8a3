import json

GENERATED = "/var/lib/config-data/puppet-generated/{}/etc/nova/nova.conf"
RECORD = "/var/lib/upstep/nova-pins.json"
PINNED = """\
[DEFAULT]
transport_url = rabbit://nova:not-for-logs@localhost

[upgrade_levels]
# Compute RPC API version cap.
#compute = <None>
compute = auto

[pci]
alias = one
alias = two
"""


def test_only_the_options_change(packaged):
    conf = packaged.file("/srv/nova.conf")
    assert conf.content_string == PINNED
    assert (conf.user, conf.group, conf.mode) == ("daemon", "adm", 0o640)
    assert packaged.file("/etc/nova/nova.conf").is_symlink


def test_every_containerised_file_is_pinned_and_its_first_value_recorded(containerised):
    before = {
        GENERATED.format("nova"): {"compute": None},
        GENERATED.format("nova_libvirt"): {"compute": "train"},
    }
    for path in before:
        assert "[upgrade_levels]\ncompute = auto\n" in containerised.file(path).content_string
    record = containerised.file(RECORD)
    assert json.loads(record.content) == {"version": 1, "before": before}
    assert (record.user, record.mode) == ("root", 0o600)


def test_check_mode_changes_nothing_and_the_diff_shows_no_password(packaged, run_role):
    variables = {"nova_upgrade_levels_options": {"compute": "zed"}, "upstep_state_dir": "/run/unused"}
    status, output = run_role(packaged, "nova_upgrade_levels", "--check", "--diff", "-v", **variables)
    assert status == 0
    assert "compute = zed" in output
    assert "not-for-logs" not in output
    assert packaged.file("/srv/nova.conf").content_string == PINNED
    assert not packaged.file("/run/unused").exists


def test_a_missing_file_fails(packaged, run_role):
    status, output = run_role(packaged, "nova_upgrade_levels", nova_upgrade_levels_paths="/etc/absent.conf")
    assert status == 2
    assert "/etc/absent.conf is not a file" in output
    assert not packaged.file("/etc/absent.conf").exists


def test_a_host_without_nova_fails(packaged, run_role):
    packaged.check_output("mv /etc/nova /etc/nova.away")
    try:
        status, output = run_role(packaged, "nova_upgrade_levels")
    finally:
        packaged.check_output("mv /etc/nova.away /etc/nova")
    assert status == 2
    assert "No nova.conf in /etc/nova" in output
