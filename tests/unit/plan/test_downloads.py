import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.downloads import (
    downloads,
    logs_in,
)
from support.plans import procedure_of

UPDATE = {"yum": "name=* state=latest"}
PULL = {"command": "{{container_cli}} pull {{image}}"}
BY_ROLE = {"include_role": {"name": "tripleo_packages", "tasks_from": "update.yml"}}
LOGIN = {"set_fact": {"container_registry_login": True}}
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
        (
            [{**BY_ROLE, "vars": {"skip_package_update": False}}],
            [("*", {"skip_package_update": False}, True)],
        ),
        ([{"include_role": {"name": "tripleo_packages", "tasks_from": "update_ovs.yml"}}], []),
        ([LOGIN, NAMED, PULL], [("{{image}}", {"image": "site/db:2"}, False)]),
        ([{**UPDATE, "delegate_to": "other"}], []),
    ],
)
def test_what_is_downloaded_and_whether_its_lack_is_sure_to_fail_the_run(tasks, expected):
    procedure = procedure_of([{"when": "step|int == 1", "block": tasks}])
    assert [(found.name, found.scope, found.certain) for found in downloads(procedure)] == expected


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (LOGIN, True),
        ({"set_fact": {"container_registry_login": False}}, False),
        ({"shell": "podman login --username=me registry.example"}, True),
        ({"include_role": {"name": "tripleo-podman", "tasks_from": "tripleo_podman_login.yml"}}, False),
    ],
)
def test_whether_the_plan_logs_in_to_a_registry(task, expected):
    assert logs_in(procedure_of([{"when": "step|int == 1", **task}])) == expected
