"""What the site says beside its tasks: images, excluded hosts, services, and work that needs a folder."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from support.sites import WIDGET
from support.templates import service

PREPARE = "ContainerImagePrepare: [{set: {tag: '16.2'}, modify_vars: {rhsm_password: sesame}}]"
IMAGE = "ContainerWidgetImage: 'registry.test/widget:16.1'"
IMAGES = {
    "prepare.yaml": f"parameter_defaults: {{{PREPARE}}}",
    "role.yaml": f"parameter_defaults: {{Compute{PREPARE}}}",
    "images.yaml": f"parameter_defaults: {{{IMAGE}}}",
    "export.yaml": f"parameter_defaults: {{{PREPARE}, {IMAGE}}}",
    "none.yaml": "parameter_defaults: {ContainerImagePrepare: []}",
}


@pytest.mark.parametrize(
    ("command", "place"),
    [
        ("-e prepare.yaml", "tree/widget.yaml:4"),
        ("-e role.yaml", "tree/widget.yaml:4"),
        ("-e images.yaml -e prepare.yaml", "images.yaml:1"),
        ("-e prepare.yaml -e export.yaml", "export.yaml:1"),
    ],
)
def test_an_image_that_was_not_prepared_is_an_error_of_the_workflow_that_reads_it(site, command, place):
    site.write(IMAGES)
    (finding,) = site.findings(command, "unprepared-image")
    assert (finding.blocks, str(finding.origin), finding.places) == (True, place, {("update", "Compute")})
    assert "ContainerWidgetImage" in finding.message and "ContainerImagePrepare" in finding.message
    assert "--config-dir" in finding.fix
    noticed = {found.task.name for _, found in site.procedure(command).occurrences() if found.task.notices}
    assert noticed == {"pull"}


@pytest.mark.parametrize(
    "command",
    [
        "",
        "-e export.yaml -e images.yaml",
        "-e export.yaml -P ContainerWidgetImage=a",
        "-e export.yaml -e none.yaml",
    ],
)
def test_an_image_that_is_given_after_the_recipe_or_without_one_passes(site, command):
    site.write(IMAGES)
    assert site.findings(command, "unprepared-image") == []


def test_an_image_with_no_value_names_the_folder_as_a_remedy(site):
    site.write({**IMAGES, "tree/widget.yaml": WIDGET.replace(', default: "registry.test/widget:old"', "")})
    with pytest.raises(UpstepError, match=r"(?s)ContainerImagePrepare.*--config-dir.*ContainerWidgetImage"):
        site.compile("-e prepare.yaml")


def test_the_images_are_kept_without_credentials(site):
    site.write(IMAGES)
    recipe = {"ContainerImagePrepare": [{"set": {"tag": "16.2"}}]}
    assert site.deployment("-e export.yaml").images == {
        **recipe,
        "ContainerWidgetImage": "registry.test/widget:16.1",
    }
    assert site.deployment("-P ContainerWidgetImage=new").images == {"ContainerWidgetImage": "new"}
    with pytest.raises(UpstepError, match="did you mean ContainerWidgetImage"):
        site.compile("-P ContainerWigetImage=new")


@pytest.mark.parametrize("written", ["[compute-1, compute-2]", "'compute-1, compute-2,'"])
def test_the_blacklist_names_the_excluded_hosts(site, written):
    site.write({"site.yaml": f"parameter_defaults: {{DeploymentServerBlacklist: {written}}}"})
    assert site.deployment("-e site.yaml").excluded_hosts == ("compute-1", "compute-2")


def external_work(site, tasks, **sections):
    site.write({"tree/gadget.yaml": service("gadget", tasks, key="external_deploy_tasks", **sections)})
    deployment = site.deployment("-e tree/environments/gadget.yaml", "external_update")
    return [(work.service, work.tags) for work in deployment.folder_work.get("external_update", ())]


def test_external_deploy_tasks_are_work_for_the_folder_once_for_each_set_of_tags(site):
    block = "{tags: ceph, block: [{ping: , tags: 'b, a'}, {debug: {msg: {get_param: Key}}}, {ping: }]}"
    tasks = f"{{list_concat: [[{block}], [{{ping: }}]]}}"
    work = external_work(site, tasks, parameters="{Key: {type: string}}")
    assert work == [("gadget", ("a", "b", "ceph")), ("gadget", ("ceph",)), ("gadget", ())]
    assert external_work(site, "[]") == []


@pytest.mark.parametrize("tasks", ["{get_attr: [Gone, value]}", "{if: [wanted, [{ping: , tags: a}], []]}"])
def test_a_list_that_cannot_be_resolved_is_work_with_no_tags(site, tasks):
    sections = {"parameters": "{Wanted: {type: boolean}}", "conditions": "{wanted: {get_param: Wanted}}"}
    assert external_work(site, tasks, **sections) == [("gadget", ())]


@pytest.mark.parametrize(("task", "lines"), [("shell: prepare", [2]), ("include_tasks: role.yaml", [])])
def test_a_fast_forward_has_work_if_the_tree_prepares_it(site, task, lines):
    playbooks = f"#\n fast_forward_upgrade_prep_tasks: |\n{{% raw %}}\n  - {task}\n other: |\n  - ping:\n"
    site.write({"tree/common/deploy-steps.j2": playbooks})
    work = site.deployment(workflow="fast_forward").folder_work.get("fast_forward", ())
    assert [entry.origin.line for entry in work] == lines


@pytest.mark.parametrize(("written", "value"), [("", True), ("rhsm_enforce: False,", False)])
def test_rhsm_enforce_reaches_the_minor_update_alone(site, written, value):
    site.write(
        {
            "tree/common/deploy-steps.j2": 'tripleo_redhat_enforce: {{role.rhsm_enforce|default("true")}}',
            "tree/roles_data.yaml": f"- {{name: A, {written} ServicesDefault: [widget.yaml]}}",
        }
    )
    variables = {
        procedure.workflow.name: procedure.role.variables for procedure in site.compile().plan.procedures
    }
    assert variables.pop("update")["tripleo_redhat_enforce"] is value
    assert not any("tripleo_redhat_enforce" in others for others in variables.values())
    site.write({"tree/common/deploy-steps.j2": "an earlier release"})
    assert "tripleo_redhat_enforce" not in site.procedure().role.variables


def test_a_list_of_services_that_hides_a_real_one_is_a_warning(site):
    site.write({"old.yaml": "parameter_defaults: {ComputeServices: [OS::TripleO::Services::Widget]}"})
    assert site.findings("-e old.yaml", "hidden-services") == []
    (finding,) = site.findings("-e old.yaml -e tree/environments/gadget.yaml", "hidden-services")
    assert (finding.severity, str(finding.origin)) == ("warning", "old.yaml:1")
    assert finding.message.endswith(": OS::TripleO::Services::Gadget.")


def test_all_retired_services_come_in_one_message_with_a_file_that_works(site):
    roles = """
        - {name: A, ServicesDefault: [OS::TripleO::Services::Widget, OS::Old, OS::Older]}
        - {name: B, ServicesDefault: [OS::Old, OS::Oldest]}
    """
    site.write({"tree/roles_data.yaml": roles})
    with pytest.raises(UpstepError, match=r"(?s)3 of the roles' services.*OS::Old: .*# A, B\n") as refusal:
        site.compile()
    site.write({"retired.yaml": refusal.value.fix.partition("\n\n")[2]})
    assert [role.services for role in site.compile("-e retired.yaml").plan.roles] == [("widget",), ()]
