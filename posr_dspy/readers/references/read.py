"""Any worksheet, agenda or deck of slides, whatever its format."""

import re
from functools import lru_cache
from pathlib import Path

from posr_dspy.core.reference import Item, Reference
from posr_dspy.readers.files import Stamp, entries, read_text, stamp
from posr_dspy.readers.references.ids import ITEM_WORD, bare_id
from posr_dspy.readers.tables import TABLE_SUFFIXES, read_table

REFERENCE_SUFFIXES = (*TABLE_SUFFIXES, ".txt", ".md", ".docx", ".pptx", ".pdf")
_ITEM_FILE = re.compile(rf"(?:{ITEM_WORD})[ _-]?\d.*\.(txt|md)", re.I)


def read_reference(path: str | Path) -> Reference:
    """Read a worksheet, agenda or deck. An unchanged one is parsed once in a process."""
    return _read(Path(path), stamp(Path(path)))


def item_files(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if _ITEM_FILE.fullmatch(path.name)]


@lru_cache(maxsize=256)
def _read(path: Path, _: Stamp) -> Reference:
    if path.is_dir():
        pairs = [(file.stem, read_text(file)) for file in item_files(path)]
    elif path.suffix in TABLE_SUFFIXES:
        sheet = read_table(path, ["id", "text"])
        pairs = list(zip(sheet.cells(sheet.require("id")), sheet.cells(sheet.require("text")), strict=True))
    else:
        pairs = re.findall(r"^(\d+)[.)] (.*)", read_text(path), re.M)
    items = tuple(Item(id=bare_id(key), text=" ".join(text.split())) for key, text in pairs)
    return Reference(items=items, name=path.stem)
