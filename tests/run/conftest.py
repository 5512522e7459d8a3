import pytest
from support.cores import CORES, program
from support.fleet import Fleet
from support.in_process import InProcess


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


@pytest.fixture(params=CORES)
def fleet_on_each_core(request, tmp_path):
    return Fleet(tmp_path, program(request.param, "ansible-playbook").parents[1])


@pytest.fixture
def in_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return InProcess(tmp_path, monkeypatch)
