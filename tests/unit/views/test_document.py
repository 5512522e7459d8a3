import json
from typing import get_type_hints

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._checks.catalogue import RULES
from ansible_collections.upstep.openstack.plugins.module_utils._views import document_format
from ansible_collections.upstep.openstack.plugins.module_utils._views.document import (
    DIFFERENCE_RULES,
    plan_document,
)
from ansible_collections.upstep.openstack.plugins.module_utils._views.plan_page import About, plan_page
from ansible_collections.upstep.openstack.plugins.module_utils._views.text import plan_text
from support.plans_shown import (
    HIDDEN,
    SCHEMA,
    SECRET,
    at,
    compiled,
    document_of,
    first_role,
    unit,
    valid,
    write_service,
)


def test_the_schema_and_the_types_name_the_same_fields():
    described = {"document": SCHEMA, **SCHEMA["$defs"]}
    types = {
        name.removesuffix("Entry").lower(): kind
        for name, kind in vars(document_format).items()
        if isinstance(kind, type) and issubclass(kind, dict) and kind.__total__
    }
    assert {name: set(get_type_hints(kind)) for name, kind in types.items()} == {
        name: set(part["properties"]) for name, part in described.items() if "properties" in part
    }


def test_the_rules_that_announce_differences_exist():
    assert set(DIFFERENCE_RULES) <= set(RULES)


def test_a_task_in_a_block_carries_what_it_inherits(tmp_path):
    inner = {"name": "inner", "when": "b|bool", "tags": "y", "command": "true"}
    block = at(2, "outer", when=["a|bool"], tags="x", become=True, block=[inner], rescue=[{"debug": None}])
    (step,) = first_role(valid(document_of(write_service(tmp_path, [block]))))["steps"]
    task, rescue = step["tasks"]
    assert (task["when"], task["tags"], task["free_form"]) == (["a|bool", "b|bool"], ["x", "y"], "true")
    assert [(b["name"], b["section"], b["keywords"]) for b in task["blocks"] + rescue["blocks"]] == [
        ("outer", "block", {"become": True}),
        ("outer", "rescue", {"become": True}),
    ]


def test_stages_are_in_the_order_of_a_run(tmp_path):
    path = write_service(tmp_path, [at(7, "late"), at(1, "early")], post_upgrade_tasks=[at(0, "post")])
    assert first_role(document_of(path))["stages"] == [
        "upgrade_tasks step 1",
        "converge",
        "upgrade_tasks step 7",
        "restart",
        "post_upgrade_tasks step 0",
    ]


def test_values_that_json_lacks_become_text(tmp_path):
    path = write_service(tmp_path, [at(1, "odd", set_fact={"limit": float("inf"), "codes": {404: "gone"}})])
    document = json.loads(json.dumps(document_of(path), allow_nan=False))
    assert first_role(document)["steps"][0]["tasks"][0]["arguments"] == {
        "limit": "Infinity",
        "codes": {"404": "gone"},
    }


@pytest.mark.parametrize(
    ("kind", "value"), [("string", SECRET), ("number", 918273), ("json", {"k": [SECRET]})]
)
def test_a_hidden_value_shows_in_no_view_until_asked_for(tmp_path, kind, value):
    secret = {"get_param": "Password"}
    tasks = [
        at(1, secret, service={"name": secret, "state": "stopped"}, vars={"copy": secret}),
        at(2, "install", package={"name": secret}),
        at(
            3,
            "pin",
            ini_file={"path": "/n", "section": "upgrade_levels", "option": "compute", "value": secret},
        ),
        {"name": secret, "when": False, "debug": None},
    ]
    parameters = {"Password": {**HIDDEN["Password"], "type": kind, "default": value}}
    done = compiled(write_service(tmp_path, tasks, parameters=parameters, ansible_group_vars={"p": secret}))
    telltale = str(value) if kind == "number" else SECRET
    for options in ({}, {"show": done.secrets.reveal}):
        document = valid(plan_document(done.plan, done.findings, **options))
        assert document["shows_secrets"] == bool(options)
        for view in (
            json.dumps(document),
            plan_text(done.plan, done.findings, **options),
            plan_page(document, About("site", "", [], "")),
        ):
            assert (telltale in view, "__hidden_" in view) == (bool(options), False)
            assert options or "********" in view


@pytest.mark.parametrize(
    ("body", "kind", "effects"),
    [
        ({"service": "name=a state=restarted"}, "start", ["restart unit a"]),
        ({"shell": "systemctl disable --now a"}, "stop", ["stop unit a", "disable unit a"]),
        ({"yum": "name=a,b state=latest"}, "change", ["update package a", "update package b"]),
        ({"package": "name=a state=absent"}, "change", ["remove package a"]),
        ({"shell": "set -e\npodman stop a\n# docker stop b"}, "stop", ["stop container a"]),
        ({"command": "pcs resource enable a"}, "start", ["start resource a"]),
        ({"pacemaker_cluster": "state=offline"}, "stop", ["stop cluster Pacemaker"]),
        ({"pacemaker_cluster": "state=online check_and_fail=true"}, "read", []),
        (
            {
                "include_role": {"name": "tripleo-container-stop"},
                "vars": {"tripleo_containers_to_stop": ["a"]},
            },
            "stop",
            ["stop container a"],
        ),
        ({"command": "crudini --set /n upgrade_levels compute zed"}, "change", ["pin option compute = zed"]),
        ({"command": "nova-manage db sync"}, "run", []),
        ({"stat": "path=/etc"}, "read", []),
        ({"file": "path=/etc/x state=absent"}, "change", []),
    ],
)
def test_what_a_task_does(tmp_path, body, kind, effects):
    (task,) = first_role(valid(document_of(write_service(tmp_path, [at(1, "task", **body)]))))["steps"][0][
        "tasks"
    ]
    assert (task["kind"], [" ".join(effect.values()) for effect in task["effects"]]) == (kind, effects)


def outages(*paths):
    def short(stage):
        return stage and stage.removeprefix("upgrade_tasks step ")

    return [
        (
            o["service"],
            o["target"],
            short(o["stopped_in"]),
            "for good" if o["stays_down"] else short(o["started_in"]),
        )
        for o in first_role(document_of(*paths))["outages"]
    ]


@pytest.mark.parametrize(
    ("tasks", "ends"),
    [
        ([unit(4, "a", "started")], "4"),
        ([], "restart"),
        ([unit(4, "a", "started", tags="never")], "restart"),
        ([unit(4, "a", "started", tags=["never", "always"])], "4"),
        (
            [at(2, "try", block=[{"command": "true"}], rescue=[{"service": "name=a state=started"}])],
            "restart",
        ),
        ([at(0, "disable", service="name=a enabled=no")], "for good"),
        ([at(3, "remove", package="name=a state=absent")], "for good"),
    ],
)
def test_what_ends_an_outage(tmp_path, tasks, ends):
    assert outages(write_service(tmp_path, [unit(1, "a", "stopped"), *tasks])) == [("widget", "a", "1", ends)]


def test_services_that_share_a_unit_are_down_from_its_first_stop(tmp_path):
    first = write_service(tmp_path, [unit(1, "httpd", "stopped")], "keystone")
    second = write_service(tmp_path, [unit(2, "httpd", "stopped"), unit(5, "httpd", "started")], "horizon")
    assert outages(first, second) == [("keystone", "httpd", "1", "5"), ("horizon", "httpd", "1", "5")]


def test_resources_are_down_while_their_cluster_is(tmp_path):
    def switch(step, module, text):
        return at(step, text, **{module: text})

    cluster = [
        switch(2, "pacemaker_cluster", "state=offline"),
        switch(4, "pacemaker_cluster", "state=online"),
    ]
    resources = [
        switch(5, "pacemaker_resource", "resource=galera state=restart"),
        switch(1, "pacemaker_resource", "resource=redis state=disable"),
    ]
    assert outages(
        write_service(tmp_path, cluster, "pacemaker"), write_service(tmp_path, resources, "data")
    ) == [
        ("data", "redis", "1", None),
        ("pacemaker", "Pacemaker", "2", "4"),
        ("data", "galera", "2", "4"),
    ]
