import pytest

from posr_dspy.programs.program import Program, load_program
from tests.running.support import BY_NUMBER


def test_settings_reach_the_method_as_numbers(site):
    assert site.run(*BY_NUMBER, "--set", "pause=0.001") == 0
    assert site.manifest["program"] == Program(BY_NUMBER[1], pause=0.001).fingerprint


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--method", "local"], "is a joint program"), (["--set", "share=1"], "keeps the settings")],
)
def test_a_saved_program_is_not_quietly_changed(site, capsys, more, cause):
    load_program("joint").save(site.root / "program.json")
    assert site.run("--program", site.root / "program.json", *more) == 1
    assert cause in capsys.readouterr().err


def test_a_program_that_imports_code_must_be_trusted(site):
    Program(BY_NUMBER[1]).save(site.root / "program.json")
    assert site.run("--program", site.root / "program.json") == 1
    assert site.run("--program", site.root / "program.json", "--trust-program") == 0
