"""Worksheets and agendas in tables, a row for each item."""

import re
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from posr_dspy.core.errors import InputError
from posr_dspy.readers import grids
from posr_dspy.readers.files import read_text
from posr_dspy.readers.references.blocks import SECTION
from posr_dspy.readers.references.clutter import is_key_heading
from posr_dspy.readers.references.ids import bare_id
from posr_dspy.readers.references.listing import Listing
from posr_dspy.readers.references.numbering import marker_in
from posr_dspy.readers.references.outline import read_outline
from posr_dspy.readers.tables import (
    JSON_SUFFIXES,
    Sheet,
    column_key,
    find_header,
    read_grid,
    table_of_grid,
    table_of_records,
)

_IDS = """
    id question_id problem_id item_id question_number problem_number item_number slide_number question_no
    problem_no item_no number no nr num # q# question# problem# item# q_no qid q n° label
    """.split()  # noqa: SIM905
_TEXTS = """
    text question_text problem_text item_text q_string question problem prompt stem statement exercise task
    question_title question_description problem_description agenda_item topic title item slide description
    content body details questions problems frage aufgabe activity
    """.split()  # noqa: SIM905
HEADERS = _IDS + _TEXTS
_MORE = re.compile(r"(option|choice)s?\w?|[a-e]|title|topic|description|details|content|body")
_WORDED = re.compile(r"(question|problem|task|item|exercise)(statement|stem|prompt|wording|body)")
_ID = re.compile(r"[A-Z]?\d{1,4}([.-]\d+)*[a-z]?")


def read_item_table(path: Path) -> Listing:
    if path.suffix.lower() in JSON_SUFFIXES:
        return items_in(table_of_records(_as_records(grids.json_records(read_text(path), path)), str(path)))
    grid = read_grid(path, HEADERS)
    if not find_header(grid, [*HEADERS, "speaker"])[0][0]:
        if not any(cell.strip() for row in grid for cell in row[1:]):
            return read_outline("\n".join(row[0] for row in grid if row), "a column of text")
        grid = _with_header(grid, path)
    return items_in(table_of_grid(grid, str(path), HEADERS))


def _as_records(value: object) -> object:
    """A list of texts, or an object from ids to texts, is a table too."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else None
    if isinstance(only, dict) and all(_ID.fullmatch(bare_id(key)) for key in only):
        return [{"id": key, "text": text} for key, text in only.items()]
    if isinstance(value, list):
        return [
            row for part in value for row in _flattened({"text": part} if isinstance(part, str) else part)
        ]
    return value


def _flattened(record: Any) -> list[Any]:
    """A section stands for its questions, and a question for its parts."""
    if not isinstance(record, dict):
        return [record]
    for name in ("questions", "problems", "exercises", "parts", "subparts"):
        inner = record.get(name)
        if isinstance(inner, dict) and "parts" not in name:
            inner = _as_records([inner])
        if not (isinstance(inner, list) and inner):
            continue
        rows = [row if isinstance(row, dict) else {"text": row} for row in inner]
        if "parts" not in name:
            return [flat for row in rows for flat in _flattened(row)]
        id_key, text_key = _key(record, _IDS), _key(record, _TEXTS)
        if id_key in record and len(rows) <= len(ascii_lowercase):
            number, stem = grids.as_text(record[id_key]), grids.as_text(record.get(text_key))
            return [
                {id_key: number + letter, text_key: f"{stem} {grids.as_text(row.get(_key(row, _TEXTS)))}"}
                for letter, row in zip(ascii_lowercase, rows, strict=False)
            ]
    return [record]


def _key(record: dict[str, Any], names: list[str]) -> str:
    return next((name for name in names if name in record), names[0])


def _with_header(grid: grids.Grid, path: Path) -> grids.Grid:
    """Numbers down the first column, with text beside them, need no header."""
    for at, row in enumerate(grid[:20]):
        # The templates of quiz tools explain themselves: `Question - max 120 characters`.
        header = ["question" if re.match(r"(?i)question ?[-–(]", cell) else cell for cell in row]
        if "question" in header and any(row[1:]):
            return [*grid[:at], header, *grid[at + 1 :]]
    first = next((at for at, row in enumerate(grid) if row[1:] and _ID.fullmatch(bare_id(row[0]))), None)
    rows = [] if first is None else [row for row in grid[first:] if "".join(row).strip()]
    if not rows or not all(not row[0].strip() or _ID.fullmatch(bare_id(row[0])) for row in rows):
        raise InputError.at(
            path, "no column is headed as the items' text", "Head the columns `id` and `text`"
        )
    return [["id", "text"], *([row[0], " ".join(row[1:])] for row in rows)]


def items_in(sheet: Sheet) -> Listing:
    is_talk = sheet.find("speaker", "start", "start_timestamp", "utterance") is not None
    if is_talk and sheet.find("topic", "agenda_item", "item", "title", "question") is None:
        raise _not_items(sheet)
    named = list(dict.fromkeys(at for name in _TEXTS if (at := sheet.find(name)) is not None))
    # Headers such as `Problem statement` outrank `Topic`, which then only describes the problem.
    worded = [at for at, name in enumerate(sheet.columns) if _WORDED.fullmatch(column_key(name))]
    named = list(dict.fromkeys(worded + named))
    # `Question` heads the numbers in one table and the words in the next.
    numeric = [
        at
        for at in named
        if 2 * sum(bool(_ID.fullmatch(bare_id(cell))) for cell in sheet.cells(at)) >= len(sheet.rows)
        and at != sheet.find("text")
    ]
    texts = [at for at in named if at not in numeric] or named
    id_column = sheet.find(*_IDS)
    if id_column is None:
        id_column = next((at for at in numeric if at != texts[0] and any(sheet.cells(at))), None)
    if id_column is None and re.search(r"(no|nr|num|number|id|#)$", column_key(sheet.columns[0])):
        id_column = 0 if all(_ID.fullmatch(bare_id(cell)) for cell in sheet.cells(0) if cell) else None
    if not texts or (texts == numeric and id_column is None and len(sheet.columns) > 1):
        # The words are in the longest of the other columns.
        id_column = numeric[0] if numeric else id_column
        others = [at for at in range(len(sheet.columns)) if at != id_column]
        wordy = [at for at in others if not "".join(sheet.cells(at)).isdecimal()]
        texts = sorted(wordy, key=lambda at: -len("".join(sheet.cells(at))))[:1]
    if not texts:
        raise _not_items(sheet)

    more = [at for at, name in enumerate(sheet.columns) if _MORE.fullmatch(column_key(name))]
    columns = list(dict.fromkeys([texts[0], *(at for at in more if at != id_column)]))
    bodies = [" ".join(row[at] for at in columns).strip() for row in sheet.rows]
    if id_column is None or not any(sheet.cells(id_column)):
        if all((marker := marker_in(body)) and marker.mark for body in bodies if body):
            return read_outline("\n".join(bodies), "table")
        return Listing(
            "table, rows counted from 1", [(str(n), t) for n, t in enumerate(filter(None, bodies), 1)]
        )
    return Listing("table", _with_ids(sheet, sheet.cells(id_column), bodies))


def _not_items(sheet: Sheet) -> InputError:
    remedy = "Give the worksheet, with columns `id` and `text`"
    return InputError.at(sheet.source, "it is not a table of items", remedy)


def _with_ids(sheet: Sheet, written: list[str], bodies: list[str]) -> list[tuple[str, str]]:
    # An answer key below the items is headed by a row of its own, and counts from the start again.
    keys = (
        row
        for row, (cell, body) in enumerate(zip(written, bodies, strict=True))
        if row
        and not (cell and body)
        and is_key_heading(cell or body)
        and written[0] in written[row : row + 3]
    )
    end = next(keys, None)
    written, bodies = written[:end], bodies[:end]
    # P1 and Q1 on one sheet need their letters.
    shorten = len({bare_id(cell) for cell in written}) == len(set(written))
    part_column = sheet.find("part", "subpart")
    # Where the numbers start again, the sections are lettered.
    sections = iter(ascii_uppercase if shorten and part_column is None and written.count("1") > 1 else "")
    items: dict[str, list[str]] = {}
    section = number = last = ""
    for row, (cell, body) in enumerate(zip(written, bodies, strict=True)):
        part = "" if part_column is None else sheet.rows[row][part_column].strip("() .")
        if number[:1].isdigit() and re.fullmatch(r"\(?[a-h][.)]?", cell):
            cell, part, number = "", cell.strip("()."), number.rstrip(ascii_lowercase)
        if not body and not _ID.fullmatch(bare_id(cell)):
            continue  # a section's title, or a total
        if cell or (part and number):
            if not items or bare_id(cell) == "1" != number:
                section = next(sections, section)
            number = (bare_id(cell) if shorten else cell) or number
            last = section + number + part
            if last in items or last == "-1":
                problem = (
                    f"the id {last[:40]!r} is {'repeated' if last in items else 'kept for unlisted problems'}"
                )
                raise sheet.error(row, problem, "Give each item an id of its own")
            items[last] = []
        if last and (cell or part or not (SECTION.fullmatch(body) or body.lower() == "total")):
            items[last].append(body)
    # A row with parts below it is their stem.
    stems = {
        item_id: texts
        for item_id, texts in items.items()
        if f"{item_id}a" in items and _ID.fullmatch(item_id)
    }
    return [
        (item_id, " ".join(stems.get(item_id.rstrip(ascii_lowercase), []) + texts))
        for item_id, texts in items.items()
        if item_id not in stems
    ]
