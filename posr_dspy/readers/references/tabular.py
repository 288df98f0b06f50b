"""Worksheets and agendas in tables, a row for each item."""

import re
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.readers import grids
from posr_dspy.readers.files import read_text
from posr_dspy.readers.references.ids import bare_id
from posr_dspy.readers.references.listing import Listing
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
    agenda_item topic title item slide description content body details questions problems frage aufgabe
    """.split()  # noqa: SIM905
HEADERS = _IDS + _TEXTS
_MORE = re.compile(r"(option|choice)s?\w?|[a-e]|title|topic|description|details|content|body")
_ID = re.compile(r"[A-Z]?\d{1,4}(\.\d+)*[a-z]?")


def read_item_table(path: Path) -> Listing:
    if path.suffix.lower() in JSON_SUFFIXES:
        return items_in(table_of_records(_as_records(grids.json_records(read_text(path), path)), str(path)))
    grid = read_grid(path, HEADERS)
    if not find_header(grid, [*HEADERS, "speaker"])[0][0]:
        grid = _with_header(grid, path)
    return items_in(table_of_grid(grid, str(path), HEADERS))


def _as_records(value: object) -> object:
    """A list of texts, or an object from ids to texts, is a table too."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else None
    if isinstance(only, dict) and all(_ID.fullmatch(bare_id(key)) for key in only):
        return [{"id": key, "text": text} for key, text in only.items()]
    if isinstance(value, list):
        return [{"text": part} if isinstance(part, str) else part for part in value]
    return value


def _with_header(grid: grids.Grid, path: Path) -> grids.Grid:
    """Numbers down the first column, with text beside them, need no header."""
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
    if not texts or (texts == numeric and id_column is None and len(sheet.columns) > 1):
        # The words are in the longest of the other columns.
        id_column = numeric[0] if numeric else id_column
        others = [at for at in range(len(sheet.columns)) if at != id_column]
        worded = [at for at in others if not "".join(sheet.cells(at)).isdecimal()]
        texts = sorted(worded, key=lambda at: -len("".join(sheet.cells(at))))[:1]
    if not texts:
        raise _not_items(sheet)

    more = [at for at, name in enumerate(sheet.columns) if _MORE.fullmatch(column_key(name))]
    columns = list(dict.fromkeys([texts[0], *(at for at in more if at != id_column)]))
    bodies = [" ".join(row[at] for at in columns).strip() for row in sheet.rows]
    if id_column is None or not any(sheet.cells(id_column)):
        return Listing(
            "table, rows counted from 1", [(str(n), t) for n, t in enumerate(filter(None, bodies), 1)]
        )
    return Listing("table", _with_ids(sheet, sheet.cells(id_column), bodies))


def _not_items(sheet: Sheet) -> InputError:
    remedy = "Give the worksheet, with columns `id` and `text`"
    return InputError.at(sheet.source, "it is not a table of items", remedy)


def _with_ids(sheet: Sheet, written: list[str], bodies: list[str]) -> list[tuple[str, str]]:
    # P1 and Q1 on one sheet need their letters.
    shorten = len({bare_id(cell) for cell in written}) == len(set(written))
    part_column = sheet.find("part", "subpart")
    items: dict[str, list[str]] = {}
    number = last = ""
    for row, (cell, body) in enumerate(zip(written, bodies, strict=True)):
        part = "" if part_column is None else sheet.rows[row][part_column].strip("() .")
        if not body and not _ID.fullmatch(bare_id(cell)):
            continue  # a section's title, or a total
        if cell or (part and number):
            number = (bare_id(cell) if shorten else cell) or number
            last = number + part
            if last in items or last == "-1":
                problem = (
                    f"the id {last[:40]!r} is {'repeated' if last in items else 'kept for unlisted problems'}"
                )
                raise sheet.error(row, problem, "Give each item an id of its own")
            items[last] = []
        if last:
            items[last].append(body)
    return [(item_id, " ".join(parts)) for item_id, parts in items.items()]
