import json

import pytest

from posr_dspy.cli.main import main
from tests.synthetic import write_dataset


@pytest.fixture
def data(tmp_path):
    return write_dataset(tmp_path / "data", train=3, dev=4)


@pytest.fixture
def posr_eval(data, capsys):
    """Runs `posr eval` on `data`, and gives its status, its output (parsed under --json) and its messages."""

    def run(*options):
        capsys.readouterr()
        status = main(["eval", "--data", str(data), *map(str, options)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "--json" in options else out, err

    return run
