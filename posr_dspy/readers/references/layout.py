"""From pieces of text placed on pages to lines in reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from posr_dspy.readers.references.numbering import marker_in


@dataclass(slots=True)
class Piece:
    """A run of text. Its edges are measured from the page's top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass
class Page:
    width: float
    height: float
    pieces: list[Piece]


def page_texts(pages: list[Page]) -> list[str]:
    """Each page's text, column by column, without running heads and page numbers."""
    margins = [{_as_repeated(piece) for piece in page.pieces if _in_margin(piece, page)} for page in pages]
    repeats = Counter(text for margin in margins for text in margin)
    texts = []
    for number, page in enumerate(pages, 1):
        pieces = [
            piece
            for piece in page.pieces
            if not _in_margin(piece, page)
            or (repeats[_as_repeated(piece)] < max(2, len(pages) / 2) and piece.text != str(number))
        ]
        texts.append("\n".join(_lines(pieces, page.width)))
    return texts


def _as_repeated(piece: Piece) -> str:
    return re.sub(r"\d+", "0", piece.text)


def _in_margin(piece: Piece, page: Page) -> bool:
    outside = piece.bottom < 0.09 * page.height or piece.top > 0.91 * page.height
    return outside and not _opens_item(piece) and not re.match(r"\(?[A-Ea-e][.)]", piece.text)


def _opens_item(piece: Piece) -> bool:
    marker = marker_in(piece.text)
    return bool(marker and marker.style not in ("bare", "dotted")) or piece.text.startswith("•")


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if rows and (piece.top + piece.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _lines(pieces: list[Piece], width: float, columns_left: int = 4) -> list[str]:
    if not pieces:
        return []
    rows = _rows(pieces)
    edge, size = min(piece.left for piece in pieces), median(piece.height for piece in pieces)
    gutter = _gutter(pieces, edge + width / 7, size) if columns_left else None
    if gutter is None:
        lines, bottom = [], rows[0][0].top
        for row in rows:
            lines += [""] * (row[0].top - bottom > 0.8 * size)
            lines.append("  ".join(piece.text for piece in row))
            bottom = row[0].bottom
        return lines

    # A row that runs across the gutter, such as a section's title, ends the columns above it.
    lines = []
    band: list[Piece] = []
    for row in [*rows, []]:
        if row and not any(piece.left < gutter < piece.right for piece in row):
            band += row
            continue
        lines += _lines([piece for piece in band if piece.left < gutter], width, 0)
        lines += _lines([piece for piece in band if piece.left >= gutter], width, columns_left - 1)
        lines += _lines(row, width, 0)
        band = []
    return lines


def _gutter(pieces: list[Piece], beyond: float, size: float) -> float | None:
    """Just left of the first place, well into the page, where items start."""
    openers = [piece for piece in pieces if _opens_item(piece)]
    if not any(piece.left < beyond for piece in openers):
        beyond = min((piece.left for piece in pieces), default=0) + 8 * size
    for left in sorted({round(piece.left) for piece in openers if piece.left > beyond})[:20]:
        aligned = [piece for piece in openers if abs(piece.left - left) < size]
        gutter = left - size / 2
        crossing = sum(piece.left < gutter < piece.right for piece in pieces)
        beside = sum(piece.left >= gutter for piece in pieces)
        if beside >= crossing / 2 and (len(aligned) > 1 or len(aligned[0].text) > 8):
            return gutter
    return None
