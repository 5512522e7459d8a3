"""A setting is obeyed or refused, never ignored."""

import json

import pytest
from support.fleet import traced
from support.small_folder import write_folder

UPDATE = "upstep.openstack.update"
TASKS = {"update_tasks": [traced("update", 1)]}


@pytest.fixture
def site(in_process):
    """Gives the hosts these variables, and runs an update."""

    def run(succeeds=True, options=(), extra=None, **hosts):
        in_process.roles(Web=TASKS, Compute=TASKS)
        in_process.inventory(
            Web={"w1": hosts.get("w1", {})},
            Compute={name: hosts.get(name, {}) for name in ("c1", "c2", "c3")},
            compute=["c1"],
        )
        result = in_process.run(*options, playbook=UPDATE, succeeds=succeeds, **extra or {})
        assert succeeds or (result.trace, result.report["outcome"]) == ([], "refused")
        return result

    return run


def test_what_only_a_later_host_has_holds_for_the_run_or_its_role(site):
    result = site(
        c3={"upstep_id": "february", "upstep_batch": 3},
        c2={"upstep_canary": 0, "upstep_batch": "{Compute: 3}", "upstep_id": " "},
    )
    assert (result.report["id"], result.batches) == ("february", [["w1"], ["c1", "c2", "c3"]])
    assert site(c3={"upstep_id": 202703}).report["id"] == "202703"


@pytest.mark.parametrize(
    "given", [{"upstep_deadline": "2001-01-01T00:00"}, {"upstep_stop_file": "inventory.yml"}]
)
def test_a_stop_that_one_host_has_stops_the_run(in_process, given):
    in_process.roles(Web=TASKS)
    in_process.inventory(Web={"w1": {}, "w2": given})
    result = in_process.fails(playbook=UPDATE)
    assert (result.trace, result.report["outcome"]) == ([], "stopped")


def test_hosts_that_differ_are_refused_with_every_difference(site):
    result = site(
        False,
        w1={"upstep_id": "january", "upstep_batch": 9, "upstep_prefetch": False},
        c1={"upstep_id": "february", "upstep_batch": 1, "upstep_prefetch": "only"},
        c2={"upstep_id": "february", "upstep_batch": "50%"},
    )
    assert result.says(
        "upstep_id holds for the whole run, and its hosts differ: 'january' on w1; 'february' on c1, c2.",
        "upstep_batch holds for all of Compute, and its hosts differ: 1 on c1; '50%' on c2.",
        "upstep_prefetch holds for the whole run",
    )


def test_values_that_may_be_secret_are_not_shown(site):
    result = site(False, w1={"upstep_parameters": {"A": "walrus"}}, c2={"upstep_parameters": "A=penguin"})
    assert result.says("upstep_parameters holds for the whole run", "on w1", "on c2")
    assert not any(word in result.output + json.dumps(result.report) for word in ("walrus", "penguin"))


def test_a_host_outside_the_limit_has_no_say(site):
    result = site(options=["--limit", "Compute"], w1={"upstep_id": "a"}, c2={"upstep_id": "b"})
    assert result.report["id"] == "b"


def test_one_expression_that_never_gives_the_same_is_read_once_but_one_that_reads_the_host_differs(site):
    assert site(extra={"upstep_id": "r{{ range(99999) | random }}"}).report["id"].startswith("r")
    assert site(False, extra={"upstep_id": "{{ inventory_hostname }}"}).says("'w1' on w1; 'c1' on c1")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (
            {"upstep_window": {"compute": 2}},
            "upstep_window names compute, which is no role. The nearest is Compute.",
        ),
        ({"upstep_health_commands": "{Wbe: 'true'}"}, "names Wbe, which is no role. The nearest is Web."),
        ({"upstep_health_commands": "Compute=false"}, "has a line that begins with the role Compute."),
        ({"upstep_batch": {"Web": "many"}}, "upstep_batch is {'Web': 'many'}"),
        ({"upstep_reboot_timeout": "soon"}, "upstep_reboot_timeout is 'soon'"),
        ({"upstep_nova_migrate": "ture"}, "upstep_nova_migrate is 'ture'"),
        ({"upstep_become": "maybe"}, "Give true or false"),
        ({"upstep_haproxy_single_backends": "("}, "Give a regular expression"),
        ({"upstep_max_failures": {"Compute": 1}}, "Give a whole number"),
        ({"upstep_provided": {"Compute": ["x"]}}, "Give a list, and no map"),
        ({"upstep_state_dir": ["/a"]}, "Give one value"),
        ({"upstep_id": False}, "Put it in quotes"),
        ({"upstep_id": 2027.10}, "Put it in quotes"),
        ({"upstep_nova_host": "{{ nowhere }}"}, "upstep_nova_host cannot be read"),
        ({"upstep_windwo": 3}, "Upstep has no variable upstep_windwo. The nearest is upstep_window."),
        ({"upstep_batch_size": 3}, "The nearest is upstep_batch."),
        ({"Upstep_ID": "x"}, "The nearest is upstep_id."),
        ({"upstp_canary": 0}, "The nearest is upstep_canary."),
    ],
)
def test_what_cannot_be_obeyed_is_refused_though_the_run_would_not_use_it(site, given, said):
    assert site(False, c3=given).says("c3: ", said)


def test_a_role_that_is_left_out_is_still_a_role(site):
    result = site(extra={"upstep_roles": "Compute", "upstep_batch": {"Web": 1, "External": 1, "default": 2}})
    assert result.batches == [["c1"], ["c2", "c3"]]


def test_other_variables_stay_the_operators_own(site, in_process):
    in_process.write("roles/pool/tasks/leave.yml", [traced("leave")])
    in_process.write("roles/pool/driver.yml", {"variables": ["upstep_pool_batch", "upstep_windows"]})
    own = {"upstep_ticket": 1, "upstep_id_month": "may", "upgrade_batch": 1, "upstep_secret_Key": "x"}
    result = site(
        extra={**own, "upstep_id": "in-{{ upstep_id_month }}", "upstep_windows": 1},
        c3={"upstep_drivers": "pool"},
    )
    assert result.report["id"] == "in-may"
    assert result.report["warnings"] == [
        "Upstep has no such settings, and takes them for your own: upstep_ticket."
    ]


def test_groups_that_upstep_adds_the_folders_variables_and_awxs_answers_are_obeyed(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.inventory(Compute=["c1", "c2"])
    write_folder(fleet.folder / "folder", {"group_vars/Compute": {"upstep_canary": 0}}, roles=["Compute"])
    fleet.write("group_vars/all.yml", {"upstep_report": "all.json"})
    fleet.write(
        "group_vars/overcloud.yml", {"upstep_config_dir": "folder", "upstep_report": "upstep-report.json"}
    )
    fleet.write("group_vars/nova_compute.yml", {"upstep_batch": 2})
    answers = fleet.folder / "answers.yml"
    answers.write_text("upstep_id: !unsafe '16.10'\nupstep_window: !unsafe ''\nupstep_deadline: !unsafe ''\n")
    result = fleet.run("-e", f"@{answers}", playbook=UPDATE, upstep_phases="update")
    assert (result.report["id"], result.batches) == ("16.10", [["c1", "c2"]])

    answers.write_text("upstep_id: !unsafe ''\n")
    status = fleet.run("-e", f"@{answers}", playbook="upstep.openstack.status")
    assert (status.report["id"], status.states) == ("16.10", {"c1": "paused", "c2": "paused"})


def test_the_next_months_id_and_a_roles_deadline_are_obeyed_in_group_vars(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.roles(Web=TASKS, Compute=TASKS)
    fleet.inventory(Web=["w1"], Compute=["c1"])
    fleet.write("group_vars/overcloud.yml", {"upstep_id": "january"})
    assert fleet.run(playbook=UPDATE).report["id"] == "january"
    fleet.write("group_vars/overcloud.yml", {"upstep_id": "february"})
    fleet.write("group_vars/Compute.yml", {"upstep_deadline": "2001-01-01T00:00"})
    stopped = fleet.fails(playbook=UPDATE)
    assert (stopped.report["id"], stopped.report["outcome"], stopped.trace) == ("february", "stopped", [])


def test_what_ansible_reads_as_something_else_is_refused(fleet_on_each_core):
    fleet = fleet_on_each_core
    fleet.template(upgrade_tasks=[traced("work", 1)])
    assert fleet.fails("-e", "upstep_window=50 %").says("The -e that sets upstep_window has stray words")
    (fleet.folder / "group_vars").mkdir()
    (fleet.folder / "group_vars/overcloud.yml").write_text("---\nupstep_id: 010\n")
    assert fleet.fails().says("overcloud.yml:2: upstep_id is 010, which Ansible reads as the number 8.")
    (fleet.folder / "group_vars/overcloud.yml").write_text("upstep_id: 2027.10\n")
    assert fleet.fails().says("upstep_id is 2027.1.", "Put it in quotes")
