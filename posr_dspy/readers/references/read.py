"""Any worksheet, agenda or deck of slides, whatever its format."""

import re
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from statistics import median

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Domain, Item, Reference
from posr_dspy.readers import limits
from posr_dspy.readers.documents import document_text
from posr_dspy.readers.files import Stamp, entries, natural_order, stamp
from posr_dspy.readers.references.ids import ITEM_WORD, bare_id
from posr_dspy.readers.references.layout import Page, page_texts
from posr_dspy.readers.references.listing import Listing
from posr_dspy.readers.references.numbering import marker_in
from posr_dspy.readers.references.ocr import PICTURE_SUFFIXES, picture_pages
from posr_dspy.readers.references.outline import read_outline
from posr_dspy.readers.references.pdf import pdf_pages
from posr_dspy.readers.references.powerpoint import Slide, powerpoint_slides
from posr_dspy.readers.references.tabular import read_item_table
from posr_dspy.readers.references.unnumbered import item_headings
from posr_dspy.readers.tables import TABLE_SUFFIXES
from posr_dspy.readers.transcripts.text import is_talk

REFERENCE_SUFFIXES = (*TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".txt", ".md", ".docx", ".pptx", ".pdf")
#: What a reference is called when it lies beside its transcripts, and what that says of them.
DOMAIN_BY_NAME: dict[str, Domain] = {"worksheet": "lesson", "agenda": "meeting", "slides": "lecture"}
_ITEM_FILE = re.compile(rf"(?:{ITEM_WORD})[ _-]?(\d.*)", re.I)


def read_reference(path: str | Path, slides: bool = False) -> Reference:
    """Read a worksheet, agenda or deck. With `slides`, each page of a PDF or deck is an item."""
    return understand_reference(Path(path), slides)[0]


def understand_reference(path: Path, slides: bool, state: Stamp = ()) -> tuple[Reference, Listing]:
    """The reference with what was understood on the way. An unchanged one is parsed once in a process."""
    return _read(path, slides or path.stem.lower() == "slides", state or stamp(path))


def item_files(folder: Path) -> list[Path]:
    """The files of a folder that is one worksheet: problem<ID>.txt, or else nothing but pictures."""
    files = [path for path in entries(folder) if path.suffix.lower() in REFERENCE_SUFFIXES]
    texts = [
        path for path in files if path.suffix.lower() in (".txt", ".md") and _ITEM_FILE.fullmatch(path.stem)
    ]
    pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    return texts or (pictures if 2 * len(pictures) > len(files) else [])


@lru_cache(maxsize=256)
def _read(path: Path, slides: bool, _: Stamp) -> tuple[Reference, Listing]:
    listing = _folder(path) if path.is_dir() else _file(path, slides)
    limits.ITEMS.check(len(listing.items), path)
    items = tuple(Item(id=item_id, text=" ".join(text.split())) for item_id, text in listing.items)
    if not any(item.text for item in items):
        remedy = "Check that it is the worksheet, and number its items (1., 2., ...) or give them bullets"
        raise InputError.at(path, "no items were found in it", remedy)
    named = path.resolve().parent if path.stem.lower() in DOMAIN_BY_NAME else path.resolve()
    return Reference(items=items, name=named.name if named.is_dir() else named.stem), listing


def _file(path: Path, slides: bool) -> Listing:
    suffix, is_agenda = path.suffix.lower(), "agenda" in path.stem.lower()
    if suffix in TABLE_SUFFIXES:
        return read_item_table(path)
    if suffix == ".pptx":
        return _deck(powerpoint_slides(path), "PowerPoint", slides)
    if suffix in PICTURE_SUFFIXES:
        return read_outline("\n".join(page_texts(picture_pages(path))), "picture read by OCR")
    if suffix == ".pdf":
        notes: list[str] = []
        pages = pdf_pages(path, notes)
        texts = page_texts(pages)
        if slides or _look_like_slides(pages):
            listing = _deck([Slide(number, text) for number, text in enumerate(texts, 1)], "PDF", slides)
        else:
            listing = read_outline("\n".join(texts), "PDF", is_agenda)
        listing.notes += notes
        return listing
    text = document_text(path)
    if is_talk(text):
        raise InputError.at(path, "it is a transcript, not a list of items", "Give the worksheet here")
    kind = {".docx": "Word", ".md": "Markdown"}.get(suffix, "text")
    if slides and len(texts := _slide_texts(text)) > 1:
        return _deck(
            [Slide(n, re.sub(r"(?m)^#+ ", "", text)) for n, text in enumerate(texts, 1)], kind, slides
        )
    return read_outline(text, kind, is_agenda)


def _slide_texts(text: str) -> list[str]:
    """Marp, reveal.js and pandoc part their slides with a rule. Failing that, each has a heading."""
    if len(texts := re.split(r"\n---+[ \t]*\n|\f", text.strip())) > 1:
        return texts
    lines = text.split("\n")
    starts = item_headings(lines)
    if any(marker_in(lines[at]) for at in starts):
        return []  # they have numbers of their own
    return ["\n".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def _look_like_slides(pages: list[Page]) -> bool:
    """Wide pages in large type."""
    sizes = [piece.height / page.height for page in pages for piece in page.pieces]
    return len(pages) > 1 and all(page.width > page.height for page in pages) and median(sizes or [1]) > 0.03


def _deck(deck: list[Slide], kind: str, slides: bool) -> Listing:
    """A slide is an item, unless the deck is a worksheet that numbers its own problems."""
    if not slides:
        deck = [slide for slide in deck if not slide.is_cover] or deck
        markers = [marker_in(slide.text.lstrip().partition("\n")[0]) for slide in deck]
        numbered = sum(marker is not None and marker.style != "bare" for marker in markers)
        listing = read_outline("\n\n".join(slide.text for slide in deck), kind)
        # Problems count on from slide to slide. The points on a slide start again on the next.
        counts_on = "numbered" in listing.format.split() and all(n[0].isdigit() for n, _ in listing.items)
        listed = len(deck) == 1 or 2 * numbered >= len(deck) or (counts_on and len(listing.items) > len(deck))
        if listed and len(listing.items) > 1:
            return listing
    return Listing(f"{kind}, an item for each slide", [(str(slide.number), slide.text) for slide in deck])


def _folder(folder: Path) -> Listing:
    files = item_files(folder)
    if not files:
        remedy = "Give one worksheet: a file, or a folder of problem<ID>.txt or of pictures"
        raise InputError.at(folder, "the folder is not one worksheet", remedy)
    limits.ITEMS.check(len(files), folder)
    scanned = files[0].suffix.lower() in PICTURE_SUFFIXES
    if scanned and all(re.match(r"page|scan", file.stem, re.I) for file in files):
        pages = [page for file in files for page in picture_pages(file)]
        return read_outline("\n".join(page_texts(pages)), "scanned pages read by OCR")

    ids = [bare_id(named[1] if (named := _ITEM_FILE.fullmatch(file.stem)) else file.stem) for file in files]
    if scanned and not all(item_id[0].isdigit() and len(item_id) < 6 for item_id in ids):
        ids = [str(number) for number in range(1, len(files) + 1)]
    if len(set(ids)) < len(ids):
        raise InputError.at(folder, "two files give the same item id", "Keep one file for each item")
    kind = "a picture for each item, read by OCR" if scanned else "a text file for each item"
    in_order = sorted(zip(ids, files, strict=True), key=lambda pair: natural_order(pair[0]))
    return Listing(kind, [(item_id, _item_text(file)) for item_id, file in in_order])


def _item_text(file: Path) -> str:
    if file.suffix.lower() in PICTURE_SUFFIXES:
        return "\n".join(piece for page in picture_pages(file) for piece in page_texts([page]))
    # OCR leaves an empty file for a problem that is all diagram.
    return document_text(file) if file.stat().st_size else ""
