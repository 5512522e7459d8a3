from types import SimpleNamespace

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.model import Download, Host
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.prefetch import Prefetch


@pytest.mark.parametrize(
    ("said", "logs_in", "refused"),
    [
        ("reading manifest 2 in registry/web: unauthorized: authentication required", True, False),
        ("reading manifest 2 in registry/web: unauthorized: authentication required", False, True),
        ("reading manifest 2 in registry/web: manifest unknown", True, True),
    ],
)
def test_a_login_that_converge_has_yet_to_make_is_no_refusal(said, logs_in, refused):
    host = Host(
        "h1", "Compute", downloads=[Download("image", "web:2", {"after_login": logs_in}, certain=True)]
    )
    remote = SimpleNamespace(pull=lambda *_, **__: ("failed", said), free_space=dict, read=dict)
    variables = SimpleNamespace(text=lambda _: "podman", read=lambda *_, **__: 0)
    Prefetch(host, variables, remote).finish([])
    assert (len(host.problems), len(host.warnings)) == ((1, 0) if refused else (0, 1))
