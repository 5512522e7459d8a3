from types import SimpleNamespace

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.model import Host
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.preflight import sameness
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.preflight.exclusion import (
    excluded_hosts,
)
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.preflight.sameness import (
    OTHER,
    SAME,
    SAME_TASKS,
)


@pytest.mark.parametrize(
    ("stored", "current", "has_site_data", "verdict"),
    [
        ("new", "new", True, SAME),
        ("old", "new", False, SAME),
        ("old", "new", True, SAME_TASKS),
        ("new+a", "new+b", False, SAME_TASKS),
        ("new", "new+b", False, SAME),
        ("else+a", "new+a", False, OTHER),
    ],
)
def test_a_journals_plan_against_this_one(stored, current, has_site_data, verdict):
    assert (
        sameness.compare(
            stored, current, {"equal_digests": [], "former_digests": ["old"], "has_site_data": has_site_data}
        )
        == verdict
    )


@pytest.mark.parametrize(
    ("finished_under", "settings", "others_pending", "refused"),
    [
        (OTHER, {}, False, True),
        (OTHER, {}, True, True),
        (OTHER, {"accept_changed_plan": True}, False, True),
        (OTHER, {"accept_changed_plan": True}, True, False),
        (OTHER, {"id_is_named": True}, False, True),
        (OTHER, {"id_is_named": True, "accept_changed_plan": True}, False, False),
        (SAME_TASKS, {"id_is_named": True}, False, True),
        (SAME_TASKS, {}, False, True),
        (SAME_TASKS, {}, True, False),
        (SAME, {}, False, False),
    ],
)
def test_another_plan_never_passes_as_done(finished_under, settings, others_pending, refused):
    given = {
        "id": "update",
        "workflow": "update",
        "id_is_named": False,
        "accept_changed_plan": False,
        **settings,
    }
    hosts = [Host("n1", "Compute", finished_under=finished_under)]
    hosts += [Host("n2", "Compute", pending=["a stage"])] * others_pending
    stale = sameness.stale_hosts(SimpleNamespace(**given), hosts)
    assert [name for name, _ in stale] == ["n1"] * refused


def test_a_blacklisted_host_is_known_by_any_of_its_names():
    groups = {"all": ["N1.site", "n10", "192.0.2.1", "192.0.2.2", "192.0.2.3", "n3"], "n2": ["192.0.2.1"]}
    assert excluded_hosts(["n1", "n2", "192.0.2.2", "n3.site"], groups) == [
        "N1.site",
        "192.0.2.1",
        "192.0.2.2",
        "n3",
    ]
