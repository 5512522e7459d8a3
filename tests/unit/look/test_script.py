"""look.sh itself, on this machine, with stand-ins for the programs that it asks."""

import json
import os
import subprocess

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.camera import Camera
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.changes import changes_in
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.history import (
    Entry,
    History,
    start_of_line,
)

# In the shape of docker 1.13.
INSPECTED = {
    "Id": "1",
    "Args": [],
    "State": {
        "Status": "running",
        "StartedAt": "2019-01-01T00:00:00.123456789Z",
        "Health": {"Status": "healthy", "FailingStreak": 0, "Log": [{"ExitCode": 9, "Output": "a {"}]},
        "ExitCode": 0,
    },
    "Image": "sha256:abc",
    "Name": "/nova_api",
    "RestartCount": 2,
    "HostConfig": {"RestartPolicy": {"Name": "always"}},
    "GraphDriver": {"Name": "overlay2"},
    "Config": {"Env": ["PASSWORD=walrus"], "Image": "nova:1", "Labels": {"config_data": '{"a": "walrus"}'}},
}


@pytest.fixture
def camera(tmp_path):
    def program(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\ncd {tmp_path}\n{text}\n")
        (tmp_path / name).chmod(0o755)

    def execute(argv, stdin):
        env = {"PATH": f"{tmp_path}:{os.defpath}"}
        return vars(subprocess.run(argv, input=stdin, capture_output=True, text=True, env=env))

    for name in ("podman", "systemctl", "dpkg-query", "logger"):
        program(name, "")
    program("rpm", "cat packages")
    program("find", "printf '%s\\0' \"$PWD/a secret\"")
    program("docker", 'if [ "$1" = ps ]; then echo 1; else cat inspected; fi')
    (tmp_path / "inspected").write_text(json.dumps([INSPECTED], indent=4))
    (tmp_path / "packages").write_text("package\tkernel.x86_64\t1\n")
    (tmp_path / "a secret").write_text("walrus")
    return Camera(execute, str(tmp_path))


def test_a_snapshot_is_private_and_holds_no_contents(camera, tmp_path):
    box = camera.take_first("m").containers["nova_api"]

    assert (box.image, box.digest, box.health, box.restarts) == ("nova:1", "sha256:abc", "healthy", 2)
    assert (box.policy, box.exit_code) == ("always", 0)
    assert (tmp_path / "snapshot.first").stat().st_mode & 0o777 == 0o600
    assert "walrus" not in (tmp_path / "snapshot.first").read_text()


def test_only_names_of_changed_files_leave_the_host(camera, tmp_path):
    camera.take_first("m")
    (tmp_path / "a secret").write_text("narwhal")
    (tmp_path / "packages").write_text("package\tkernel.x86_64\t1\npackage\tkernel.x86_64\t2\n")

    assert sorted(camera.take_last("m").differences) == [
        ["+", "file", f"{tmp_path}/a secret", ""],
        ["+", "package", "kernel.x86_64", "2"],
        ["-", "file", f"{tmp_path}/a secret", ""],
    ]


def test_a_broken_package_database_has_removed_nothing(camera, tmp_path):
    camera.take_first("m")
    (tmp_path / "packages").unlink()
    seen = camera.take_last("m")
    assert (seen.unlisted, changes_in(seen)["packages"]) == (["rpm"], [])


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda text: text[:-40], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace("nova", "nava"), "is damaged"),
        (lambda text: text.replace("snapshot\t1", "snapshot\t2"), "newer than this Upstep"),
    ],
)
def test_a_first_snapshot_that_cannot_be_read_is_named(camera, tmp_path, harm, message):
    camera.take_first("m")
    path = tmp_path / "snapshot.first"
    path.write_text(harm(path.read_text()))
    with pytest.raises(UpstepError, match=f"snapshot.first .*{message}"):
        camera.take_last("m")


def test_a_full_disk_leaves_what_was_stored(camera, tmp_path):
    camera.take_first("m")
    for name in (".snapshot.first", ".snapshot.last", "history.jsonl"):
        (tmp_path / name).symlink_to("/dev/full")

    with pytest.raises(UpstepError, match="is full"):
        camera.take_first("n")
    seen = camera.take_last("m")
    assert seen.first and not seen.stored
    assert not camera.remember("{}", "")


def test_history_goes_on_after_a_line_that_was_cut_short(camera, tmp_path):
    entry = Entry("update", 'a, "changes": }', [], "Compute", "me", 1, 2, "done")
    (tmp_path / "history.jsonl").write_text('{"version": 1, "i')
    camera.take_first("m")
    (tmp_path / "a secret").write_text("narwhal")
    changes = changes_in(camera.take_last("m"))
    assert camera.remember(entry.line(changes), "")
    assert camera.glance(start_of_line("update", entry.id))[1] == History([entry], 1, changes)
    assert camera.glance(start_of_line("update", "a"), services=True)[1] == History([entry], 1, None)
