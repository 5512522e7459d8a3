"""The import document against the example project and the rules that AWX applies on import and launch."""

import re
from graphlib import TopologicalSorter

import pytest
import yaml
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from support.awx_document import (
    DOCUMENT,
    NODES,
    PROJECT,
    TEMPLATES,
    WORKFLOW,
    accepts,
    parents,
    questions,
    template_of,
)

ROOT = PROJECT.parents[1]
SETTINGS = yaml.safe_load((PROJECT / "inventory/group_vars/all.yml").read_text())
SURVEYED = {each["name"]: each for each in (*TEMPLATES.values(), WORKFLOW) if each["name"] != "Upstep stop"}
# awxkit finds an object only by exactly these fields. Where it finds none, it sends null without a word.
KEY_FIELDS = {
    "organization": {"name"},
    "credential_type": {"name", "kind"},
    "credential": {"name", "organization", "credential_type"},
    "execution_environment": {"name"},
    "project": {"name", "organization"},
    "inventory": {"name", "organization"},
    "inventory_source": {"name", "inventory"},
    "job_template": {"name", "organization"},
    "workflow_job_template": {"name", "organization"},
    "workflow_job_template_node": {"identifier", "workflow_job_template"},
}


def maps_in(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from maps_in(item)


OBJECTS = [each for each in maps_in(DOCUMENT) if "natural_key" in each]
KEYS = [each for each in maps_in(DOCUMENT) if "type" in each and "variable" not in each]


@pytest.fixture(scope="module")
def hosts():
    inventory = InventoryManager(
        DataLoader(), [str(PROJECT / DOCUMENT["inventory_sources"][0]["source_path"])]
    )
    return lambda pattern: {host.name for host in inventory.get_hosts(pattern)}


def test_awx_import_knows_every_section():
    # `site` and `questions` only hold anchors.
    assert set(DOCUMENT) - {"site", "questions"} == {
        "execution_environments",
        "projects",
        "inventory",
        "inventory_sources",
        "job_templates",
        "workflow_job_templates",
    }


def test_every_reference_is_a_whole_natural_key_of_something_that_exists():
    made = [each["natural_key"] for each in OBJECTS]
    for key in KEYS:
        assert set(key) - {"type"} == KEY_FIELDS[key["type"]], key
        assert made.count(key) == (key["type"] not in ("organization", "credential", "credential_type")), key


def test_each_object_agrees_with_its_own_key():
    for each in OBJECTS:
        key = each["natural_key"]
        field = "identifier" if "identifier" in key else "name"
        assert each[field] == key[field]


def test_the_templates_and_the_playbooks_that_awx_lists_are_the_same():
    opens_a_play = re.compile(r"^[\s-]*(hosts|(ansible\.builtin\.)?(include|import_playbook)):", re.MULTILINE)
    listed = {path.name for path in PROJECT.glob("*.yml") if opens_a_play.search(path.read_text())}
    assert {template["playbook"] for template in TEMPLATES.values()} == listed
    assert {name.removesuffix(".yml") for name in listed} == set(
        "plan validate prefetch upgrade update minor_update undo reboot stop status finalize".split()
    )


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_runs_the_collections_playbook_of_its_name_unsliced(name):
    template, operation = TEMPLATES[name], name.split()[-1]
    (play,) = yaml.safe_load((PROJECT / template["playbook"]).read_text())
    assert play["ansible.builtin.import_playbook"] == f"upstep.openstack.{operation}"
    assert (ROOT / f"playbooks/{operation}.yml").is_file()
    assert template["job_slice_count"] == 1
    assert all(template[field] for field in ("project", "inventory", "execution_environment"))
    assert template["related"]["credentials"]


@pytest.mark.parametrize("name", SURVEYED)
def test_a_survey_keeps_awxs_rules(name):
    survey = SURVEYED[name]["related"]["survey_spec"]
    assert SURVEYED[name]["survey_enabled"] is True
    assert [type(survey[field]) for field in ("name", "description", "spec")] == [str, str, list]
    assert len(questions(SURVEYED[name])) == len(survey["spec"]) > 0
    for question in survey["spec"]:
        assert [type(question[field]) for field in ("question_name", "variable", "required")] == [
            str,
            str,
            bool,
        ]
        assert question["type"] in ("text", "textarea", "integer", "multiplechoice")
        if question["type"] == "multiplechoice":
            assert {type(choice) for choice in question["choices"]} == {str}
        else:
            assert type(question["min"]) is type(question["max"]) is int
        assert "default" not in question or accepts(question, question["default"])


def test_upstep_reads_every_variable_that_the_project_sets():
    from ansible_collections.upstep.openstack.plugins.module_utils._model.settings import TABLE

    asked = {variable for template in SURVEYED.values() for variable in questions(template)}
    assert asked | set(SETTINGS) <= set(TABLE)
    assert all(name.startswith("upstep_") for name in asked | set(SETTINGS))
    # Even a blank answer would hide the setting.
    assert not asked & set(SETTINGS)


def test_every_remedy_can_be_given_at_launch():
    assert all(template["ask_variables_on_launch"] for template in (*TEMPLATES.values(), WORKFLOW))
    remedies = {f"upstep_{name}" for name in ("take_over", "accept_changed_plan", "start_over", "leave_out")}
    assert remedies <= set(questions(WORKFLOW))
    for name in ("upgrade", "update", "minor_update"):
        assert {*remedies, "upstep_skip", "upstep_reason"} <= set(questions(TEMPLATES[f"Upstep {name}"]))
    assert DOCUMENT["projects"][0]["credential"]["credential_type"]["kind"] == "scm"


def test_the_order_of_the_workflow():
    order = TopologicalSorter({name: parents(name) for name in NODES})
    order.prepare()
    stages = []
    while ready := order.get_ready():
        stages.append(" ".join(sorted(ready)))
        order.done(*ready)
    assert stages == [
        "plan",
        "approve-plan",
        "control-plane",
        "canary",
        "approve-canary",
        "cell1 cell2",
        "finalize",
    ]
    assert NODES["finalize"]["all_parents_must_converge"] is True
    assert template_of(NODES["cell1"])["allow_simultaneous"] is True


@pytest.mark.parametrize("identifier", NODES)
def test_a_node_gives_its_job_what_it_needs_and_nothing_that_it_ignores(identifier):
    node = NODES[identifier]
    related = node.get("related", {})
    # With a path for failure, AWX would call the workflow a success.
    assert not {"failure_nodes", "always_nodes"} & set(related)
    template = template_of(node)
    if template is None:
        assert related["create_approval_template"]["name"]
        return
    assert "limit" not in node or template["ask_limit_on_launch"]
    for variable, question in questions(template).items():
        assert not question["required"] or "default" in question or questions(WORKFLOW)[variable]["required"]


def test_the_limits_cover_the_example_inventory_once(hosts):
    control, canary, cell1, cell2 = (
        hosts(NODES[name]["limit"]) for name in ("control-plane", "canary", "cell1", "cell2")
    )
    assert sorted([*control, *cell1, *cell2]) == sorted(hosts("all"))
    assert canary
    assert canary < cell1 | cell2
    assert SETTINGS["upstep_expected_hosts"] == {"Controller": len(hosts("Controller"))}
