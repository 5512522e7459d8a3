from types import SimpleNamespace

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova.discovery import choose_control
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.variables import Variables


@pytest.mark.parametrize(("with_api", "chosen"), [(["ctl2", "ctl1"], "ctl1"), ([], "cell2")])
def test_a_conductor_beside_the_api_comes_before_a_cells_own(with_api, chosen):
    conductors = ["ctl2", "cell2", "ctl1"]
    groups = {"all": conductors, "nova_conductor": conductors, "nova_api": with_api}
    variables = Variables({"groups": groups}, lambda value, *_: value)
    task = SimpleNamespace(variables=variables, items=lambda name: ["nova_conductor", "Controller"])
    assert choose_control(task) == {"control": chosen}
