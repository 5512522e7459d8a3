"""The default roles of the TripleO releases in ../shared/corpus: Heat's task lists, and our playbooks."""

import argparse
import itertools
import json
from functools import cache
from pathlib import Path

from ansible_collections.upstep.openstack.plugins.plugin_utils._cli import planning

from .cli import upstep

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
RELEASES = ("ocata", "pike", "queens", "rocky", "train", "zed")


@cache
def _scenario(release):
    answers = json.loads((CORPUS / release / "answers.json").read_text())
    (scenario,) = [found for found in answers if found["of"] == "roles"]
    return scenario


def arguments(release):
    words = _scenario(release)["arguments"]
    return [word if word.startswith("-") else str(CORPUS / release / word) for word in words]


def environments(release):
    return [path for option, path in itertools.pairwise(arguments(release)) if option == "-e"]


def heat_lists(release, role):
    """As real Heat resolved and merged them."""
    return _scenario(release)["expected"][role]


def without_lifecycle(folder):
    """Heat's answers were made without the lifecycle files. These options lay empty ones over the tree's."""
    lifecycle = folder / "overlay/environments/lifecycle"
    lifecycle.mkdir(parents=True, exist_ok=True)
    for command in ("update", "upgrade", "ffwd-upgrade"):
        (lifecycle / f"{command}-prepare.yaml").touch()
    return ["--templates", str(folder / "overlay")]


def compilation(release, *options):
    parser = argparse.ArgumentParser()
    planning.add_plan_options(parser)
    return planning.compile_from(parser.parse_args([*arguments(release), *options]), placeholders=False)


def render(release, dest, *options):
    done = upstep("render", *arguments(release), *options, "--dest", dest)
    assert done.returncode == 0, done.stderr
    return [Path(line) for line in done.stdout.splitlines()]


def manifest(playbook):
    return json.loads((playbook.with_suffix("") / "run.json").read_text())
