import json
import shutil

import pytest

from posr_dspy.cli.main import main
from posr_dspy.compiling.fitting import data_fingerprint, fit_program
from posr_dspy.core.errors import InputError
from posr_dspy.core.segmentation import INFORMAL, Segmentation
from posr_dspy.methods.contract import Fitted
from posr_dspy.programs.program import Program, open_program
from tests.synthetic import make_lesson, write_dataset


def fingerprints(lessons):
    return {lesson.transcript.fingerprint for lesson in lessons}


def test_a_fit_learns_from_the_train_split_alone(compile_command, out, lessons):
    assert compile_command("--method", "gold+jaccard") == 0
    assert open_program(out).trained_on == fingerprints(lessons)


def test_splits_can_be_added_up(compile_command, out):
    assert compile_command("--method", "gold+jaccard", "--split", "train", "--split", "dev") == 0
    assert len(open_program(out).trained_on) == 22


def test_local_is_the_default_and_a_seed_repeats_it(tmp_path):
    data = write_dataset(tmp_path / "data", train=4, dev=0)
    for name in "ab":
        assert main(["compile", "--data", str(data), "--out", str(tmp_path / name), "--seed", "3"]) == 0

    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    program, lesson = open_program(tmp_path / "a"), make_lesson(9)
    assert (program.method, program.provenance.seed, len(program.trained_on)) == ("local", 3, 4)
    assert program(lesson.transcript, lesson.reference).segmentation.line_count == len(lesson.transcript)


def test_the_fitted_part_of_a_model_method_needs_no_model(compile_command, out, lessons):
    assert compile_command("--method", "lm+jaccard", "--optimizer", "fit") == 0
    assert open_program(out).trained_on == fingerprints(lessons)


def test_a_built_in_program_that_no_longer_loads_can_be_rebuilt(compile_command, monkeypatch):
    monkeypatch.setattr(Fitted, "state_version", 99)
    assert compile_command("--method", "gold+jaccard") == 0


def test_the_given_program_is_left_as_it_was(lessons):
    program = Program("gold+jaccard")
    assert fit_program(program, lessons).module.retriever.is_fitted
    assert not program.module.retriever.is_fitted


def test_an_unlabelled_lesson_is_named(lessons):
    with pytest.raises(InputError, match="lesson0: the lesson has no labels"):
        fit_program(Program("gold+jaccard"), [lessons[0].model_copy(update={"labels": None})])


def test_the_data_fingerprint_follows_labels_and_not_order(lessons):
    blank = Segmentation.from_lines([INFORMAL] * len(lessons[0].transcript))
    relabelled = [lessons[0].model_copy(update={"labels": blank}), *lessons[1:]]
    assert data_fingerprint(lessons) == data_fingerprint(lessons[::-1]) != data_fingerprint(relabelled)


def test_a_dry_run_writes_nothing(compile_command, out, capsys):
    assert compile_command("--dry-run") == 0
    assert "0 calls" in capsys.readouterr().out
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "test"], "kept for `posr eval`"),
        (["--split", "nowhere"], "no split named"),
        (["--method", "local", "--optimizer", "gepa"], "no prompts to optimise"),
        (["--method", "joint"], "Name one with --lm"),
        (["--method", "joint", "--optimizer", "fit"], "nothing to learn"),
    ],
)
def test_a_wrong_request_is_explained(compile_command, out, capsys, options, message):
    assert compile_command(*options) == 1
    assert message in capsys.readouterr().err
    assert not out.exists()


def test_only_another_program_is_ever_overwritten(compile_command, out, data, capsys):
    shutil.copy(data / "train" / "lesson0.csv", out)
    assert compile_command("--method", "gold+jaccard") == 1
    assert out.read_bytes() == (data / "train" / "lesson0.csv").read_bytes()

    out.unlink()
    assert compile_command("--method", "gold+jaccard") == 0
    assert compile_command("--program", out) == 1
    assert "is among the inputs" in capsys.readouterr().err
    assert compile_command("--method", "gold+tfidf") == 0
    assert json.loads(out.read_text())["method"] == "gold+tfidf"


def test_a_place_that_cannot_be_written_is_found_before_any_call(compile_command, out, server, capsys):
    out.write_text("a file, not a folder")
    assert compile_command("--method", "joint", *server.options(), "--out", out / "program.json") == 1
    assert "cannot be written" in capsys.readouterr().err
    assert not server.requests
