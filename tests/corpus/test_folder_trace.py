"""Each host runs the same tasks under Upstep as under a config-download folder's own playbooks."""

import subprocess

import pytest
import yaml
from support import folder_traces, layouts
from support.cores import CORES, program
from support.differences import explained
from support.folder_traces import Comparison
from support.shared import needs_shared
from support.traces import RECORDER

long = pytest.mark.long


@needs_shared
@pytest.mark.parametrize(
    ("release", "workflow", "tags"),
    [
        pytest.param("train", "update", "all", marks=long),
        pytest.param("train", "upgrade", "all", marks=long),
        pytest.param("train", "external_update", "all", marks=long),
        pytest.param("train", "external_update", "ceph", marks=long),
        pytest.param("train", "external_upgrade", "all", marks=long),
        pytest.param("queens", "update", "all", marks=long),
        pytest.param("queens", "upgrade", "all", marks=long),
        pytest.param("queens", "fast_forward", "all", marks=long),
        pytest.param("rocky", "external_update", "all", marks=long),
        pytest.param("rocky", "external_upgrade", "all", marks=long),
    ],
)
def test_each_host_runs_what_the_folders_playbooks_run(tmp_path, release, workflow, tags):
    comparison = Comparison(
        folder_traces.build(release, workflow, tmp_path / "folder"), workflow, tmp_path, tags
    )

    theirs, ours = explained(comparison.tripleo(), comparison.upstep(), workflow)

    assert ours == theirs
    working = ["undercloud"] if workflow.startswith("external_") else ["controller-0", "compute-0"]
    assert all(ours[host] for host in working)
    print(release, workflow, tags, {host: len(calls) for host, calls in ours.items()})


def small_folder(release, workflow, path):
    services = {
        "ControllerServices": ["OS::TripleO::Services::CephMon", "OS::TripleO::Services::NovaApi"],
        "ComputeServices": ["OS::TripleO::Services::NovaConductor"],
    }
    return folder_traces.build(release, workflow, path, parameters=services)


@needs_shared
def test_cephs_update_runs_the_external_deploy_steps_as_tripleo_does(tmp_path):
    folder = small_folder("train", "external_update", tmp_path / "folder")
    comparison = Comparison(folder, "external_update", tmp_path, "ceph")

    theirs, ours = explained(comparison.tripleo(), comparison.upstep(), "external_update")

    assert ours == theirs
    roles = [call["arguments"].get("role") for call in ours["undercloud"]]
    assert "tripleo-ceph-run-ansible" in roles


@needs_shared
@long
@pytest.mark.parametrize("change", ["dropped", "added", "moved"])
def test_a_changed_task_is_no_listed_difference(tmp_path, change):
    folder = small_folder("train", "external_update", tmp_path / "folder")
    comparison = Comparison(folder, "external_update", tmp_path)
    reference = comparison.tripleo()
    path = folder / "external_update_steps_tasks.yaml"
    first, *rest = yaml.safe_load(path.read_text())
    changed = {
        "dropped": rest,
        "added": [first, *rest, {"command": "true", "when": "step|int == 1"}],
        "moved": [{**first, "when": "step|int == 1"}, *rest],
    }
    layouts.write(path, changed[change])

    theirs, ours = explained(reference, comparison.upstep(), "external_update")

    assert ours["undercloud"] != theirs["undercloud"]


@needs_shared
def test_queens_has_no_external_playbooks(tmp_path):
    folder = small_folder("queens", "external_update", tmp_path)
    assert {path.name for path in folder.glob("external_*")} == {
        "external_deploy_steps_tasks.yaml",
        "external_post_deploy_steps_tasks.yaml",
    }


@pytest.mark.parametrize("core", CORES)
def test_the_recorder_lets_no_task_act(tmp_path, core):
    touch = f"touch {tmp_path}/touched"
    tasks = [
        {"include_tasks": layouts.write(tmp_path / "included.yml", [{"shell": touch}])},
        {"local_action": f"file path={tmp_path}/touched state=touch"},
        {"set_fact": {"output": f"{{{{ lookup('pipe', '{touch}') }}}}"}},
    ]
    playbook = layouts.write(tmp_path / "playbook.yml", [layouts.play("localhost", tasks)])

    done = subprocess.run(
        [program(core, "python"), RECORDER / "recorded_playbook.py", playbook],
        env={"TRACE_FOLDER": tmp_path, "HOME": tmp_path, "LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )

    assert "a recorded task may not use subprocess.Popen" in done.stdout
    assert len((tmp_path / "localhost.jsonl").read_text().splitlines()) == 2
    assert not (tmp_path / "touched").exists()
