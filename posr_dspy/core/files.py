"""Writing files: whole or not at all, and with users' text kept as text in a spreadsheet."""

import csv
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

from posr_dspy.core.errors import OutputError

# Apostrophes are matched too, so that a cell that really starts with '= survives the round trip.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_RISKY = "'=+-@\t\r"  # Looking at the first character spares nearly every cell the pattern.
_NUMBER = re.compile(r"-\d+(\.\d+)?")


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """Open a draft that replaces `path` only once it is complete."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("x", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(
            f"{path}: could not be written ({error.strerror}). Free some space or choose another place."
        ) from error


def require_not_input(output: Path | None, inputs: Iterable[Path | None], option: str) -> None:
    """Refuse an `output` that is one of the `inputs`, or lies in one. `option` is what named it."""
    for path in filter(None, inputs):
        if output and output.resolve().is_relative_to(path.resolve()):
            raise OutputError(f"{output} is among the inputs ({path}). Give {option} another place.")


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with writing(path) as file:
        write_rows(file, chain([columns], rows))


def write_rows(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV rows in which no cell runs as a formula. None is written as an empty cell."""
    csv.writer(file).writerows(
        [escape_cell(c) if c and isinstance(c, str) and c[0] in _RISKY else c for c in row] for row in rows
    )


def escape_cell(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. Plain negative numbers stay numbers."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescape_cell(cell: str) -> str:
    """The inverse of `escape_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
