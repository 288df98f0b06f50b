"""The plugin as it is met in somebody else's project: installed, and found through its entry point."""

import subprocess
import sys

import pytest

SUITE = """
from posr_dspy.evaluation.assertions import assert_meets

def test_quality(posr_evaluate, posr_method):
    assert_meets(posr_evaluate(posr_method), line_pk=0.1)

def test_steady(posr_evaluate, posr_no_regression):
    posr_no_regression(posr_evaluate("gold+bm25"), "saved.json")
"""


@pytest.fixture
def run_pytest(tmp_path):
    def run(source, *options):
        (tmp_path / "test_own.py").write_text(source)
        command = [sys.executable, "-m", "pytest", "-q", "-rs", "-p", "no:cacheprovider", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def test_methods_are_chosen_by_option_judged_and_summed_up(run_pytest, data, tmp_path):
    (tmp_path / "pytest.ini").write_text(f"[pytest]\nposr_data = {data.name}\n")
    chosen = [f"--posr-method={name}" for name in ("gold+jaccard", "top10+jaccard", "joint")]
    out = run_pytest(SUITE, *chosen, "--posr-update")
    assert "1 failed, 2 passed, 1 skipped" in out
    assert "top10+jaccard: line_pk is" in out
    assert "name one with --posr-lm" in out
    summary = out.partition("= posr =")[2].splitlines()[1:5]
    assert [row.split()[1] for row in summary] == ["method", "gold+jaccard", "top10+jaccard", "gold+bm25"]

    assert "1 passed" in run_pytest(SUITE, "-k", "steady")


def test_an_unrelated_run_imports_nothing_heavy_and_suites_without_data_skip(run_pytest):
    source = """
import sys

def test_unrelated():
    assert not {"dspy", "numpy", "pydantic"} & set(sys.modules)
    assert {name for name in sys.modules if name.startswith("posr_dspy.")} == {
        "posr_dspy.evaluation", "posr_dspy.evaluation.plugin"
    }

def test_needs_data(posr_lessons):
    assert False
"""
    out = run_pytest(source)
    assert "1 passed, 1 skipped" in out
    assert "--posr-data" in out
    assert "= posr =" not in out
