"""Runs, inputs and outputs that want the same place."""

import pytest

from tests.running.support import BY_NUMBER, contents, rows, start, wait_until
from tests.synthetic import make_lesson, write_lesson


def test_a_second_run_on_a_busy_folder_is_refused(site, capsys):
    slowly = [*BY_NUMBER, "--set", "pause=100"]
    first = start(site.command(*slowly))
    try:
        wait_until((site.out / "run.json").exists)
        assert site.run(*slowly) == site.report() == 1
        assert capsys.readouterr().err.count("another run is using this folder") == 2
    finally:
        first.kill()
        first.communicate()
    assert site.run(*BY_NUMBER) == 0


@pytest.mark.parametrize("given", ["in", "."])
def test_the_input_folder_is_refused_as_the_output(site, capsys, given):
    before = contents(site.root)
    assert site.run(*BY_NUMBER, inputs=[site.root / given], out=site.inputs) == 1
    assert "mixed with the inputs" in capsys.readouterr().err
    assert contents(site.root) == before


def test_a_link_does_not_hide_that_the_output_is_the_input(site):
    site.out.symlink_to(site.inputs)
    before = contents(site.inputs)
    assert site.run(*BY_NUMBER) == 1
    assert contents(site.inputs) == before


def test_a_new_folder_among_the_inputs_is_not_read_as_lessons(site):
    site.out = site.inputs / "results"
    assert site.run(*BY_NUMBER) == site.run(*BY_NUMBER) == 0
    assert list(site.statuses) == ["lesson0", "lesson1", "lesson2"]


def test_a_runs_own_lines_are_not_replaced_when_given_as_input(site):
    site.run(*BY_NUMBER)
    before = contents(site.out)
    for given in (site.out / "lines", site.lines("lesson0"), site.out / "segments.csv"):
        assert site.run(*BY_NUMBER, inputs=[given]) == 1
    assert contents(site.out) == before


def test_an_output_that_is_a_file_is_refused(site):
    before = site.sheet.read_bytes()
    (site.root / "notes").write_text("mine")
    assert site.run(*BY_NUMBER, out=site.sheet) == site.run(*BY_NUMBER, out=site.root / "notes") == 1
    assert (site.sheet.read_bytes(), (site.root / "notes").read_text()) == (before, "mine")


def test_two_inputs_of_one_name_both_keep_their_results(site, capsys):
    paths = [site.root / day / "class.csv" for day in ("monday", "tuesday")]
    for seed, path in enumerate(paths):
        write_lesson(path, make_lesson(seed))
    assert site.run(*BY_NUMBER, inputs=paths[:1]) == 0
    before = contents(site.out)
    assert site.run(*BY_NUMBER, inputs=paths[1:]) == 1
    assert "Give both files in one command" in capsys.readouterr().err
    assert contents(site.out) == before

    assert site.run(*BY_NUMBER, inputs=paths) == 0
    assert list(site.statuses) == ["monday-class", "tuesday-class"]
    for name, path in zip(site.statuses, paths, strict=True):
        assert [row["text"] for row in rows(site.lines(name))] == [row["text"] for row in rows(path)]
