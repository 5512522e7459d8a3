"""Hiding more has changed the digests, and what 0.2.0 wrote in journals must still count as the same plan."""

import json
import os
import subprocess

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.preflight.sameness import (
    OTHER,
    SAME,
    compare,
)
from support import hidden_words
from support.cli import BIN, upstep
from support.released import WITH_FOLDERS, released_collection
from support.shared import needs_shared

pytestmark = [needs_shared, pytest.mark.long]


def roles(dest):
    return {
        (path.parent.name, role["name"]): role
        for path in dest.glob("*/run.json")
        for role in json.loads(path.read_text())["roles"]
    }


def rendered(dest, *options):
    done = upstep("render", "--vault", "--dest", dest, *options)
    assert done.returncode == 0, done.stderr
    return roles(dest)


def replace_in(folder, old, new):
    for path in folder.rglob("*"):
        if path.is_file():
            path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("with_templates", [False, True])
def test_a_train_folder_is_the_same_plan_until_its_images_change(tmp_path, with_templates):
    folder, templates, owners = hidden_words.site("train", "update", tmp_path)
    options = ["--config-dir", str(folder), *([*templates, "--workflow", "update"] if with_templates else [])]
    environment = {**os.environ, **released_collection(tmp_path / "released", WITH_FOLDERS)}
    command = [BIN / "upstep", "render", "--vault", "--dest", tmp_path / "old", *options]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    old, new = roles(tmp_path / "old"), rendered(tmp_path / "new", *options)

    def verdicts(now):
        return {compare(old[key]["digest"], now[key]["digest"], now[key]) for key in old}

    def digests(now):
        return {role["digest"] for role in now.values()}

    assert not digests(old) & digests(new)
    assert verdicts(new) == {SAME}
    if with_templates:
        return
    for word in owners:
        replace_in(folder, word, word[::-1])
    assert digests(rendered(tmp_path / "rotated", *options)) == digests(new)
    for word in owners:
        replace_in(folder, word[::-1], word)
    replace_in(folder, "images.example.com/cloud/", "images.example.com/later/")
    later = rendered(tmp_path / "later", *options)
    assert not digests(later) & digests(new)
    assert verdicts(later) == {OTHER}
