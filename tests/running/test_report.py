import shutil

import pytest

from posr_dspy.cli.main import main
from posr_dspy.running.reading import read_run
from tests.running.support import BY_NUMBER, contents, rows, write_rows
from tests.synthetic import make_lesson, write_lesson


@pytest.fixture
def site(site):
    assert site.run(*BY_NUMBER) == 0
    return site


def correct(site, file_name="lesson0.csv", item="6", drop=0):
    """Save labels as the page does, with the whole lesson on one item."""
    table = [
        {"lesson": "lesson0", "text": line.text, "actual_segment": 1, "actual_question_id": item}
        for line in site.lessons[0].transcript.lines[drop:]
    ]
    write_rows(site.out / "corrections" / file_name, table)


def retype(site, column="pred_question_id"):
    write_rows(
        site.lines("lesson0"), [row | {column: "6"} for row in rows(site.lines("lesson0"))], delimiter=";"
    )


def segments(site):
    return [(r["item_id"], r["source"]) for r in rows(site.out / "segments.csv") if r["lesson"] == "lesson0"]


def test_the_report_needs_only_the_folder(site):
    before = contents(site.out)
    shutil.rmtree(site.inputs)
    site.sheet.unlink()
    for name in ("report.html", "items.csv", "chapters/lesson1.vtt"):
        (site.out / name).unlink()
    assert site.report() == 0
    assert contents(site.out) == before


def test_corrections_are_used_and_survive_a_later_run(site):
    correct(site, "download (1).csv")
    kept = contents(site.out / "corrections"), contents(site.out / "lines")
    for command in (site.report, lambda: site.run(*BY_NUMBER)):
        assert command() == 0
        assert segments(site) == [("6", "corrected")]
    assert (contents(site.out / "corrections"), contents(site.out / "lines")) == kept
    assert (site.out / "chapters" / "lesson0.vtt").read_text().count("-->") == 1
    assert next(read_run(site.out))[1].starts == [0]


@pytest.mark.parametrize("column", ["pred_question_id", "actual_question_id"])
def test_an_edited_lines_file_is_a_correction_and_is_kept(site, column):
    retype(site, column)
    edited = site.lines("lesson0").read_bytes()
    assert site.run(*BY_NUMBER) == 0
    assert set(segments(site)) == {("6", "corrected")}
    assert site.lines("lesson0").read_bytes() == edited


def test_a_lines_file_that_was_only_saved_again_is_no_correction(site):
    before = segments(site)
    write_rows(site.lines("lesson0"), rows(site.lines("lesson0")), delimiter=";")
    assert site.report() == 0
    assert segments(site) == before


def test_a_changed_input_does_not_replace_an_edited_lines_file(site, capsys):
    retype(site)
    edited = site.lines("lesson0").read_bytes()
    site.sheet.write_text(site.sheet.read_text() + "\n7. What is 2 + 2?")
    assert site.run(*BY_NUMBER) == 1
    assert "it was edited" in capsys.readouterr().err
    assert site.lines("lesson0").read_bytes() == edited

    site.lines("lesson0").rename(site.out / "corrections" / "lesson0.csv")
    assert site.run(*BY_NUMBER) == 0
    assert segments(site) == [("6", "corrected")]


@pytest.mark.parametrize(
    ("fault", "cause"), [({"drop": 1}, "rows"), ({"item": "77"}, "not on the worksheet")]
)
def test_a_correction_that_does_not_fit_is_named_and_left_out(site, capsys, fault, cause):
    before = segments(site)
    correct(site, **fault)
    assert site.report() == 1
    assert cause in capsys.readouterr().err
    assert segments(site) == before


def test_a_correction_for_no_lesson_is_named(site, capsys):
    write_lesson(site.out / "corrections" / "stray.csv", make_lesson(5))
    assert site.report() == 1
    assert "stray.csv" in capsys.readouterr().err


def test_a_damaged_result_costs_the_report_one_lesson_until_the_next_run(site, capsys):
    before = contents(site.out)
    stored = site.out / "state" / "lesson1.jsonl"
    stored.write_bytes(stored.read_bytes()[:-99])
    assert site.report() == 1
    assert "lesson1.jsonl" in capsys.readouterr().err
    assert {row["lesson"] for row in rows(site.out / "items.csv")} == {"lesson0", "lesson2"}
    stored.unlink()
    assert site.run(*BY_NUMBER) == 0
    assert contents(site.out) == before


def test_groups_reach_the_tables_and_outlast_a_run(site, capsys):
    table = site.root / "tutors.csv"
    table.write_text("Lesson;Tutor Name\nlesson0.csv;Rowan\nLESSON1;Sage\n")
    assert site.report("--groups", table, "--group-by", "Tutor Name") == 0
    assert "such as lesson2" in capsys.readouterr().err
    site.run(*BY_NUMBER)
    tutors = {row["lesson"]: row["tutor_name"] for row in rows(site.out / "items.csv")}
    assert tutors == {"lesson0": "Rowan", "lesson1": "Sage", "lesson2": ""}
    assert "Rowan" in (site.out / "report.html").read_text()
    assert site.report("--group-by", "school") == 1
    assert "tutor_name" in capsys.readouterr().err


def test_one_tutor_typed_in_several_ways_is_one_group(site):
    table = site.root / "tutors.csv"
    table.write_text("lesson,tutor\nlesson0,Zoë B\nlesson1,ZOË  b\nlesson2,Zoe\u0308 B\n", encoding="utf-8")
    assert site.report("--groups", table) == 0
    assert {row["tutor"] for row in rows(site.out / "items.csv")} == {"Zoë B"}


def test_a_summary_is_written_beside_the_report(site):
    page = (site.out / "report.html").read_bytes()
    assert site.report("--summary") == 0
    assert (site.out / "report.html").read_bytes() == page
    assert 0 < (site.out / "summary.html").stat().st_size < len(page)


def test_a_folder_that_is_no_run_is_left_alone(tmp_path, capsys):
    assert main(["report", str(tmp_path / "typo")]) == 1
    assert "run.json" in capsys.readouterr().err
    assert not (tmp_path / "typo").exists()
