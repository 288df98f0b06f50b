"""The one reader of tables: CSV, TSV, XLSX and JSON, as people save them, to a header and rows of text."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from posr_dspy.core.errors import InputError
from posr_dspy.core.files import unescape_cell
from posr_dspy.readers import grids, limits
from posr_dspy.readers.files import read_text

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", *JSON_SUFFIXES)
MISSING = frozenset(["", "-", "--", "–", "—", ".", "na", "n/a", "#n/a", "nan", "nat", "none", "null"])


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What is left of a header without letter case, spaces and punctuation: `Start (s)` is `starts`."""
    return re.sub(r"[^\w#]|_", "", name.casefold())


def parse_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma and any thousands marks, else None."""
    cell = re.sub(r"[\s'’]", "", cell).replace("−", "-")
    if cell.count(",") > 1 or -1 < cell.find(",") < cell.rfind("."):
        cell = cell.replace(",", "") if re.fullmatch(r"[-+]?\d{1,3}(,\d{3})+(\.\d*)?", cell) else ""
    elif cell.count(".") > 1 or -1 < cell.find(".") < cell.rfind(","):
        cell = cell.replace(".", "") if re.fullmatch(r"[-+]?\d{1,3}(\.\d{3})+(,\d*)?", cell) else ""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


@dataclass(frozen=True, repr=False)
class Sheet:
    """A table without its title and blank rows. `row_numbers` are those that a spreadsheet shows."""

    source: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    row_numbers: Sequence[int]

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column."""
        keys = [column_key(column) for column in self.columns]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)

    def require(self, *names: str, remedy: str = "Add or rename a column") -> int:
        if (column := self.find(*names)) is None:
            raise InputError.at(self.source, f"there is no column named {names[0]!r}", remedy)
        return column

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() for row in self.rows]

    def numbers(self, column: int) -> list[float | None]:
        """A column of numbers. Empty cells, `NA` and the like are None."""
        cells = self.cells(column)
        if any("." in cell for cell in cells if "," not in cell or cell.rfind(".") > cell.rfind(",")):
            # Where the point marks decimals, the comma of 1,250 marks thousands.
            cells = [re.sub(r"^(-?[1-9]\d{0,2}),(\d{3})$", r"\1\2", cell) for cell in cells]
        numbers = [parse_number(cell) for cell in cells]
        for row, (cell, number) in enumerate(zip(cells, numbers, strict=True)):
            if number is None and cell.casefold() not in MISSING:
                problem = f"the cell under {self.columns[column]!r} is not a number"
                raise self.error(row, problem, "Write a number or leave it empty")
        return numbers

    def select(self, rows: Sequence[int]) -> "Sheet":
        return replace(
            self, rows=[self.rows[row] for row in rows], row_numbers=[self.row_numbers[row] for row in rows]
        )

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        """An error about `self.rows[row]`."""
        return InputError.at(self.source, problem, remedy, f"row {self.row_numbers[row]}")


def read_table(path: str | Path, expect: Collection[str] = ()) -> Sheet:
    """Read a table with at least one row.

    `expect` names columns that it may have. They tell the header from a title above it, and the right
    worksheet of a workbook from the others.
    """
    path = Path(path)
    if path.suffix.lower() in JSON_SUFFIXES:
        records = grids.json_records(read_text(path), path, lambda keys: find_header([keys], expect)[0][0])
        return table_of_records(records, str(path))
    return table_of_grid(read_grid(path, expect), str(path), expect)


def read_grid(path: Path, expect: Collection[str]) -> grids.Grid:
    """Every row of a workbook or of delimited text, for tables that may have no header."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return max(grids.workbook(path), key=lambda grid: (find_header(grid, expect)[0][0], len(grid) > 1))
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError.at(path, "this kind of spreadsheet is not read", "Save it as .xlsx or .csv")
    return split_text(read_text(path), str(path), expect)


def split_text(text: str, source: str, expect: Collection[str]) -> grids.Grid:
    """Split at the separator that gives the best header."""
    samples = {mark: grids.sample(text, mark) for mark in ",\t;|" if mark == "," or mark in text}
    separator = (
        max(samples, key=lambda mark: find_header(samples[mark], expect)[0]) if len(samples) > 1 else ","
    )
    return grids.delimited(text, separator, source)


def find_header(grid: grids.Grid, expect: Collection[str]) -> tuple[tuple[int, int], int]:
    """How well the likeliest header fits, as (expected names, rows of its width), and its position."""
    wanted = {column_key(name) for name in expect} - {""}
    top = [(at, row) for at, row in enumerate(islice(grid, grids.SAMPLE_ROWS)) if any(map(str.strip, row))]
    if not top:
        return (0, 0), 0
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in top]
    named = [len(wanted.intersection(column_key(cell) for cell in row if len(cell) < 60)) for _, row in top]
    # A title, even one such as `Lesson: | 7`, fills far fewer cells than the table below it.
    wide = [n for n, count in enumerate(filled) if 2 * count > max(filled) or named[n]]
    best = max(wide, key=lambda n: (named[n], filled[n] if named[n] else filled[n] >= max(filled) - 1))
    at, header = top[best]
    return (named[best], sum(len(row) == len(header) > 1 for _, row in top[best:])), at


def table_of_grid(grid: grids.Grid, source: str, expect: Collection[str] = ()) -> Sheet:
    at = find_header(grid, expect)[1]
    header = grid[at] if grid else []
    width = len(header)
    limits.COLUMNS.check(width, source)
    limits.CELLS.check(width * len(grid), source)
    rows, numbers = [], []
    for number, row in enumerate(grid[at + 1 :], at + 2):
        if not any(map(str.strip, row)) or (row == header and width > 1):
            continue
        if len(row) != width:
            if width == 1:
                row = [", ".join(row).rstrip(", ")]  # with one column, a comma parts nothing
            if "".join(row[width:]).strip():
                problem = f"the row has {len(row)} cells, but the header has {width}"
                remedy = "Put quotation marks around cells that hold the separator"
                raise InputError.at(source, problem, remedy, f"row {number}")
            row = [*row, *[""] * width][:width]
        escaped = "\0'" in "\0".join(["", *row])  # far quicker than asking each cell
        rows.append(tuple(map(unescape_cell, row) if escaped else row))
        numbers.append(number)
    if not rows:
        raise InputError.at(source, "the table has no rows under a header", "Export or save it again")
    while not header[width - 1].strip() and not any(row[width - 1].strip() for row in rows):
        width -= 1
    if width < len(header):
        rows = [row[:width] for row in rows]
    return Sheet(source, tuple(unescape_cell(name).strip() for name in header[:width]), rows, numbers)


def table_of_records(records: Any, source: str) -> Sheet:
    """A table from dicts, one for each row, or from a pandas or Polars DataFrame."""
    if hasattr(records, "to_dicts"):
        records = records.to_dicts()
    elif hasattr(records, "to_dict"):
        records = records.to_dict("records")
    records = list(records) if isinstance(records, Iterable) else [records]
    limits.ROWS.check(len(records), source)
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError.at(source, "it is not a list of records", "Give an object for each row")
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.COLUMNS.check(len(keys), source)
    limits.CELLS.check(len(keys) * len(records), source)
    rows = [tuple(grids.as_text(record.get(key)) for key in keys) for record in records]
    kept = [row for row, cells in enumerate(rows) if "".join(cells).strip()]
    if not kept:
        raise InputError.at(source, "the table has no rows", "Export or save it again")
    return Sheet(source, tuple(map(grids.as_text, keys)), rows, range(1, len(rows) + 1)).select(kept)
