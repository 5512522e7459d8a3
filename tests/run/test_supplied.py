"""The variables that TripleO's own playbooks gave the tasks."""

from support.fleet import traced

SHOWN = (
    "{{ [step is string, tripleo_role_name, is_bootstrap_node, controller_short_bootstrap_node_name,"
    " groups.compute | join('+')] | join('/') }}"
)
ROLES = {"Controller": {"upgrade_tasks": [traced(SHOWN, 1, failed_when=False)]}, "Compute": {}}


def test_a_plain_inventory_gets_them_all(fleet):
    fleet.inventory(Controller=["k2.example", "k1.example"], Compute=["c1", "c2"])
    fleet.roles(**ROLES)
    assert sorted(fleet.run("--limit", "Controller").trace) == [
        "k1.example:True/Controller/True/k1/c1+c2",
        "k2.example:True/Controller/False/k1/c1+c2",
    ]


def test_the_operators_own_values_and_groups_win(fleet):
    hosts = {"k1": {}, "k2": {"is_bootstrap_node": True, "tripleo_role_name": "Mine"}}
    fleet.inventory(Controller=hosts, Compute=["c1", "c2"], compute=["c2"])
    fleet.roles(**ROLES)
    assert sorted(fleet.run("--limit", "Controller").trace) == [
        "k1:True/Controller/False/k2/c2",
        "k2:True/Mine/True/k2/c2",
    ]


def test_a_tasks_own_vars_win_for_that_task_alone(fleet):
    fleet.inventory(nodes={"h1": {}, "h2": {"flavour": "inventory"}})
    shown = "{{ flavour }}/{{ tripleo_role_name }}"
    own = {"flavour": "task", "tripleo_role_name": "Mine"}
    tasks = [traced(shown, 1, failed_when=False, vars=own), traced(shown, 2, failed_when=False)]
    fleet.template(upgrade_tasks=tasks, ansible_group_vars={"flavour": "group"})
    assert fleet.run().trace == ["h1:task/Mine", "h1:group/Services", "h2:task/Mine", "h2:inventory/Services"]
