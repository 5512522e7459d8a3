"""What prefetch finds in TripleO's own templates."""

import pytest
from support import releases
from support.shared import needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize("release", ["train", "zed"])
def test_a_computes_package_update_is_found(release, tmp_path):
    (playbook,) = releases.render(release, tmp_path, "--workflow", "update", "--role", "Compute")
    (role,) = releases.manifest(playbook)["roles"]
    assert "*" in [entry["name"] for step in role["steps"].values() for entry in step["downloads"]]
    assert not role["logs_in"]
