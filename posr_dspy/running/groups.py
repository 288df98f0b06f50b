"""Facts about lessons from the user's own table, such as each one's tutor, by which reports group them."""

import unicodedata
from collections.abc import Collection
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from posr_dspy.analysis.tags import tag_name
from posr_dspy.core.errors import InputError
from posr_dspy.core.files import write_text
from posr_dspy.readers.tables import read_table
from posr_dspy.running.folder import RunFolder

Groups = dict[str, dict[str, str]]
_NAME_COLUMNS = (
    "lesson",
    "lesson_id",
    "lesson_name",
    "file",
    "filename",
    "transcript",
    "session",
    "name",
    "id",
)


def save_groups(folder: RunFolder, table: Path, names: Collection[str]) -> list[str]:
    """Keep the table's other columns for this and later reports. Returns the lessons that it leaves out."""
    sheet = read_table(table, _NAME_COLUMNS)
    key = sheet.require(*_NAME_COLUMNS, remedy="Add one with the lessons' names, as in lines/")
    if len(sheet.columns) < 2:
        raise InputError.at(table, "it has nothing to group by", "Add a column such as tutor")
    known = {_plain(name): name for name in names} | {name: name for name in names}
    groups: Groups = {}
    for row, cell in enumerate(sheet.cells(key)):
        spellings = (cell, _plain(cell), _plain(Path(cell).stem))
        if (name := next(filter(None, map(known.get, spellings)), None)) is None:
            continue
        cells = enumerate(zip(sheet.columns, sheet.rows[row], strict=True))
        tags = {
            tag_name(column): value.strip() for at, (column, value) in cells if at != key and value.strip()
        }
        if groups.setdefault(name, tags) != tags:
            raise sheet.error(row, "this lesson has an earlier row that differs", "Keep one row for a lesson")
    if not groups:
        raise InputError.at(table, "it names no lesson of this run", "Use the names of the files in lines/")
    write_text(folder.state("groups.json"), TypeAdapter(Groups).dump_json(groups).decode())
    return [name for name in names if name not in groups]


def saved_groups(folder: RunFolder) -> Groups:
    path = folder.state("groups.json")
    try:
        return TypeAdapter(Groups).validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise InputError.at(path, "it is damaged", "Give --groups again") from None


def spelled_alike(groups: Groups) -> Groups:
    """A group that was typed as `Sage` and as `sage ` is one group, under its first spelling."""
    first: dict[tuple[str, str], str] = {}
    return {
        name: {tag: first.setdefault((tag, _plain(value)), value) for tag, value in tags.items()}
        for name, tags in groups.items()
    }


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
