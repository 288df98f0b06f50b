"""The commands and snippets on the studies' pages run as printed. Those that need public data are evals."""

import re
import shlex
from pathlib import Path

import pytest

from posr_dspy.cli.main import main
from posr_dspy.core.files import write_csv
from tests.analysis.test_explanations import BANK, tutored
from tests.compiling.test_tagger import lesson, teachable
from tests.lm_server import lm_server  # noqa: F401
from tests.study_lessons import run_of

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def follow(page, *lm_options):
    commands = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for command in commands:
        if command.startswith("posr") and "data/" not in command:
            assert main([*shlex.split(command)[1:], *(lm_options if "--lm" in command else ())]) == 0, command
    for snippet in blocks(page, "python"):
        exec(snippet, {})


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_of(tmp_path / "results", [tutored()])
    Path("results-sheet.csv").rename("worksheet.csv")
    return tmp_path


def test_the_lsa_page(here):
    Path("results-in").rename("lessons")
    follow("lsa.md")
    assert "top20+flsa" in Path("flsa-results/run.json").read_text()


def test_the_explanations_page(here):
    pytest.importorskip("matplotlib")
    Path("results-in").rename("lessons")
    write_csv(Path("bank.csv"), ["explanation"], zip(BANK))
    Path("trial.csv").write_text(*blocks("explanations.md", "csv"))
    follow("explanations.md")
    assert Path("sheets/elbow.svg").exists() and Path("more-sheets/index.csv").exists()


def test_the_comparison_page(here, lm_server):  # noqa: F811
    lm_server.answer = teachable
    run_of(here / "expert", [lesson("week1", labelled=False)])
    run_of(here / "novice", [lesson("week2", labelled=False)])
    run_of(here / "labelled", [lesson(f"a{n}") for n in range(4)])
    run_of(here / "results", [tutored("two")])
    write_csv(Path("tutors.csv"), ["lesson", "tutor"], [("one", "Ann"), ("two", "Bo")])
    assert main(["report", "results", "--groups", "tutors.csv"]) == 0
    Path("scores.csv").write_text(*blocks("tutor-comparison.md", "csv"))
    follow("tutor-comparison.md", "--api-base", lm_server.url)
    assert Path("tagger.json").exists()
