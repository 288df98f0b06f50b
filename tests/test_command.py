import os
import subprocess
import sys


def posr(*arguments, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "posr_dspy", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


def test_help_imports_nothing_heavy():
    imported = {line.rpartition("|")[2].strip() for line in posr("--help").stderr.splitlines()}
    assert "argparse" in imported and not imported & {"numpy", "pydantic", "dspy"}


def test_a_name_that_the_output_cannot_spell_does_not_stop_the_command(tmp_path):
    (tmp_path / "chat.txt").write_text(
        "Tutor: Try number 2.\nÉlève: Is it 5?\nTutor: Yes.\n", encoding="utf-8"
    )
    assert "?l?ve" in posr("read", tmp_path / "chat.txt", PYTHONIOENCODING="ascii").stdout
