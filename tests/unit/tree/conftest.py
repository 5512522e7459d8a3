import pytest
from support.sites import SmallSite


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("TRIPLEO_ENVIRONMENT_DIRECTORY", raising=False)
    return SmallSite(tmp_path)
