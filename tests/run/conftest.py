import pytest
from support.cores import CORES, program
from support.fleet import Fleet


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


@pytest.fixture(params=CORES)
def fleet_on_each_core(request, tmp_path):
    return Fleet(tmp_path, program(request.param, "ansible-playbook").parents[1])
