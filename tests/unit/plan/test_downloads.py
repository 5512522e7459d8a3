import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.downloads import downloads
from support.plans import procedure_of

UPDATE = {"yum": "name=* state=latest"}
PULL = {"command": "{{container_cli}} pull {{image}}"}
NAMED = {"set_fact": {"image": "site/db:2"}}


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        ([UPDATE], [("*", {}, True)]),
        ([{"package": {"name": "{{ item }}"}, "loop": ["a", "b"]}], [("a", {}, True), ("b", {}, True)]),
        ([NAMED, PULL], [("{{image}}", {"image": "site/db:2"}, True)]),
        ([{"vars": {"image": "x/y"}, "block": [PULL]}], [("{{image}}", {"image": "x/y"}, True)]),
        ([{"set_fact": {"skip": False}}, {**UPDATE, "when": "not skip"}], [("*", {"skip": False}, True)]),
        ([{"command": "true", "register": "old"}, {**UPDATE, "when": "old.rc"}], [("*", {}, False)]),
        ([{"command": "subscription-manager repos --enable new"}, UPDATE], [("*", {}, False)]),
        ([{**UPDATE, "ignore_errors": True}], [("*", {}, False)]),
        ([NAMED, {"command": "true", "register": "image"}, PULL], []),
        ([{"yum": "name=old state=absent"}, {"yum": "name=a enablerepo=extra"}], []),
        ([{**UPDATE, "delegate_to": "other"}], []),
    ],
)
def test_what_is_downloaded_and_whether_its_lack_is_sure_to_fail_the_run(tasks, expected):
    procedure = procedure_of([{"when": "step|int == 1", "block": tasks}])
    assert [(found.name, found.scope, found.certain) for found in downloads(procedure)] == expected
