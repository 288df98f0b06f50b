"""The text of a PDF with its place on the page. Pages that are only pictures go through OCR."""

from pathlib import Path
from typing import Any

from posr_dspy.readers import limits
from posr_dspy.readers.files import parsing, read_bytes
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
    from pypdfium2.raw import FPDFText_GetUnicode

    x0, y0, x1, y1 = page.get_bbox()
    turns = page.get_rotation() // 90
    text = page.get_textpage()
    limits.PAGE_CHARACTERS.check(text.count_chars(), path)
    pieces: list[Piece] = []
    spaced = was_raised = False
    for index in range(text.count_chars()):
        code = FPDFText_GetUnicode(text, index)
        # PDFium marks a hyphen at the end of a line with a control character.
        char = "-" if code in (2, 0xFFFE) else chr(code)
        if char.isspace() or code < 2:
            spaced = True
            continue
        left, bottom, right, top = text.get_charbox(index, loose=True)
        box, width, height = (left - x0, y1 - top, right - x0, y1 - bottom), x1 - x0, y1 - y0
        for _ in range(turns):
            box, width, height = (height - box[3], box[0], height - box[1], box[2]), height, width
        new, last = Piece(char, *box), pieces[-1] if pieces else None
        if last and new.top < last.bottom and new.bottom > last.top and _adjoins(last, new):
            raised = new.height < 0.9 * last.height and new.bottom < last.bottom - 0.25 * last.height
            last.text += ("^" if raised and not was_raised and char.isdigit() else " " * spaced) + char
            was_raised = raised
            last.right = max(last.right, new.right)
        else:
            pieces.append(new)
        spaced = False
    for piece in pieces:
        # Characters beyond the basic plane, such as an italic x, may come in two halves.
        piece.text = piece.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Page(page.get_width(), page.get_height(), pieces)


def _adjoins(last: Piece, new: Piece) -> bool:
    size = max(last.height, new.height)
    return -1.5 * size < new.left - last.right < size
