"""Opening users' files, within the limits."""

import io
import math
import os
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from posr_dspy.core.errors import InputError, PosrError
from posr_dspy.readers import limits

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Stamp = tuple[tuple[str, int, int], ...]


def read_bytes(path: Path) -> bytes:
    try:
        limits.FILE_MEGABYTES.check(path.stat().st_size / 1e6, path)
        data = path.read_bytes()
    except OSError as error:
        raise InputError.at(path, f"it cannot be opened ({error.strerror})", "Check the path") from error
    if not data:
        raise InputError.at(path, "the file is empty", "Export or save it again")
    return data


def read_text(path: Path) -> str:
    """The file's text, with every line end as a newline."""
    # The library's own ranking takes dense mathematics or a Chinese name for a wrong encoding.
    matches = from_bytes(read_bytes(path), cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError.at(path, "it is not a text file", "Export it as text in UTF-8")
    return unicodedata.normalize("NFC", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Report a library's failure on a damaged file. They raise all kinds, and some quote the content."""
    try:
        yield
    except PosrError:
        raise
    except Exception as error:
        raise InputError.at(
            path,
            f"it cannot be read as {kind} ({type(error).__name__})",
            "Check that it opens without a password, and save it again",
        ) from error


@contextmanager
def office_file(path: Path, kind: str) -> Iterator[io.BytesIO]:
    """The bytes of a .docx, .xlsx or .pptx file, which is a zip archive."""
    data = io.BytesIO(read_bytes(path))
    with parsing(path, kind):
        with zipfile.ZipFile(data) as archive:
            limits.UNPACKED_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / 1e6, path)
        yield data


def entries(folder: Path) -> list[Path]:
    """What a folder holds, 2 before 10, without hidden files, Office's lock files and notes on it."""
    try:
        found = [path for path in folder.iterdir() if not _CLUTTER.match(path.name)]
    except OSError as error:
        raise InputError.at(folder, f"it cannot be opened ({error.strerror})", "Check the path") from error
    return sorted(found, key=lambda path: natural_order(path.name))


def natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


_CLUTTER = re.compile(r"\.|~\$|__MACOSX|(readme|license|source)(\.\w+)?$|thumbs\.db|desktop\.ini", re.I)


def stamp(path: Path) -> Stamp:
    """A cache key that changes when the file, or a file in the folder, does."""
    try:
        files: Iterable[Path | os.DirEntry[str]] = os.scandir(path) if path.is_dir() else [path]
        return tuple((file.name, (stat := file.stat()).st_mtime_ns, stat.st_size) for file in files)
    except OSError as error:
        raise InputError.at(path, f"it cannot be opened ({error.strerror})", "Check the path") from error
