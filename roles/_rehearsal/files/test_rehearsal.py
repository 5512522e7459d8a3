"""Each host has been through one role's workflow. Add your own tests here."""

from ansible_collections.upstep.openstack.plugins.plugin_utils.rehearsal import trial_on, trials

testinfra_hosts = [f"podman://{trial['container']}" for trial in trials()]


def test_the_rehearsal_found_no_fault(host):
    assert trial_on(host)["faults"] == []


def test_the_hosts_journal_says_done(host):
    journal = host.file(f"/var/lib/upstep/journal-{trial_on(host)['workflow']}.json")
    assert '"state": "done"' in journal.content_string
