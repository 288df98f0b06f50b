import pytest

from tests.lm_server import lm_server  # noqa: F401
from tests.running.support import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)
