import pytest

from posr_dspy.lm import client
from tests.lm_server import lm_server  # noqa: F401


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
