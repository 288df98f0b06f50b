"""Fetching LessonLink at a pinned commit."""

import hashlib
import re
import shutil
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import IO

from posr_dspy.core.errors import InputError, OutputError
from posr_dspy.readers.limits import Limit

# Only these are taken from the archive. No match can name a place outside the folder.
_WANTED = re.compile(
    r"[^/]+/data/((?:train|test)/\w[\w-]{0,99}\.csv|ocr/\w{1,99}/problem\w{1,99}\.txt)", re.ASCII
)
_ARCHIVE_MEGABYTES = Limit(4_000, "MB when unpacked", "Check that it is LessonLink's archive")
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Pin:
    """Where the data is, and `content_digest` of the parts that are checked byte for byte."""

    url: str
    train: str
    dev: str
    ocr: str
    test_lessons: int


LESSONLINK = Pin(
    url="https://github.com/rosewang2008/posr/archive/923fc4b2df0ee44ddd4d58a460c1b70ba8633fb3.tar.gz",
    train="f36de0c3811bf3641cc785cad2cb11b313d8f9d2ea83e777a7418b325c1b2327",
    dev="461bd10b41af789b54ea89a93de0381ceb1d1b25a0dbf13a78c846de3b7b9d13",
    ocr="52280823897eef6e5dea04815958495fda834b2ded83fd5e61c1c2d4b0f0a54c",
    test_lessons=270,
)


def download_lessonlink(
    folder: str | Path,
    archive: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    pin: Pin = LESSONLINK,
) -> Path:
    """Fill `folder` with train, dev, test and ocr, whole or not at all. A good copy is left as it is.

    `archive` is another address of the same .tar.gz, or its path. `on_progress` counts lessons.
    """
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        if _fault(folder, pin):
            raise OutputError(
                f"{folder}: it is there already, and is not a whole LessonLink. Choose another folder."
            )
        return folder
    source = archive or pin.url
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".download-") as scratch:
        draft = Path(scratch) / "data"
        try:
            with _open(source) as stream:
                _unpack(stream, draft, source, lambda done: on_progress(done, pin.test_lessons))
        except (OSError, HTTPException, tarfile.TarError, zlib.error, EOFError) as error:
            remedy = "Try again, or fetch the archive yourself and give its path with --archive"
            raise InputError.at(
                source, f"it could not be downloaded and unpacked ({error})", remedy
            ) from error
        _copy_dev(draft, pin)
        if fault := _fault(draft, pin):
            raise InputError.at(
                source, fault, "Nothing was kept. Check that it is the pinned commit's archive"
            )
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    return folder


def content_digest(files: Iterable[Path], root: Path) -> str:
    """SHA-256 over the files' names within `root` and their bytes."""
    listing = sorted(
        f"{f.relative_to(root).as_posix()} {hashlib.sha256(f.read_bytes()).hexdigest()}" for f in files
    )
    return hashlib.sha256("\n".join(listing).encode()).hexdigest()


def _open(source: str) -> IO[bytes]:
    if source.startswith(("https://", "http://")):
        response: IO[bytes] = urllib.request.urlopen(source, timeout=_TIMEOUT_SECONDS)
        return response
    return Path(source).open("rb")


def _unpack(stream: IO[bytes], folder: Path, source: str, on_lesson: Callable[[int], None]) -> None:
    lessons = 0
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        for member in archive:
            _ARCHIVE_MEGABYTES.check((member.offset_data + member.size) / 1e6, source)
            if (
                member.isfile()
                and (wanted := _WANTED.fullmatch(member.name))
                and (content := archive.extractfile(member))
            ):
                path = folder / wanted[1]
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
                lessons += path.parent.name == "test"
                on_lesson(lessons)


def _copy_dev(folder: Path, pin: Pin) -> None:
    """Dev is every third test lesson by name. Its digest says which third."""
    lessons = sorted(folder.glob("test/*.csv"))
    for third in (lessons[first::3] for first in range(3)):
        if content_digest(third, folder / "test") == pin.dev:
            (folder / "dev").mkdir()
            for lesson in third:
                shutil.copyfile(lesson, folder / "dev" / lesson.name)
            return


def _fault(folder: Path, pin: Pin) -> str | None:
    if (count := len(list(folder.glob("test/*.csv")))) != pin.test_lessons:
        return f"it holds {count} test lessons instead of {pin.test_lessons}"
    for part, pattern, digest in [
        ("train", "*.csv", pin.train),
        ("dev", "*.csv", pin.dev),
        ("ocr", "*/*.txt", pin.ocr),
    ]:
        if content_digest((folder / part).glob(pattern), folder / part) != digest:
            return f"its {part} files differ from the pinned ones"
    return None
