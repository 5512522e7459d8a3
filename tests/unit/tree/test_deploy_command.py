"""A deploy command, as typed, gives the environments that TripleO's client would lay."""

import os
from pathlib import Path

import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._compile.request import (
    ARGUMENT_SPEC,
    compile_request,
)
from ansible_collections.upstep.openstack.plugins.module_utils._sources.tree import trees
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli import flags
from support.sites import colour, painted
from support.templates import service

REGISTRY = "overcloud-resource-registry-puppet.yaml"
LIFECYCLE = "tree/environments/lifecycle/{}-prepare.yaml"
IN_ORDER = [
    "tree/environments/planned.yaml",
    "tree/plan-environment.yaml",
    ".tripleo/environments/home.yaml",
    "directory/10.yaml",
    "directory/9.yaml",
    "variable/one.yaml",
    "answered.yaml",
    LIFECYCLE.format("update"),
    "first.yaml",
    "folder/a.yaml",
    "folder/b.yaml",
]


def files_read(procedure):
    return [os.path.relpath(path) for path in procedure.role.deployment.environments]


@pytest.mark.parametrize("last", range(len(IN_ORDER)))
def test_each_environment_beats_those_before_it(site, monkeypatch, last):
    files = {
        name: colour(name) if at <= last else "parameter_defaults: {A: b}" for at, name in enumerate(IN_ORDER)
    }
    files["tree/plan-environment.yaml"] += (
        f"\nenvironments: [path: {REGISTRY}, path: environments/planned.yaml]"
    )
    site.write({**files, "answers.yaml": "{templates: tree, environments: [answered.yaml]}"})
    site.write(dict.fromkeys(["folder/.b.yaml", "folder/c.yml", "directory/9.yaml~"], colour("stray")))
    monkeypatch.setenv("TRIPLEO_ENVIRONMENT_DIRECTORY", "variable")
    command = (
        "-e first.yaml --environment-file=~/folder/ --answers-file answers.yaml --environment-dir directory"
    )
    procedure = site.procedure(command, tree="")
    assert painted(procedure) == IN_ORDER[last]
    assert files_read(procedure) == [f"tree/{REGISTRY}", *IN_ORDER]


def test_a_plan_environment_that_is_given_takes_the_place_of_the_trees(site):
    site.write({"tree/plan-environment.yaml": "environments: [path: environments/gadget.yaml]"})
    site.write({"mine.yaml": f"environments: [data: {{{colour('inline')}}}]"})
    assert site.procedure().role.services == ("widget", "gadget")
    procedure = site.procedure("-p mine.yaml")
    assert (procedure.role.services, painted(procedure)) == (("widget",), "inline")


def test_the_modules_take_the_same_files(site):
    site.write({"plan.yaml": colour("plan"), "more/a.yaml": "", "answers.yaml": "templates: ~/tree"})
    given = {
        "plan_environment_file": "plan.yaml",
        "environment_directories": ["more"],
        "answers_file": "answers.yaml",
    }
    checked = ArgumentSpecValidator(ARGUMENT_SPEC).validate(given).validated_parameters
    assert files_read(compile_request(checked).plan.procedures[0])[1:] == ["plan.yaml", "more/a.yaml"]


def test_options_beat_the_answers_file(site):
    site.write({"answers.yaml": "{templates: nowhere, roles: roles.yaml}"})
    site.write({"roles.yaml": "[{name: Edge, ServicesDefault: [OS::TripleO::Services::Widget]}]"})
    assert site.procedure("--answers-file answers.yaml").role.name == "Edge"
    assert site.procedure("--answers-file answers.yaml -r tree/roles_data.yaml").role.name == "Compute"


def test_a_lone_template_gets_nothing_from_the_home_directory(site):
    site.write({".tripleo/environments/home.yaml": colour("home")})
    assert painted(site.procedure("tree/widget.yaml", tree="")) == "plain"


def test_each_workflow_has_its_own_lifecycle_file(site):
    site.write({LIFECYCLE.format(name): colour(name) for name in ("update", "upgrade", "ffwd-upgrade")})
    assert [
        (procedure.workflow.name, painted(procedure)) for procedure in site.compile().plan.procedures
    ] == [
        ("upgrade", "upgrade"),
        ("update", "update"),
        ("fast_forward", "ffwd-upgrade"),
        ("external_upgrade", "upgrade"),
        ("external_update", "update"),
    ]


def test_a_lifecycle_file_that_the_operator_names_is_read_once_and_there(site):
    site.write({LIFECYCLE.format("update"): colour("lifecycle"), "site.yaml": colour("site")})
    procedure = site.procedure(
        f"-e site.yaml -e {trees.INSTALLED}/environments/lifecycle/update-prepare.yaml"
    )
    assert files_read(procedure)[1:] == ["site.yaml", LIFECYCLE.format("update")]


def test_parameters_are_judged_over_all_workflows_together(site):
    for key, name, pseudo in (("upgrade_tasks", "Major", "id"), ("update_tasks", "Minor", "name")):
        tasks = f"[{{tags: step1, debug: {{msg: [get_param: {name}, get_param: 'OS::stack_{pseudo}']}}}}]"
        site.write(
            {f"{name}.yaml": service(name, tasks, key=key, parameters=f"{{{name}: {{type: string}}}}")}
        )
    with pytest.raises(UpstepError, match=r"(?s)3 parameters have no value.*Major:.*Minor:"):
        site.compile("Major.yaml Minor.yaml -P OS::stack_name=overcloud")


@pytest.mark.parametrize("rest", ["-e site.yaml", "--stack s -e site.yaml", "-e site.yaml --templates"])
def test_a_bare_templates_is_the_installed_tree(site, monkeypatch, rest):
    monkeypatch.setattr(flags, "INSTALLED", str(site.folder / "tree"))
    site.write({"site.yaml": colour("site")})
    assert painted(site.procedure(f"openstack overcloud deploy --templates {rest}", tree="")) == "site"


@pytest.mark.skipif(Path(trees.INSTALLED).exists(), reason="this machine has an installed tree")
@pytest.mark.parametrize("pasted", ["--templates", f"--templates {trees.INSTALLED}/"])
@pytest.mark.parametrize("copy", ["--templates tree", f"--map-path {trees.INSTALLED}=tree"])
def test_a_copy_stands_for_the_installed_tree(site, pasted, copy):
    command = f"openstack overcloud update prepare {pasted} -e {trees.INSTALLED}/environments/gadget.yaml"
    assert site.procedure(command, tree=copy).role.services == ("widget", "gadget")


def test_options_that_change_no_task_are_listed_without_their_values(site):
    command = (
        "--config-download tree/widget.yaml -t 90 --timeout=9 --libvirt qemu -v -y --reg-activation-key KEY"
    )
    procedure = site.procedure(command)
    assert procedure.role.name == "Services"
    assert procedure.role.deployment.ignored_options == (
        "--config-download",
        "--timeout",
        "--libvirt-type",
        "--verbose",
        "--yes",
        "--reg-activation-key",
    )


def test_an_abbreviation_of_our_own_options_wins(site):
    site.write({"site.yaml": colour("site")})
    assert painted(site.procedure("--env site.yaml --t tree --a pin-empty --d conditions", tree="")) == "site"


@pytest.mark.parametrize("option", ["--limit", "--tags", "--skip-tags"])
def test_an_option_that_narrows_a_run_is_refused(site, option):
    with pytest.raises(UpstepError, match=f"give {option} to ansible-playbook"):
        site.compile(f"{option} x")


@pytest.mark.parametrize("option", ["--skip-deploy-identifier", "--baremetal-deployment nodes.yaml"])
def test_an_option_whose_work_is_done_elsewhere_says_where(site, capsys, option):
    name = option.split()[0]
    assert site.deployment(option).ignored_options == (name,)
    assert f"{name} is ignored: " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("-p f.yaml", "environments:\n- path: gone.yaml", "f.yaml:2: cannot read gone.yaml"),
        ("-p f.yaml", "environments:\n- file: a.yaml", "f.yaml:2: an environment of the plan has no path"),
        ("-p f.yaml", "name: a\nenviroments: []", "did you mean environments"),
        ("-p f.yaml", "", "not a plan environment: it holds nothing"),
        ("--answers-file f.yaml", "environments: a.yaml", "f.yaml:1: environments must be a list"),
        (
            "--answers-file f.yaml",
            "environments: []\nenvironments: []",
            "f.yaml:2: environments is written twice",
        ),
        ("--answers-file f.yaml", "environments: [gone.yaml]", "f.yaml:1: cannot read gone.yaml"),
        ("--answers-file f.yaml", colour("red"), "not an answers file"),
        ("--environment-directory gone", "", "gone is not a directory"),
        ("--environment-directory .", "", "reads nothing from"),
        ("-e empty", "", "holds no .*yaml file"),
    ],
)
def test_what_would_lose_an_environment_is_refused(site, command, text, message):
    site.write({"f.yaml": text, "empty/a.yml": ""})
    with pytest.raises(UpstepError, match=message):
        site.compile(command)
