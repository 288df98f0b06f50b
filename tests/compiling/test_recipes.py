import runpy
import sys
from pathlib import Path

import pytest

from posr_dspy.compiling.search.options import OPTIMIZERS
from posr_dspy.programs.program import open_program
from tests.synthetic import write_dataset

RECIPES = Path(__file__).parents[2] / "optimizers"


@pytest.mark.parametrize("name", [*OPTIMIZERS, "local", "thresholds"])
def test_each_recipe_writes_a_program(name, server, out, tmp_path, monkeypatch):
    data = write_dataset(tmp_path / "data", train=4, dev=0)
    model = ["openai/unlisted", server.url] if name in OPTIMIZERS else []
    monkeypatch.setattr(sys, "argv", [name, str(data), str(out), *model])

    runpy.run_path(str(RECIPES / f"{name}.py"), run_name="__main__")

    assert open_program(out).provenance.optimizer == (name if model else "fit")
