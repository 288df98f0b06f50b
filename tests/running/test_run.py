import json
import subprocess
import sys

import pytest

from posr_dspy.cli.main import main
from posr_dspy.programs.program import Program, open_program
from posr_dspy.running.run import run
from tests.running.support import BY_NUMBER, Site, contents, rows, versions, write_rows
from tests.synthetic import make_lesson, write_lesson


def test_the_demo_runs_the_model_and_shows_its_segments(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    linked = {row["item_id"] for row in rows(tmp_path / "segments.csv") if row["kind"] == "item"}
    assert len(linked) >= 2
    shown = capsys.readouterr().out
    assert all(f"Problem {item_id}" in shown for item_id in linked)


def test_a_run_writes_its_folder(site):
    assert site.run(*BY_NUMBER) == 0
    given, written = rows(site.inputs / "lesson0.csv"), rows(site.lines("lesson0"))
    assert list(written[0]) == [*given[0], "pred_segment", "pred_question_id", "confidence"]
    assert [{name: row[name] for name in given[0]} for row in written] == given
    assert [row["pred_question_id"] for row in written[3:5]] == ["", given[4]["actual_question_id"]]
    segments = [row for row in rows(site.out / "segments.csv") if row["lesson"] == "lesson0"]
    assert [row["first_line"] for row in segments[:2]] == ["1", "5"]
    assert (segments[1]["start_seconds"], segments[-1]["end_seconds"]) == (
        given[4]["start"],
        given[-1]["end"],
    )
    items = [
        row for row in rows(site.out / "items.csv") if (row["lesson"], row["kind"]) == ("lesson0", "item")
    ]
    assert sorted(row["visits"] for row in items) == ["0", "0", "1", "1", "1", "1"]
    assert (site.out / "chapters" / "lesson0.vtt").read_text().startswith("WEBVTT")
    assert "lesson2" in (site.out / "report.html").read_text()
    assert (site.manifest["version"], site.manifest["method"]) == (1, BY_NUMBER[1])
    assert set(site.statuses.values()) == {"done"}


def test_many_lessons_that_fail_alike_are_counted(tmp_path, capsys):
    site = Site(tmp_path, 0)
    site.inputs.mkdir()
    for number in range(8):
        write_rows(site.inputs / f"lesson{number}.csv", [{"speaker": "Tutor", "text": "RAISE"}])
    assert site.run(*BY_NUMBER) == 1
    messages = capsys.readouterr().err
    assert messages.count("ValueError") == 6
    assert "lesson4: failed" in messages and "3 more lessons: failed" in messages


def test_an_anonymous_folder_does_not_hold_the_inputs_paths(site, capsys):
    named = site.inputs.rename(site.root / "Zenobia")
    (named / "broken.csv").write_text("")
    assert site.run(*BY_NUMBER, "--anonymize", inputs=[named]) == 1
    assert "Zenobia" in capsys.readouterr().err
    assert not [name for name, data in contents(site.out).items() if b"Zenobia" in data]
    write_lesson(site.inputs / "lesson0.csv", make_lesson(9))
    assert site.run(*BY_NUMBER, "--anonymize") == 1
    assert "would replace" in capsys.readouterr().err


def test_python_does_the_same(site):
    site.run(*BY_NUMBER)
    done = run(site.inputs, site.sheet, site.root / "other", program=Program(BY_NUMBER[1]))
    assert done.failures == {}
    assert contents(site.root / "other") == contents(site.out)
    assert [lesson.transcript for lesson, _ in done.results()] == [one.transcript for one in site.lessons]


def test_slides_are_read_alike_from_python_and_the_command_line(site):
    from pptx import Presentation

    deck = Presentation()
    for title in ("Fractions", "4. Halves", "5. Thirds"):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    deck.save(path := site.root / "deck.pptx")
    assert main(["run", str(site.inputs), "--slides", str(path), "--out", str(site.out)]) == 0
    done = run(site.inputs, path, site.root / "other", domain="lecture")
    assert next(done.results())[0].reference.ids == ("1", "2", "3")
    assert contents(site.root / "other") == contents(site.out)


def test_prediction_columns_are_filled_in_place_and_every_row_comes_back(site):
    path = site.root / "own.csv"
    path.write_text("pred_question_id,speaker,text\n9,tutor,number 2\n9,student,\n9,tutor,=SUM(A1)\n")
    assert site.run(*BY_NUMBER, inputs=[path]) == 0
    written = rows(site.lines("own"))
    assert list(written[0]) == ["pred_question_id", "speaker", "text", "pred_segment", "confidence"]
    assert [(row["pred_question_id"], row["text"]) for row in written] == [
        ("2", "number 2"),
        ("2", ""),
        ("2", "'=SUM(A1)"),
    ]
    assert rows(site.out / "segments.csv")[0]["start_seconds"] == ""
    assert not (site.out / "chapters" / "own.vtt").exists()


def test_captions_become_rows(site):
    path = site.root / "talk.vtt"
    path.write_text("WEBVTT\n\n00:00:01.000 --> 00:00:02.500\n<v Ash>On to number 2.</v>\n")
    assert site.run(*BY_NUMBER, inputs=[path]) == 0
    (row,) = rows(site.lines("talk"))
    assert (row["start"], row["end"], row["speaker"], row["text"]) == ("1.0", "2.5", "Ash", "On to number 2.")


def test_labels_and_other_lessons_do_not_change_a_result(site):
    site.run()
    bare = [{k: v for k, v in row.items() if "actual" not in k} for row in rows(site.inputs / "lesson1.csv")]
    write_rows(site.root / "lesson1.csv", bare)
    site.run(inputs=[site.root / "lesson1.csv"], out=site.root / "alone")
    alone = rows(site.root / "alone" / "lines" / "lesson1.csv")
    assert [{name: row[name] for name in alone[0]} for row in rows(site.lines("lesson1"))] == alone


def test_one_bad_lesson_does_not_cost_the_others(site, capsys):
    (site.inputs / "empty.csv").touch()
    assert site.run(*BY_NUMBER) == 1
    assert site.statuses == {"empty": "failed", "lesson0": "done", "lesson1": "done", "lesson2": "done"}
    assert "empty.csv: the file is empty" in capsys.readouterr().err
    (site.inputs / "empty.csv").unlink()
    assert site.run(*BY_NUMBER) == 0
    assert "empty" not in site.statuses


def test_a_bad_worksheet_is_said_once(site, capsys):
    site.sheet.write_text("")
    assert site.run(*BY_NUMBER) == 1
    assert capsys.readouterr().err.count("sheet.txt") == 1


@pytest.mark.parametrize("more", [[], ["--adapt"]])
def test_two_workers_write_the_same_bytes_as_one(site, more):
    assert site.run("--workers", 1, *more) == site.run("--workers", 2, *more, out=site.root / "two") == 0
    assert contents(site.root / "two") == contents(site.out)


def test_running_again_does_only_what_changed(site):
    site.run(*BY_NUMBER)
    before = versions(site.out / "state")
    write_lesson(site.inputs / "lesson1.csv", make_lesson(7))
    lines = site.lines("lesson2").read_bytes()
    site.lines("lesson2").unlink()
    assert site.run(*BY_NUMBER) == 0
    after = versions(site.out / "state")
    assert [name for name in before if before[name] != after[name]] == ["lesson1.jsonl"]
    assert len(rows(site.lines("lesson1"))) == len(make_lesson(7).transcript)
    assert site.lines("lesson2").read_bytes() == lines

    site.sheet.write_text(site.sheet.read_text() + "\n7. What is 2 + 2?")
    site.run(*BY_NUMBER)
    assert all(version != after[name] for name, version in versions(site.out / "state").items())


def test_a_folder_collects_the_lessons_of_several_runs(site):
    for name in ("lesson0", "lesson1"):
        assert site.run(*BY_NUMBER, inputs=[site.inputs / f"{name}.csv"]) == 0
    assert {row["lesson"] for row in rows(site.out / "items.csv")} == {"lesson0", "lesson1"}


def test_moved_inputs_are_not_done_again(site):
    site.run(*BY_NUMBER)
    before = versions(site.out / "lines")
    assert site.run(*BY_NUMBER, inputs=[site.inputs.rename(site.root / "moved")]) == 0
    assert versions(site.out / "lines") == before


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ([], "another method"),
        ([*BY_NUMBER, "--set", "pause=0"], "settings"),
        ([*BY_NUMBER, "--anonymize"], "anonymize"),
    ],
)
def test_a_folder_made_in_another_way_is_refused(site, capsys, other, cause):
    site.run(*BY_NUMBER)
    before = contents(site.out)
    assert site.run(*other) == 1
    assert cause in capsys.readouterr().err
    assert contents(site.out) == before


@pytest.mark.parametrize("name", ["report.html", "run.json", "lines/lesson0.csv"])
def test_somebody_elses_files_are_not_overwritten(site, name):
    (site.out / name).parent.mkdir(parents=True)
    (site.out / name).write_text("{}")
    assert site.run(*BY_NUMBER) == 1
    assert contents(site.out) == {name: b"{}"}


def test_a_later_format_is_refused(site, capsys):
    site.run(*BY_NUMBER)
    (site.out / "run.json").write_text(json.dumps(site.manifest | {"version": 2}))
    assert site.run(*BY_NUMBER) == site.report() == 1
    assert capsys.readouterr().err.count("Upgrade posr-dspy") == 2


def test_what_adapting_learned_serves_later_lessons(site):
    saved = site.root / "adapted.json"
    assert site.run("--adapt", "--save-program", saved) == 0
    assert open_program(saved).fingerprint != site.manifest["program"]
    before = versions(site.out / "state")
    assert site.run("--adapt") == 0
    assert versions(site.out / "state") == before

    write_lesson(site.root / "later.csv", make_lesson(9))
    assert site.run("--program", saved, inputs=[site.root / "later.csv"], out=site.root / "later") == 0


def test_adapted_results_are_made_again_when_a_lesson_joins(site):
    site.run("--adapt")
    write_lesson(site.inputs / "lesson9.csv", make_lesson(9))
    (site.inputs / "empty.csv").touch()
    site.run("--adapt")
    site.run("--adapt", out=site.root / "fresh")
    assert contents(site.out) == contents(site.root / "fresh")


def test_a_saved_program_replaces_no_input(site):
    before = site.sheet.read_bytes()
    assert site.run("--adapt", "--save-program", site.sheet) == 1
    assert site.sheet.read_bytes() == before


def test_a_dry_run_without_a_model_writes_nothing(site, capsys):
    assert site.run(*BY_NUMBER, "--dry-run") == 0
    assert "no cost" in capsys.readouterr().out
    assert not site.out.exists()


def test_the_default_run_imports_nothing_heavy_and_opens_no_connection(tmp_path):
    script = f"""
import sys
def watch(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(watch)
from posr_dspy.cli.main import main
assert main({Site(tmp_path, 1).command()!r}) == 0
heavy = sys.modules.keys() & {{"litellm", "nltk", "scipy", "sklearn", "pandas", "torch", "distributed"}}
assert not heavy, heavy
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
