"""What a host must look like after the upgrade. Replace these with your own template's promises."""

testinfra_hosts = ["podman://upstep-example"]

UNIT = "openstack-nova-compute"


def test_the_pin_is_set(host):
    assert "[upgrade_levels]\ncompute = queens\n" in host.file("/etc/nova/nova.conf").content_string


def test_the_service_was_stopped_and_runs_again(host):
    assert "Stopped" in host.check_output("journalctl --unit %s", UNIT)
    assert host.service(UNIT).is_running
