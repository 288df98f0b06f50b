import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posr_dspy.core.errors import OutputError
from posr_dspy.core.files import escape_cell, unescape_cell, write_csv, write_text, writing


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@\t1.a ", max_size=6))
def test_an_escaped_cell_comes_back_as_it_was(cell):
    assert unescape_cell(escape_cell(cell)) == cell


def test_formulas_are_text_and_negative_numbers_are_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", ["=a"], [["=1+1"], ["@x"], ["-1"], ["-1+2"], [-2.5]])
    with (tmp_path / "t.csv").open(newline="") as file:
        assert [cell for (cell,) in csv.reader(file)] == ["'=a", "'=1+1", "'@x", "-1", "'-1+2", "-2.5"]


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a.txt") as file:
        file.write("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    write_text(tmp_path / "file", "")
    with pytest.raises(OutputError, match=r"a\.txt: could not be written"):
        write_text(tmp_path / "file" / "a.txt", "text")
