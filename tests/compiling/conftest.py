import pytest

from posr_dspy.cli.main import main
from tests.compiling.teachable import teachable
from tests.lm_server import lm_server  # noqa: F401
from tests.synthetic import make_lesson, write_dataset

LESSONS = 20


@pytest.fixture(scope="session")
def lessons():
    return [make_lesson(seed) for seed in range(LESSONS)]


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A data folder whose train split is `lessons`."""
    return write_dataset(tmp_path_factory.mktemp("data"), train=LESSONS, dev=2)


@pytest.fixture
def server(lm_server, lessons):  # noqa: F811
    lm_server.answer = teachable(lessons)
    return lm_server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "program.json"


@pytest.fixture
def compile_command(data, out):
    """Run `posr compile` on `data`, writing `out`, and give its exit status."""
    return lambda *options: main(["compile", "--data", str(data), "--out", str(out), *map(str, options)])
