import json

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.journal import Journal, Unit

# As version 1 is stored. Every later Upstep must read it.
VERSION_1 = """{
 "workflow": "upgrade", "id": "spring", "digest": "0123456789abcdef", "role": "Compute", "tags": ["all"],
 "version": 1, "state": "failed", "updated": 130.0,
 "steps": [{"id": "upgrade_tasks step 1", "started": 100.0, "ended": 110.0}],
 "current": null,
 "failure": {"step": "upgrade_tasks step 2", "task": "Install", "origin": "widget.yaml:9", "message": "no"},
 "running": ["widgetd"],
 "units": {"widgetd": {"was_running": true, "was_enabled": true, "stopped": true, "stays_down": false,
                       "started": false, "activation": "7", "outages": [[100.0, null]]}},
 "variables": {"probe": {"rc": 0}}, "facts": {}, "pin_files": [], "finished": {"winter": "fedcba9876543210"}
}"""

SINCE_VERSION_3 = {
    "host": "",
    "run": "",
    "attempt": None,
    "skipped": [],
    "snapshot": "",
    "stopped_by_hook": [],
}


def test_version_2_opens_whole():
    old = {key: value for key, value in json.loads(VERSION_1).items() if key != "pin_files"}
    old |= {"version": 2, "notes": {"pin_files": ["nova.conf"]}, "before": {"container": ["api"]}}
    old |= {"down": {"container": ["api"]}, "changes": {"ceph": {"osd.1": "noout on osd.1"}}}
    journal = Journal.parse(json.dumps(old), path="journal")
    assert json.loads(journal.text()) == {**old, "version": 3, **SINCE_VERSION_3}


def test_version_1_opens_whole():
    journal = Journal.parse(VERSION_1, path="journal")
    assert (journal.done, journal.left_stopped) == (["upgrade_tasks step 1"], ["widgetd"])
    old, new = json.loads(VERSION_1), json.loads(journal.text())
    assert new == {
        **{key: old[key] for key in old if key != "pin_files"},
        "version": 3,
        "notes": {},
        "before": None,
        "down": {},
        "changes": {},
        **SINCE_VERSION_3,
    }
    assert Journal.parse(journal.text(), path="journal") == journal


def test_version_1_keeps_its_pin_files_and_its_place_among_novas_stages():
    text = VERSION_1.replace('"pin_files": []', '"pin_files": ["/etc/nova/nova.conf"]')
    text = text.replace("upgrade_tasks step 1", "drain").replace("upgrade_tasks step 2", "nova health")
    journal = Journal.parse(text, path="journal")
    assert (journal.done, journal.stopped_in) == (["nova leave"], "nova verify")
    assert journal.notes == {"pin_files": ["/etc/nova/nova.conf"]}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        VERSION_1[:300],
        VERSION_1.replace('"failed"', '"lost"'),
        VERSION_1.replace('"current": null,', ""),
        VERSION_1.replace("110.0", '"late"'),
    ],
    ids=["empty", "a list", "cut short", "unknown state", "missing field", "wrong type"],
)
def test_a_damaged_journal_is_not_taken_for_a_fresh_host(text):
    with pytest.raises(UpstepError, match="journal is damaged"):
        Journal.parse(text, path="journal")


def test_a_newer_journal_is_refused():
    with pytest.raises(UpstepError, match="newer than this Upstep"):
        Journal.parse(VERSION_1.replace('"version": 1', '"version": 99'), path="journal")


def test_downtime_counts_overlapping_outages_once_and_retired_units_not_at_all():
    units = {
        "a": Unit(True, outages=[[10, 20], [40, 45]]),
        "b": Unit(True, outages=[[15, 30]]),
        "retired": Unit(True, stays_down=True, outages=[[0, None]]),
    }
    assert Journal("upgrade", "", "", "", [], units=units).downtime() == 25
