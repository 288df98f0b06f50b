"""Cells as text out of delimited files, workbooks and JSON, before any header is looked for."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from posr_dspy.core.errors import InputError
from posr_dspy.readers import limits
from posr_dspy.readers.files import office_file

Grid = list[list[str]]
SAMPLE_ROWS = 30


def sample(text: str, separator: str) -> Grid:
    try:
        return list(islice(csv.reader(io.StringIO(text[:20_000]), delimiter=separator), SAMPLE_ROWS))
    except csv.Error:
        return []


def delimited(text: str, separator: str, source: str) -> Grid:
    limits.ROWS.check(text.count("\n"), source)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    grid: Grid = []
    try:
        grid.extend(reader)
    except csv.Error:
        if separator == "\t":
            return _unquoted(text)
        row = len(grid) + 1
        # A stray quotation mark does no harm so long as it swallows no row.
        try:
            grid = list(csv.reader(io.StringIO(text + "\n"), delimiter=separator, skipinitialspace=True))
            if not any("\n" in cell for cells in grid[row - 1 :] for cell in cells):
                return grid
        except csv.Error:
            pass
        problem = f"a quotation mark is not closed, or a cell is over {csv.field_size_limit():,} characters"
        raise InputError.at(source, problem, "Mend the cell and save the file again", f"row {row}") from None
    # Whisper writes tab-separated text with no quoting: its quotation marks were spoken.
    if separator == "\t" and '"' in text and not text.startswith('"'):
        raw = _unquoted(text)
        regular = len({len(row) for row in raw if any(map(str.strip, row))}) == 1
        swallowed = any(re.search(r"\n[\d.:]+\t", cell) for row in grid for cell in row)
        if regular and (swallowed or (raw[0] == ["start", "end", "text"] and '""' not in text)):
            return raw
    return grid


def _unquoted(text: str) -> Grid:
    return [line.split("\t") for line in text.split("\n")]


def workbook(path: Path) -> list[Grid]:
    """Every visible sheet, with formulas as their last saved values."""
    import openpyxl

    grids = []
    with office_file(path, "an Excel workbook") as data, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some writers state a wrong size
            grid = []
            for row in sheet.iter_rows():
                cells = [_shown(cell) for cell in row[: limits.COLUMNS.most]]
                while cells and not cells[-1]:
                    cells.pop()
                grid.append(cells)
                limits.ROWS.check(len(grid), path)
            width = max(map(len, grid), default=0)
            limits.CELLS.check(width * sum(map(bool, grid)), path)
            grids.append([cells + [""] * (width - len(cells)) if cells else cells for cells in grid])
    return grids or [[]]


def _shown(cell: Any) -> str:
    """Excel stores a typed 5:30 as a time of day and 25% as 0.25. Give back what was typed."""
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    style = cell.number_format.lower()
    if isinstance(value, time) and style in ("h:mm", "hh:mm") and not value.second:
        return f"{value.hour}:{value.minute:02}"
    if isinstance(value, int | float) and style.endswith("%"):
        return f"{value * 100:.10g}%"
    return as_text(value)


def json_records(text: str, path: Path, fit: Callable[[list[str]], int] = lambda _: 0) -> Any:
    """The rows in JSON or JSON Lines: a list, the main list in an object, or pandas' columns.

    The main list is the one whose keys `fit` best, and then the longest.
    """
    try:
        try:
            value = json.loads(text, parse_int=str)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            value = [json.loads(line, parse_int=str) for line in text.split("\n") if line.strip()]
    except (json.JSONDecodeError, RecursionError) as error:
        place = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError.at(path, "it is not valid JSON", "Export it again", place) from None
    records = _records(value, fit)
    return [_with_times(record) for record in records] if isinstance(records, list) else records


def _with_times(record: Any) -> Any:
    """whisper.cpp and Transformers nest a line's start and end."""
    pair = isinstance(record, dict) and (record.get("timestamps") or record.get("timestamp"))
    pair = [pair.get("from"), pair.get("to")] if isinstance(pair, dict) else pair
    return (
        {**record, "start": pair[0], "end": pair[1]} if isinstance(pair, list) and len(pair) == 2 else record
    )


def _records(value: Any, fit: Callable[[list[str]], int]) -> Any:
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [as_text(name) for name in value["columns"]]
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]
        ]
    inner = [part for part in value.values() if isinstance(part, dict)]
    lists = [
        (not re.search("word|token|speaker|participant", key, re.I), fit(list(part[0])), len(part), part)
        for holder in [value, *inner]
        for key, part in holder.items()
        if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    if lists:
        return max(lists, key=lambda found: found[:3])[3]
    if len(texts := [part for part in value.values() if isinstance(part, list)]) == 1 and len(value) > 1:
        return texts[0]
    columns = {key: dict(enumerate(part)) if isinstance(part, list) else part for key, part in value.items()}
    if columns and all(isinstance(part, dict) for part in columns.values()):
        index = list(next(iter(columns.values())))
        if all(str(key).isdigit() for key in index):
            return [{name: part.get(key) for name, part in columns.items()} for key in index]
        return [{"id": key, **part} for key, part in columns.items()]
    return [value]


def as_text(value: object) -> str:
    """A cell of any type as a person would have typed it. Missing values are empty."""
    if isinstance(value, str):
        # JSON can spell half of a character, which no file can hold.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if value is None or (not isinstance(value, list | Mapping) and str(value) in ("nan", "NaT", "<NA>")):
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return as_text(value.get("name") or value.get("displayName") or value.get("text"))
    if isinstance(value, list):
        return " ".join(as_text(part) for part in value if not isinstance(part, list | Mapping))
    return str(value)
