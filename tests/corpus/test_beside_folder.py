"""A stock folder beside its own tree."""

import pytest
import yaml
from support import folders, releases
from support.shared import needs_shared

pytestmark = needs_shared


def differences(compilation):
    return [finding for finding in compilation.findings if finding.rule == "folder-differs"]


@pytest.mark.long
@pytest.mark.parametrize("release", ["queens", "rocky", "train"])
@pytest.mark.parametrize("command", ["update", "upgrade"])
def test_it_is_not_refused(tmp_path, release, command):
    environments = [f"environments/lifecycle/{command}-prepare.yaml", *releases.environments(release)]
    roles = ("Controller", "Compute", "BlockStorage", "ObjectStorage", "CephStorage")
    folders.build(
        release, tmp_path, {role: [f"{role.lower()}-0"] for role in roles}, environments=environments
    )
    compilation = releases.compilation(release, "--config-dir", str(tmp_path))
    assert command in [workflow.name for workflow in compilation.plan.workflows]
    assert not any(finding.blocks for finding in differences(compilation))


def test_trains_streams_survive_a_second_file_of_role_parameters(tmp_path):
    streams = [{"module": "virt", "stream": "8.2"}]
    options = ["--role", "Compute", "--workflow", "update"]
    for name, values in {"streams": {"DnfStreams": streams}, "kernel": {"KernelArgs": "quiet"}}.items():
        (tmp_path / name).write_text(yaml.safe_dump({"parameter_defaults": {"ComputeParameters": values}}))
        options += ["-e", str(tmp_path / name)]
    (procedure,) = releases.compilation("train", *options).plan.procedures
    variables = [
        task.keywords.get("vars", {}) for _, found in procedure.occurrences() for task in found.chain
    ]
    lists = [found["dnf_module_list"] for found in variables if "dnf_module_list" in found]
    assert lists and all(found == streams for found in lists)
