"""A config-download folder as a source, in process."""

import json
import random
import string

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._base.secrets import Secrets, hidden_names
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._emit.playbook import workflow_files
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.digest import plan_digest
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.concealer import Concealer
from ansible_collections.upstep.openstack.plugins.module_utils._sources.folder.download import Download
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.module_utils._views.document import plan_document
from ansible_collections.upstep.openstack.plugins.module_utils._views.plan_page import About, plan_page
from ansible_collections.upstep.openstack.plugins.module_utils._views.text import plan_text
from support.fleet import Fleet, service, traced
from support.small_folder import PASSWORD, write_folder


def compiled(folder, changes=None, workflow="update", **source):
    write_folder(folder, changes, roles=["Compute"])
    return compile_plan(Source(config_dir=str(folder), **source), PlanOptions(workflows=(workflow,)))


def stages(compilation):
    (procedure,) = compilation.plan.procedures
    return {
        step.id: [found.task.label for found in step.occurrences() if False not in found.remaining_when]
        for step in procedure.stages
    }


def digest(folder, changes=None):
    return plan_digest(compiled(folder, changes).plan.procedures)


def test_the_stages_of_an_update_and_their_phases(tmp_path):
    (procedure,) = compiled(tmp_path).plan.procedures
    assert [(step.id, step.phase) for step in procedure.stages] == [
        ("hiera_steps_tasks", "update"),
        ("update_tasks step 2", ""),
        ("host_prep_tasks", "converge"),
        ("deploy_steps_tasks step 0", "converge"),
        ("common_deploy_steps_tasks step 1", "converge"),
        ("common_deploy_steps_tasks step 2", "converge"),
        ("post_update_tasks step 0", ""),
    ]
    assert [step.variables.get("step") for step in procedure.stages[3:5]] == [0, "1"]


def test_the_undercloud_plays_of_an_upgrade_are_listed_as_not_run(tmp_path):
    (procedure,) = compiled(tmp_path, workflow="upgrade").plan.procedures
    assert [(omission.lineage.task.name, omission.reason) for _, omission in procedure.omissions()] == [
        ("External deploy step 1", "undercloud")
    ]


def test_a_file_for_one_step_stands_for_the_whole_list(tmp_path):
    either = traced("either", when="step|int in [1, 2]")
    changes = {
        "common_deploy_steps_tasks.yaml": [
            {"include_tasks": "{{ tripleo_role_name }}/deploy_steps_tasks_step{{ step }}.yaml"}
        ],
        "Compute/deploy_steps_tasks.yaml": [either, traced("probe", 1, register="it"), traced("late", 7)],
        **{f"Compute/deploy_steps_tasks_step{step}.yaml": [traced("misread")] for step in (1, 2)},
    }
    compilation = compiled(tmp_path, changes)
    (procedure,) = compilation.plan.procedures
    assert stages(compilation)["common_deploy_steps_tasks step 1"] == ["either", "probe"]
    assert [found.task.label for found in procedure.stages[5].occurrences()] == ["either"]
    assert [omission.lineage.task.label for _, omission in procedure.omissions()] == ["late"]


def test_a_skipped_deploy_task_still_replaces_its_result(tmp_path):
    changes = {"common_deploy_steps_tasks.yaml": [traced("config", 1, register="outputs"), traced("show")]}
    (procedure,) = compiled(tmp_path, changes).plan.procedures
    assert [(found.task.label, found.remaining_when) for found in procedure.stages[5].occurrences()] == [
        ("config", (False,)),
        ("show", ()),
    ]


def test_a_fast_forward_prepares_for_each_release_and_keeps_the_playbooks_bootstrap_node(tmp_path):
    def steps(first, last, **more):
        loop = {"with_sequence": f"start={first} end={last}", "loop_control": {"loop_var": "step"}}
        return {"include_tasks": "Compute/fast_forward_upgrade_tasks.yaml", **loop, **more}

    releases = {
        "include_tasks": "release.yaml",
        "with_items": ["ocata", "pike"],
        "loop_control": {"loop_var": "release"},
    }
    changes = {
        "fast_forward_upgrade_playbook.yaml": [{"hosts": "overcloud", "tasks": [releases]}],
        "release.yaml": [
            traced("prepare"),
            traced("other", when="role_name == 'Controller' and anything"),
            steps(0, 3),
            steps(4, 9, when="role_name == 'Compute' and chosen|bool"),
        ],
        "Compute/fast_forward_upgrade_tasks.yaml": [
            traced("sync", when=["step|int == 8", "release == 'pike'"])
        ],
    }
    compilation = compiled(tmp_path, changes, "fast_forward")
    assert stages(compilation) == {
        "release ocata": ["prepare"],
        "release pike": ["prepare"],
        "fast_forward_upgrade_tasks pike step 8": ["sync"],
    }
    last = compilation.plan.procedures[0].stages[-1]
    assert not last.bootstrap_only
    assert next(last.occurrences()).remaining_when == ("tripleo_role_name == 'Compute' and chosen|bool",)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"deploy_steps_playbook.yaml": None}, "is not a config-download folder"),
        ({"Compute/update_tasks.yaml": None}, "has no Compute/update_tasks.yaml"),
        ({"Compute/host_prep_tasks.yaml": ""}, "host_prep_tasks.yaml:1: the file is empty"),
        ({"hiera_steps_tasks.yaml": [{"import_tasks": "hiera_steps_tasks.yaml"}]}, "includes itself"),
        (
            {"hiera_steps_tasks.yaml": [{"name": "x", "file": None, "path": "/"}]},
            "hiera_steps_tasks.yaml:1: Ansible cannot run",
        ),
        ({"common.yaml": [{"hosts": "nova_compute", "tasks": [traced("x")]}]}, "cannot tell which roles"),
        ({"common.yaml": [{"hosts": "all", "handlers": []}]}, "cannot take over a play's handlers"),
        (
            {"update_steps_tasks.yaml": "[]", "post_update_steps_tasks.yaml": "[]"},
            "run no task list of Compute",
        ),
    ],
)
def test_what_cannot_be_taken_over_is_refused(tmp_path, changes, said):
    with pytest.raises(UpstepError) as refusal:
        compiled(tmp_path, changes)
    assert said in str(refusal.value)


def test_the_folder_may_lie_under_the_one_that_is_named(tmp_path):
    write_folder(tmp_path / "overcloud")
    (tmp_path / "config-download-latest").symlink_to("overcloud")
    plan = compile_plan(Source(config_dir=str(tmp_path)), PlanOptions()).plan
    assert [role.name for role in plan.roles] == ["Controller", "Compute"]


@pytest.mark.parametrize(
    ("changes", "same"),
    [
        ({"Compute/docker_config.yaml": {"step_4": {"nova": {"image": "nova:2"}}}}, False),
        ({"Compute/step_config.pp": "include nova"}, False),
        ({"group_vars/Compute": {"role_motto": "new"}}, False),
        ({"common_deploy_steps_tasks.yaml": [traced("new")]}, False),
        ({"Compute/config_settings.yaml": {"nova::db::password": "rotated-Pass1"}}, True),
        ({"group_vars/overcloud.json": "{}", "ansible.log": "x", "Compute/.kolla.yaml.swp": "x"}, True),
    ],
)
def test_the_digest_covers_converge_and_images_but_no_secret_and_no_path(tmp_path, changes, same):
    assert (digest(tmp_path / "one") == digest(tmp_path / "two", changes)) == same


@pytest.mark.parametrize(
    ("task", "secret"),
    [
        ({"shell": f"mysql -e 'GRANT ALL IDENTIFIED BY \"{PASSWORD}\"'"}, PASSWORD),
        ({"shell": "mysql -u root -phunter22 nova"}, "hunter22"),
        ({"shell": "nova-manage --connection mysql://nova:hunter22@db/nova"}, "hunter22"),
        ({"shell": "OS_PASSWORD=hunter22 openstack token issue"}, "hunter22"),
        ({"shell": "echo from-settings | chpasswd"}, "from-settings"),
        ({"mysql_user": {"name": "nova", "password": "abc"}}, "abc'"),
        (
            {"shell": "virsh secret-set-value --base64 AQB8x2Vb9kLmNhAAq3Zt7YwPd1cR5uGf0oJeXg=="},
            "AQB8x2Vb9kLm",
        ),
    ],
)
@pytest.mark.parametrize("name", ["Compute/update_tasks.yaml", "Compute/host_prep_tasks.yaml"])
def test_no_view_and_no_vaulted_file_shows_a_secret(tmp_path, task, secret, name):
    settings = {"db::password": PASSWORD, "snmp::auth_pass": "from-settings"}
    compilation = compiled(tmp_path, {name: [task], "Compute/config_settings.yaml": settings})
    plan, findings = compilation.plan, compilation.findings
    document = plan_document(plan, findings)
    files = workflow_files(plan, plan.workflows[0], None)
    shown = [
        repr(document),
        plan_text(plan, findings),
        plan_page(document, About("site", "", [], "")),
        *(file.text for file in files.values()),
    ]
    assert not any(secret in text for text in shown)
    assert secret in repr(plan_document(plan, findings, show=compilation.secrets.reveal))
    assert all(file.private for path, file in files.items() if "/Compute/" in path)


def test_the_admins_email_is_hidden_in_a_folder_as_it_is_in_the_templates():
    concealer, settings = Concealer(Secrets()), {"keystone::roles::admin::email": "root@example.com"}
    assert concealer.learn(settings)
    assert "root@example.com" not in concealer.hidden("mail root@example.com")


def test_hiding_loses_nothing_and_leaves_names_alone():
    chance, secrets = random.Random(11), Secrets()
    passwords = ["".join(chance.choices(string.ascii_letters + string.digits, k=25)) for _ in range(300)]
    names = [
        "CinderBackendDellEMCPowerStore",
        "systemctl stop pacemaker_remote",
        "a" * 64,
        {"hiera_key": "mysql_node_names"},
    ]
    concealer = Concealer(secrets)
    concealer.learn({"hacluster_password": "pacemaker"})
    hidden = concealer.hidden([f"login {password} now" for password in passwords])
    assert secrets.reveal(hidden) == [f"login {password} now" for password in passwords]
    assert len(hidden_names(hidden)) >= 0.95 * len(passwords)
    assert concealer.hidden(names) == names


def beside_templates(tmp_path, folder_script, environment=None, **source):
    def pull(command):
        return {"name": "pull", "when": "step|int == 2", "shell": command}

    fleet = Fleet(tmp_path)
    fleet.roles(Compute={})
    command = {
        "str_replace": {
            "template": "podman pull IMG\necho patched\n",
            "params": {"IMG": {"get_param": "ContainerNovaImage"}},
        }
    }
    fleet.write(
        "Compute.yaml",
        service("nova", {"ContainerNovaImage": {"type": "string"}}, update_tasks=[pull(command)]),
    )
    site = fleet.write(
        "site.yaml", {"parameter_defaults": {"ContainerImagePrepare": [{"set": {}}], **(environment or {})}}
    )
    changes = {
        "Compute/update_tasks.yaml": [pull(folder_script)] if folder_script else "[]",
        "Compute/post_update_tasks.yaml": "[]",
    }
    options = {
        "roles_file": fleet.variables["upstep_roles_file"],
        "environments": (*fleet.variables["upstep_environments"], site),
    }
    compilation = compiled(tmp_path / "download", changes, **options, **source)
    (found,) = compilation.plan.procedures[0].steps[0].occurrences()
    return found.task.free_form, [finding.rule for finding in compilation.findings]


@pytest.mark.parametrize("environment", [None, {"ContainerNovaImage": "nova:last-month"}])
def test_the_templates_tasks_get_the_folders_images(tmp_path, environment):
    script = "podman pull nova:2\necho patched\n"
    assert beside_templates(tmp_path, script, environment) == (script, [])


def test_an_edited_template_keeps_its_edit_and_is_said_to_differ(tmp_path):
    assert beside_templates(tmp_path, "podman pull nova:2\necho stock\n") == (
        "podman pull nova:2\necho patched\n",
        ["folder-differs"],
    )


def test_an_option_beats_the_folder(tmp_path):
    script, _ = beside_templates(
        tmp_path, "podman pull nova:2\necho patched\n", parameters={"ContainerNovaImage": "mine"}
    )
    assert script == "podman pull mine\necho patched\n"


def test_a_value_that_the_folder_lacks_too_is_refused(tmp_path):
    with pytest.raises(UpstepError, match="nothing gives a value for ContainerNovaImage"):
        beside_templates(tmp_path, None)


def test_the_plan_masks_the_data_of_a_stage(tmp_path):
    compilation = compiled(
        tmp_path, {"Compute/host_prep_tasks.yaml": [{"set_fact": {"bind": "cn=admin", "it": "{{ x }}"}}]}
    )
    (workflow,) = json.loads(json.dumps(plan_document(compilation.plan, ())))["workflows"]
    (role,) = workflow["roles"]
    assert workflow["config_dir"] == str(tmp_path)
    assert role["stages"][-3:] == ["common_deploy_steps_tasks step 2", "restart", "post_update_tasks step 0"]
    assert role["steps"][2]["tasks"][0]["arguments"] == {"bind": "********", "it": "{{ x }}"}


@pytest.mark.parametrize("workflow", ["external_update", "external_upgrade"])
def test_an_external_workflow_has_work_as_long_as_its_deploy_steps_have(tmp_path, workflow):
    plays = [
        {"hosts": "Undercloud", "name": name, "vars": {"step": "1"}, "tasks": [{"import_tasks": file}]}
        for name, file in (
            ("own", f"{workflow}_steps_tasks.yaml"),
            ("deploy", "external_deploy_steps_tasks.yaml"),
        )
    ]
    changes = {f"{workflow}_steps_playbook.yaml": plays, f"{workflow}_steps_tasks.yaml": "[]"}
    assert list(stages(compiled(tmp_path, changes, workflow)).values()) == [["keystone"]]
    with pytest.raises(UpstepError, match="nothing to run"):
        compiled(tmp_path, {**changes, "external_deploy_steps_tasks.yaml": "[]"}, workflow)


def test_a_role_has_its_own_variables_and_not_those_of_a_longer_name(tmp_path):
    write_folder(tmp_path, roles=["Compute", "ComputeHCI"])
    assert Download(str(tmp_path), Secrets()).variables_of("Compute")["role_motto"] == "of-Compute"
