"""TripleO's own roles rehearse with nothing written by hand."""

import json
from importlib.metadata import version

import pytest
from support import releases
from support.cli import BIN
from support.containers import run
from support.shared import needs_shared

pytestmark = [pytest.mark.long, needs_shared]
# With no insecure registry, Heat leaves this set_fact without a fact.
REAL_FAULTS = {"zed": {"Set container_registry_insecure_registries fact."}}
if tuple(map(int, version("ansible-core").split(".")[:2])) >= (2, 19):
    # It gives dict2items a text, which earlier cores turned into a map.
    REAL_FAULTS["tungsten"] = {"prepare podman env args"}
ROLES = {"tungsten": ("ContrailController", "ContrailDpdk")}


@pytest.mark.parametrize("release", ["queens", "train", "zed", "tungsten"])
def test_only_real_faults_remain(release, tmp_path):
    roles = ",".join(ROLES.get(release, ("Controller", "Compute")))
    options = ["--role", roles, "--workflow", "update,upgrade", "--json", tmp_path / "result.json"]
    done = run(BIN / "upstep", "rehearse", *releases.arguments(release), *options, check=False)
    assert (tmp_path / "result.json").exists(), done.stdout
    trials = json.loads((tmp_path / "result.json").read_text())["trials"]
    print(*done.stdout.splitlines()[-len(trials) :], sep="\n")
    faults = [fault for trial in trials for fault in trial["faults"]]
    assert {fault["name"] for fault in faults} == REAL_FAULTS.get(release, set()), faults
    assert len(trials) == 4 and done.returncode == bool(faults)
