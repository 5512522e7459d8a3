import pytest
from support.cores import CORES, program
from support.fleet import Fleet
from support.rehearsal import Rehearsal


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


@pytest.fixture(params=CORES)
def fleet_on_each_core(request, tmp_path):
    return Fleet(tmp_path, program(request.param, "ansible-playbook").parents[1])


@pytest.fixture
def rehearsal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Rehearsal(tmp_path, monkeypatch)
