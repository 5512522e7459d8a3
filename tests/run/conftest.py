import pytest
from support.fleet import Fleet


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)
