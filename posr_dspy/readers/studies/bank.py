"""A bank of written explanations."""

import re
from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.readers.files import entries, read_text
from posr_dspy.readers.studies.cells import PROBLEM, labels
from posr_dspy.readers.tables import TABLE_SUFFIXES, read_table

_TEXT = ("explanation", "solution", "ground_truth", "hint", "text")
_TEXT_SUFFIXES = (".txt", ".md")


@dataclass(frozen=True)
class Explanation:
    """`problem` is the id of the item that it was written for, if that is known."""

    text: str
    problem: str | None = None


def read_bank(path: str | Path) -> list[Explanation]:
    """Read a table, a text file of paragraphs or lines, or a folder with a text file for each explanation."""
    path = Path(path)
    if path.is_dir():
        files = [file for file in entries(path) if file.suffix.lower() in _TEXT_SUFFIXES]
        bank = [Explanation(read_text(file)) for file in files]
    elif path.suffix.lower() in TABLE_SUFFIXES:
        sheet = read_table(path, expect=(*_TEXT, *PROBLEM))
        texts = sheet.cells(sheet.require(*_TEXT))
        bank = list(map(Explanation, texts, labels(sheet, sheet.find(*PROBLEM))))
    elif path.suffix.lower() in _TEXT_SUFFIXES:
        text = "\n".join(read_text(path).strip().splitlines())
        paragraphs = re.split(r"\n\s*\n", text)
        bank = list(map(Explanation, paragraphs if len(paragraphs) > 1 else text.splitlines()))
    else:
        raise InputError.at(path, "a bank is not read from this", "Give a table, a .txt file or a folder")
    bank = [Explanation(" ".join(entry.text.split()), entry.problem) for entry in bank if entry.text.strip()]
    if not bank:
        raise InputError.at(path, "the bank holds no explanations", "Add at least one written explanation")
    return list(dict.fromkeys(bank))
