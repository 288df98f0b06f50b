"""The text of a PDF with its place on the page. Pages that are only pictures go through OCR."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unicodedata import normalize

from posr_dspy.readers import limits
from posr_dspy.readers.equations import SYMBOLS
from posr_dspy.readers.files import parsing, read_bytes
from posr_dspy.readers.references.fractions import with_fractions
from posr_dspy.readers.references.layout import Page, Piece
from posr_dspy.readers.references.ocr import can_read_pictures, read_picture

# The longer side, in pixels, of a page drawn for OCR: about 200 dots an inch on A4.
_SCAN_SIZE = 2300


def pdf_pages(path: Path, notes: list[str]) -> list[Page]:
    import pypdfium2

    data = read_bytes(path)
    with parsing(path, "a PDF"), pypdfium2.PdfDocument(data) as document:
        limits.PAGES.check(len(document), path)
        pages = [_typed(page, path) for page in document]
        # A scanner may stamp a few words on its picture.
        scans = [
            at
            for at, page in enumerate(pages)
            if sum(len(piece.text) for piece in page.pieces) < 30 and _is_picture(document[at], page)
        ]
        if 0 < 2 * len(scans) < len(pages) and not can_read_pictures():
            numbers = ", ".join(str(at + 1) for at in scans)
            notes.append(f"pages that are pictures were not read, for lack of the ocr extra: {numbers}")
        elif scans:
            for at in scans:
                scale = _SCAN_SIZE / max(document[at].get_size())
                pages[at] = read_picture(document[at].render(scale=scale).to_pil(), path)
            notes.append(f"pages read by OCR: {len(scans)}")
    return pages


def _is_picture(page: Any, typed: Page) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = [picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > typed.width * typed.height / 2 if typed.pieces else boxes)


def _typed(page: Any, path: Path) -> Page:
    from pypdfium2.raw import FPDF_PAGEOBJ_PATH, FPDFText_GetUnicode

    x0, y0, x1, y1 = page.get_bbox()
    turns = page.get_rotation() // 90

    def placed(text: str, left: float, bottom: float, right: float, top: float) -> Piece:
        box, width, height = (left - x0, y1 - top, right - x0, y1 - bottom), x1 - x0, y1 - y0
        for _ in range(turns):
            box, width, height = (height - box[3], box[0], height - box[1], box[2]), height, width
        return Piece(text, *box)

    text = page.get_textpage()
    limits.PAGE_CHARACTERS.check(text.count_chars(), path)
    chars, space = [], ""
    for index in range(text.count_chars()):
        code = FPDFText_GetUnicode(text, index)
        # PDFium marks a hyphen at the end of a line with a control character.
        char = "-" if code in (2, 0xFFFE) else SYMBOLS.get(code, chr(code))
        if char.isspace() or code < 2:
            space = " "
        else:
            chars.append(placed(space + char, *text.get_charbox(index, loose=True)))
            space = ""
    drawn = (placed("", *shape.get_bounds()) for shape in page.get_objects([FPDF_PAGEOBJ_PATH]))
    rules = [shape for shape in drawn if shape.height < 3]
    return Page(page.get_width(), page.get_height(), _runs(with_fractions(chars, rules)))


def _runs(chars: Iterable[Piece]) -> list[Piece]:
    pieces: list[Piece] = []
    was_raised = False
    for new in chars:
        last = pieces[-1] if pieces else None
        if last and new.top < last.bottom and new.bottom > last.top and _adjoins(last, new):
            raised = new.height < 0.9 * last.height and new.bottom < last.bottom - 0.25 * last.height
            power = raised and not was_raised and new.text.strip().isdigit()
            last.text += f"^{new.text.strip()}" if power else new.text
            was_raised = raised
            last.right = max(last.right, new.right)
        else:
            pieces.append(new)
    for piece in pieces:
        # An equation's italic x is a character of its own, which may come in two halves.
        whole = piece.text.strip().encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        piece.text = re.sub("[\U0001d400-\U0001d7ff]", lambda letter: normalize("NFKC", letter[0]), whole)
    return pieces


def _adjoins(last: Piece, new: Piece) -> bool:
    size = max(last.height, new.height)
    return -1.5 * size < new.left - last.right < size
