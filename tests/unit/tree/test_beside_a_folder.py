"""Where the templates and the folder differ, only the operator's own change may run."""

import pytest
from support.sites import WIDGET, colour, painted
from support.small_folder import write_folder


def paint(shade="plain"):
    return {"name": "paint", "when": "step|int == 1", "debug": {"msg": shade}}


PULL = {"name": "pull", "when": "step|int == 2", "debug": {"msg": "registry.test/widget:new"}}
WIND = {"name": "wind", "when": "step|int == 1", "ping": None}
PATCH = {"patch/widget.yaml": WIDGET.replace("name: pull,", "name: pull, become: true,")}


def download(site, *tasks, **more):
    files = {
        "Compute/update_tasks.yaml": list(tasks),
        "Compute/upgrade_tasks.yaml": [paint()],
        "Compute/post_update_tasks.yaml": "[]",
        "Compute/post_upgrade_tasks.yaml": "[]",
        "external_update_steps_tasks.yaml": [paint()],
        "external_upgrade_steps_tasks.yaml": [paint()],
        "Compute/fast_forward_upgrade_tasks.yaml": [paint()],
    }
    write_folder(site.folder / "download", files | more, roles=["Compute"])


def severities(site, options="", workflow="update"):
    command = f"--config-dir download --workflow {workflow} {options}"
    return [finding.severity for finding in site.findings(command, "folder-differs")]


@pytest.mark.parametrize(
    ("tasks", "options", "expected"),
    [
        ([paint(), PULL], "", []),
        ([paint("red"), PULL], "-e red.yaml", []),
        ([paint("red"), PULL], "-P Colour=red", []),
        ([paint("red"), PULL], "", ["error"]),
        ([paint(), PULL], "-e red.yaml", ["error"]),
        ([paint(), PULL, WIND], "", ["error"]),
        ([paint(), PULL], "-e environments/gadget.yaml", ["error"]),
        ([WIND, paint(), PULL], "-e environments/gadget.yaml", ["error"]),
        ([paint(), PULL], "-P Colour=red", ["warning"]),
        ([paint(), PULL], "--templates patch", ["warning"]),
        ([paint(), PULL], "--templates patch -P Colour=red", ["warning"]),
        ([paint("red"), PULL], "--templates patch -P Colour=red", ["warning"]),
        ([paint("red"), PULL], "-P Colour=red -P ContainerWidgetImage=mine", ["warning"]),
        # The operator's change is no cover for another.
        ([paint("red"), PULL], "--templates patch", ["error"]),
        ([paint(), PULL, WIND], "-P Colour=red", ["error"]),
        ([PULL], "-P Colour=red", ["error"]),
    ],
)
def test_a_difference_blocks_unless_the_operator_caused_it(site, tasks, options, expected):
    site.write({"red.yaml": colour("red"), **PATCH})
    download(site, *tasks)
    assert severities(site, options) == expected


@pytest.mark.parametrize("tasks", [[paint("red")], [paint(), WIND], []])
def test_an_external_list_is_compared_too_and_blocks_only_its_own_workflow(site, tasks):
    download(site, paint(), PULL, **{"external_update_steps_tasks.yaml": tasks})
    (finding,) = site.findings("--config-dir download", "folder-differs")
    assert finding.blocks and {workflow for workflow, _ in finding.places} == {"external_update"}


def test_once_accepted_the_templates_version_runs(site):
    download(site, paint("red"), PULL)
    compilation = site.compile("--config-dir download --workflow update --accept folder-differs")
    assert not any(finding.blocks for finding in compilation.findings)
    assert painted(compilation.plan.procedures[0]) == "plain"


def test_a_workflow_that_the_folder_was_not_prepared_for_is_left_out_or_refused(site):
    site.write({"tree/environments/lifecycle/upgrade-prepare.yaml": colour("leapp")})
    download(site, paint(), PULL)
    compilation = site.compile("--config-dir download")
    assert [flow.name for flow in compilation.plan.workflows] == ["update", "fast_forward", "external_update"]
    (finding,) = [found for found in compilation.findings if found.rule == "folder-differs"]
    assert finding.severity == "warning" and "not prepared for upgrade" in finding.message
    assert severities(site, workflow="upgrade") == ["error"]


def test_a_blank_identifier_lets_no_value_of_the_folder_replace_an_option(site):
    widget = WIDGET.replace("parameters:", "parameters:\n      DeployIdentifier: {type: string, default: ''}")
    site.write(
        {
            "tree/widget.yaml": widget.replace(
                "name: paint,", "name: paint, vars: {id: {get_param: DeployIdentifier}},"
            )
        }
    )
    download(site, {**paint(), "vars": {"id": "17"}}, PULL)
    assert painted(site.procedure("--config-dir download -P Colour=red")) == "red"
