import csv
import shutil

import pytest

from posr_dspy.cli.main import main
from posr_dspy.core.files import write_csv
from posr_dspy.metrics import METRICS
from posr_dspy.programs import program as programs
from posr_dspy.readers.datasets import read_dataset
from tests.evaluation.own_methods import ANNOUNCED, AT_PLUGGING
from tests.lm_server import Say, gold_answer, lm_server  # noqa: F401
from tests.synthetic import WORKSHEET, make_lesson


def compile_to(path, data, method="gold+bm25", split="train"):
    assert (
        main(["compile", "--data", str(data), "--method", method, "--split", split, "--out", str(path)]) == 0
    )
    return path


def write_predictions(folder, data, change=lambda cells: cells):
    for lesson in read_dataset(data, "dev"):
        rows = [(n, s.link.cell) for n, s in enumerate(lesson.gold.segments) for _ in range(len(s))]
        write_csv(folder / f"{lesson.name}.csv", ["pred_segment", "pred_question_id"], change(rows))
    return folder


def test_json_is_all_that_is_printed_even_when_a_method_prints(posr_eval):
    status, found, _ = posr_eval("--split", "dev", "--method", ANNOUNCED, "--method", "top10+bm25", "--json")
    assert (status, list(found)) == (0, [ANNOUNCED, "top10+bm25"])
    own, baseline = found.values()
    assert METRICS.keys() <= own.keys()
    assert [own[key] for key in ("line_srs", "lessons", "failed", "cost_per_100")] == [1, 4, 0, 0]
    assert baseline["line_srs_low"] < baseline["line_srs"] < baseline["line_srs_high"]
    assert baseline["line_srs_vs_first"] == pytest.approx(baseline["line_srs"] - 1)
    assert baseline["line_srs_vs_first_high"] < 0


def test_the_default_is_local_on_dev(posr_eval):
    status, out, _ = posr_eval()
    assert status == 0
    assert "local, 4 lessons" in out
    assert "s a lesson" in out


def test_the_table_says_which_method_is_better(posr_eval):
    _, out, _ = posr_eval("--method", "top10+bm25", "--method", ANNOUNCED)
    compared = [line for line in out.splitlines() if "Line-SRS" in line or "WindowDiff" in line][-4:]
    assert all(line.rstrip().endswith("better") for line in compared)


def test_a_failed_lesson_counts_with_the_worst_score_and_its_text_stays_out(posr_eval, data, tmp_path):
    limit = max(len(lesson.transcript) for lesson in read_dataset(data, "dev")) - 1
    options = ["--method", ANNOUNCED, "--set", f"fail_over={limit}"]
    status, found, err = posr_eval(*options, "--json", "--rows", tmp_path / "rows.csv")
    assert (status, found[ANNOUNCED]["failed"], found[ANNOUNCED]["line_srs"]) == (1, 1, 0.75)
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [(row["line_pk"], row["line_srs"]) for row in rows if row["error"]] == [("1.0", "0.0")]
    assert len(rows) == 4
    assert "can you hear me" not in err + str(rows)
    assert "(1 of 4 failed)" in next(line for line in posr_eval(*options)[1].splitlines() if "SRS" in line)


def test_an_unreadable_lesson_counts_as_failed_and_spares_the_others(posr_eval, data):
    (data / "dev" / "broken.csv").write_text("text\nno labels here\n")
    status, found, err = posr_eval("--method", ANNOUNCED, "--method", "gold+bm25", "--json")
    assert (status, found[ANNOUNCED]["failed"], found[ANNOUNCED]["line_srs"]) == (1, 1, 0.8)
    assert "broken.csv" in err


def test_scoring_on_training_lessons_is_said_beside_every_figure(posr_eval, data, tmp_path):
    program = compile_to(tmp_path / "p.json", data)
    assert posr_eval("--program", program, "--json")[1]["gold+bm25"]["trained_on"] == 0
    shutil.copy(data / "train" / "lesson0.csv", data / "dev" / "renamed.csv")
    _, out, err = posr_eval("--program", program)
    assert out.count("(1 of 5 trained on)") == len(METRICS)
    assert "Do not quote" in err


def test_a_built_in_programs_training_lessons_are_known_in_its_runs_too(
    posr_eval, data, tmp_path, monkeypatch
):
    compile_to(tmp_path / "builtin" / "lesson" / "bm25.json", data, split="dev")
    monkeypatch.setattr(programs, "BUILTIN", tmp_path / "builtin")
    out, method = str(tmp_path / "out"), ["--method", "texttiling+bm25"]
    assert main(["run", str(data / "dev"), "--worksheet", str(data / "ocr"), "--out", out, *method]) == 0
    direct, from_run = posr_eval(*method, "--predictions", out, "--json")[1].values()
    assert direct["trained_on"] == from_run["trained_on"] == 4
    assert [from_run[name] for name in METRICS] == [direct[name] for name in METRICS]


def test_a_program_stands_in_for_its_method_and_a_second_goes_by_its_file(posr_eval, data, tmp_path):
    first, second = (compile_to(tmp_path / f"{split}.json", data, split=split) for split in ("dev", "train"))
    _, found, _ = posr_eval("--method", "gold+bm25", "--program", first, "--program", second, "--json")
    assert {name: each["trained_on"] for name, each in found.items()} == {"gold+bm25": 4, str(second): 0}


def test_prediction_files_are_scored_and_a_missing_or_short_one_fails(posr_eval, data, tmp_path):
    folder = write_predictions(tmp_path / "pred", data)
    (perfect,) = posr_eval("--predictions", folder, "--json")[1].values()
    assert (perfect["strict_line_srs"], perfect["line_windowdiff"], perfect["failed"]) == (1, 0, 0)
    (folder / "lesson3.csv").unlink()
    (folder / "lesson4.csv").write_text("pred_segment,pred_question_id\n1,1\n")
    status, found, err = posr_eval("--predictions", folder, "--json")
    assert (status, found[str(folder)]["failed"], found[str(folder)]["line_srs"]) == (1, 2, 0.5)
    assert "1 rows for" in err


def test_an_invented_id_in_a_prediction_is_only_wrong(posr_eval, data, tmp_path):
    folder = write_predictions(tmp_path / "pred", data, lambda rows: [(0, "99"), *rows[1:]])
    (found,) = posr_eval("--predictions", folder, "--json")[1].values()
    assert found["failed"] == 0
    assert 0.95 < found["line_srs"] < 1


def test_meetings_get_the_meeting_program_and_no_time_metrics(tmp_path, capsys):
    lesson, folder = make_lesson(), tmp_path / "dev" / "monday"
    rows = zip(lesson.transcript.lines, lesson.gold.line_links, strict=True)
    cells = [(line.speaker, line.text, link.item_id) for line, link in rows]
    write_csv(folder / "transcript.csv", ["speaker", "text", "actual_item_id"], cells)
    write_csv(folder / "agenda.csv", ["id", "text"], [(item.id, item.text) for item in WORKSHEET.items])
    assert main(["eval", "--data", str(tmp_path), "--method", "gold+bm25"]) == 0
    out = capsys.readouterr().out
    assert "Accuracy on labelled lines" in out
    assert "Time" not in out
    assert main(["eval", "--data", str(tmp_path), "--method", "gold+colbert"]) == 1
    assert "posr compile" in capsys.readouterr().err


def test_error_analysis_names_the_words_at_false_boundaries(posr_eval):
    _, out, _ = posr_eval("--method", f"{AT_PLUGGING}+bm25", "--errors")
    ranked = out.partition("Bigram")[2]
    assert ranked.index("let's plug") < ranked.index("let's move")


def test_adapting_applies_to_the_methods_that_can(posr_eval):
    status, found, _ = posr_eval("--method", "local", "--method", "gold+bm25", "--adapt", "--json")
    assert (status, list(found)) == (0, ["local", "gold+bm25"])


def test_a_setting_goes_to_the_methods_that_have_it(posr_eval):
    _, found, _ = posr_eval("--method", "gold+bm25", "--method", ANNOUNCED, "--set", "fail_over=0", "--json")
    assert [each["failed"] for each in found.values()] == [0, 4]


def test_the_texts_formulas_move_the_windows_only(posr_eval):
    published, text = (
        posr_eval("--method", "texttiling+bm25", "--formulas", name, "--json")[1]["texttiling+bm25"]
        for name in ("published", "text")
    )
    assert published["line_srs"] == text["line_srs"]
    assert published["time_pk"] != text["time_pk"]


def test_a_model_is_scored_with_its_cost(posr_eval, data, lm_server):  # noqa: F811
    lm_server.answer = gold_answer(read_dataset(data, "dev"))
    status, found, _ = posr_eval("--method", "joint", *lm_server.options(), "--price", 2, 10, "--json")
    assert (status, found["joint"]["line_srs"]) == (0, 1)
    spent = (2 * lm_server.input_tokens + 10 * lm_server.output_tokens) / 1e6
    assert found["joint"]["cost_per_100"] == pytest.approx(spent * 100 / 4)


def test_a_review_that_never_happened_is_a_failure(posr_eval, lm_server):  # noqa: F811
    lm_server.answer = lambda request: Say(status=401)
    status, found, _ = posr_eval(*lm_server.options(), "--json")
    assert (status, found["review"]["failed"], found["review"]["line_srs"]) == (1, 4, 0)


def test_a_dry_run_calls_nothing_and_shows_no_scores(posr_eval, lm_server):  # noqa: F811
    status, found, _ = posr_eval("--method", "joint", *lm_server.options(), "--dry-run", "--json")
    assert (status, lm_server.requests) == (0, [])
    assert found["joint"]["cost_per_100"] > 0
    assert "line_srs" not in found["joint"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--split", "test"], "no split named 'test'"),
        (["--method", "magic"], "no method 'magic'"),
        (["--method", "bm25"], "as in texttiling+bm25"),
        (["--method", "joint"], "--lm"),
        (["--method", "gold+bm25", "--adapt"], "can adapt"),
        (["--set", "colour=red"], "colour"),
        (["--predictions", "nowhere"], "no such folder"),
        (["--dry-run"], "--lm"),
    ],
)
def test_mistakes_get_a_message_and_no_output(posr_eval, options, message):
    status, out, err = posr_eval(*options)
    assert (status, out) == (1, "")
    assert message in err


def test_a_method_may_be_named_by_its_file(posr_eval):
    assert posr_eval("--method", ANNOUNCED.replace(":", ".py:"))[0] == 0


def test_rows_never_overwrite_an_input(posr_eval, data):
    lesson = data / "dev" / "lesson3.csv"
    before = lesson.read_bytes()
    assert posr_eval("--rows", lesson)[0] == 1
    assert lesson.read_bytes() == before
