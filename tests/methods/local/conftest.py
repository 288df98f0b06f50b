import pytest

from posr_dspy.methods.local.module import Local
from tests.synthetic import make_lesson


@pytest.fixture(scope="session")
def fitted():
    """Fitted on a few invented lessons. Copy it before changing it."""
    return Local().fit([make_lesson(seed) for seed in range(5)])
