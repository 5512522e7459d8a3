import pytest
from support.cores import CORES
from support.site_lab import deployed


@pytest.fixture(scope="module", params=CORES)
def site(request, tmp_path_factory):
    with deployed(request.param, tmp_path_factory.mktemp(request.param)) as site:
        yield site
