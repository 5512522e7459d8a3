import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import Origin
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.groups import group_needs
from ansible_collections.upstep.openstack.plugins.module_utils._plan.model import Placed, Step
from ansible_collections.upstep.openstack.plugins.module_utils._plan.syntax.reading import read_task


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        ({"debug": {"msg": "{{ groups['db'][0] }}"}}, [("db", True)]),
        ({"ping": None, "delegate_to": "{{ groups.db | sort | first }}"}, [("db", True)]),
        (
            {"ping": None, "loop": '{{ groups["db"] | difference(groups.out) }}'},
            [("db", False), ("out", False)],
        ),
        ({"debug": "msg={{ hostvars[groups.db[-1]].ip }}"}, [("db", True)]),
        (
            {"ping": None, "delegate_to": "{{ groups.db[0] }}", "when": "groups.db | length > 0"},
            [("db", False)],
        ),
        ({"ping": None, "delegate_to": "{{ groups.db[0] }}", "when": "'db' in groups"}, []),
        ({"ping": None, "delegate_to": "{{ groups.db[0] }}", "when": "groups.db is defined"}, []),
        ({"ping": None, "loop": "{{ groups['db'] | default([]) }}"}, []),
        ({"ping": None, "loop": "{{ groups.get('db', []) + groups.keys() | list + groups[name] }}"}, []),
    ],
)
def test_the_groups_that_a_task_cannot_do_without(body, needed):
    task = read_task(body, service="widget", origin=Origin("widget.yaml"))
    needs = group_needs([Step("upgrade_tasks", 0, (Placed(task, task.when),))])
    assert [(need.name, need.with_hosts) for need in needs] == needed
