"""The real releases, read as their own client would."""

import json

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from support import releases
from support.shared import needs_shared

pytestmark = needs_shared


def values_read(release, role, workflow):
    (procedure,) = releases.compilation(release, "--role", role, "--workflow", workflow).plan.procedures
    tasks = [task for _, found in procedure.occurrences() for task in found.chain]
    return {read.name: read.value for task in tasks for read in task.inputs}


@pytest.mark.parametrize(
    ("release", "workflow", "name", "value"),
    [
        ("train", "upgrade", "UpgradeLeappEnabled", True),
        ("train", "update", "DnfStreams", [{"module": "container-tools", "stream": "2.0"}]),
        ("queens", "upgrade", "UpgradeLevelNovaCompute", "auto"),
    ],
)
def test_the_lifecycle_file_sets_what_the_tasks_read(release, workflow, name, value):
    assert values_read(release, "Compute", workflow)[name] == value


def test_a_plan_environment_with_docker_ha_gives_pacemakers_tasks(tmp_path, monkeypatch):
    tree, site = releases.CORPUS / "train/tree", releases.CORPUS / "train/site.env.yaml"
    (tmp_path / "plan-environment.yaml").write_text("environments: [path: environments/docker-ha.yaml]")
    options = ("--role", "Controller", "--workflow", "update")

    def tasks(*more):
        (procedure,) = releases.compilation("train", *options, *more).plan.procedures
        return [(found.task.service, found.task.name) for _, found in procedure.occurrences()]

    with_e = tasks()
    monkeypatch.setattr(releases, "arguments", lambda _: ["--templates", str(tree), "-e", str(site)])
    assert tasks("--templates", str(tmp_path)) == with_e
    assert "pacemaker" in dict(with_e)


def test_the_services_of_a_queens_controller_hide_trains_rabbitmq(tmp_path):
    controller, *_ = yaml.safe_load((releases.CORPUS / "queens/tree/roles_data.yaml").read_text())
    export, retired = tmp_path / "stack.json", tmp_path / "retired.yaml"
    export.write_text(
        json.dumps({"parameter_defaults": {"ControllerServices": controller["ServicesDefault"]}})
    )
    options = ("--role", "Controller", "--workflow", "upgrade", "-e", str(export))
    with pytest.raises(UpstepError, match=r"(?s)CeilometerApi.*Tacker") as refusal:
        releases.compilation("train", *options)
    retired.write_text(refusal.value.fix.partition("\n\n")[2])
    findings = releases.compilation("train", *options, "-e", str(retired)).findings
    (hidden,) = [finding for finding in findings if finding.rule == "hidden-services"]
    assert "OS::TripleO::Services::OsloMessagingRpc" in hidden.message
