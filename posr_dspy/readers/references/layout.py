"""From pieces of text placed on pages to lines in reading order."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from posr_dspy.readers.references.blocks import is_heading
from posr_dspy.readers.references.clutter import is_key_heading
from posr_dspy.readers.references.numbering import marker_in
from posr_dspy.readers.references.parts import TASK
from posr_dspy.readers.references.unnumbered import BULLET, LETTERED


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

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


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
        rows = _without_footer(_rows(pieces), page)
        texts.append("\n".join(line for part in _sections(rows) for line in _lines(part, page.width)))
    return texts


def _without_footer(rows: list[list[Piece]], page: Page) -> list[list[Piece]]:
    """A sheet of one page has no other to show that its small print, far below the rest, is repeated."""
    if len(rows) < 3:
        return rows
    first = rows[-1][0]
    apart = first.top - rows[-2][0].bottom > 2 * first.height and first.height < 0.02 * page.height
    is_footer = apart and all(_in_margin(piece, page) for piece in rows[-1])
    return rows[:-1] if is_footer and not (first.text.endswith("?") or TASK.search(first.text)) else rows


def _sections(rows: list[list[Piece]]) -> list[list[Piece]]:
    """Columns start afresh under a heading, unless a gap in the numbers above shows that they run past it."""
    sections: list[list[Piece]] = [[]]
    numbers: set[int] = set()
    for row in rows:
        heads = len(row) == 1 and (is_heading(row[0].text) or is_key_heading(row[0].text))
        if heads and numbers and max(numbers) - min(numbers) < len(numbers):
            sections.append([])
            numbers = set()
        sections[-1] += row
        numbers.update(m.number[-1] for piece in row if (m := marker_in(piece.text)) and m.mark)
    return sections


def _as_repeated(piece: Piece) -> str:
    return re.sub(r"\d+", "0", piece.text)


def _in_margin(piece: Piece, page: Page) -> bool:
    outside = piece.bottom < 0.09 * page.height or piece.top > 0.91 * page.height
    return outside and not _opens_item(piece) and not LETTERED.match(piece.text)


def _opens_item(piece: Piece) -> bool:
    marker = marker_in(piece.text)
    return bool(marker and marker.style not in ("bare", "dotted")) or piece.text.startswith("•")


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle < rows[-1][0].bottom:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _lines(pieces: list[Piece], width: float, columns_left: int = 4) -> list[str]:
    if not pieces:
        return []
    rows = _rows(pieces)
    edge, size = min(piece.left for piece in pieces), median(piece.height for piece in pieces)
    gutter = _gutter(rows, edge + width / 7, size) if columns_left else None
    if gutter is None:
        return _column(_rows(_numbers_on_top(pieces, size)), size)

    # A row that runs across the gutter, such as a section's title, ends the columns above it.
    lines = []
    band: list[Piece] = []
    for row in [*rows, []]:
        if row and not any(_crosses(piece, gutter) for piece in row):
            band += row
            continue
        lines += _lines([piece for piece in band if piece.left < gutter], width, 0)
        lines += _lines([piece for piece in band if piece.left >= gutter], width, columns_left - 1)
        lines += _lines(row, width, 0)
        band = []
    return lines


def _crosses(piece: Piece, gutter: float) -> bool:
    """In a table, a full line all but touches the next column."""
    return piece.left < gutter < piece.right - piece.height / 3


def _column(rows: list[list[Piece]], size: float) -> list[str]:
    """Indents count from the outermost list, so that they agree between columns and pages."""
    firsts = [row[0] for row in rows]
    listed = [p for p in firsts if marker_in(p.text) or BULLET.match(f"{p.text} x") or LETTERED.match(p.text)]
    edge = min(piece.left for piece in listed or firsts)
    # Numbers that only count up are one list, however they are aligned.
    numbers = [marker.number if (marker := marker_in(piece.text)) else () for piece in listed]
    flush = set(map(id, listed)) if all(() < a < b for a, b in pairwise(numbers)) and all(numbers) else set()
    lines, bottom = [], firsts[0].top
    for row in rows:
        lines += [""] * (row[0].top - bottom > 0.8 * size)
        indent = 0 if id(row[0]) in flush else min(int((row[0].left - edge) / max(size, 1)), 10)
        lines.append("    " * indent + "  ".join(piece.text for piece in row))
        bottom = row[0].bottom
    return lines


def _numbers_on_top(pieces: list[Piece], size: float) -> list[Piece]:
    """A table may centre a number beside the lines of its problem. It moves up to the first of them."""
    edge = min(piece.left for piece in pieces)
    pieces = sorted(pieces, key=lambda piece: piece.middle)
    numbers = [p for p in pieces if p.left < edge + 2 * size and re.fullmatch(r"Q?\d{1,3}[.)]?", p.text)]
    taken = set(map(id, numbers))
    rows = _rows([piece for piece in pieces if id(piece) not in taken])
    leading = min((below[0].top - above[0].top for above, below in pairwise(rows)), default=0)
    cuts = [at for at in range(1, len(rows)) if rows[at][0].top - rows[at - 1][0].top > 1.1 * leading]
    middles = [number.middle for number in numbers]
    moved = {}
    for start, end in pairwise([0, *cuts, len(rows)] if rows else []):
        first, last = rows[start][0], rows[end - 1][0]
        beside = numbers[bisect(middles, first.top) : bisect(middles, last.bottom)]
        centred = len(beside) == 1 and abs(beside[0].middle - (first.top + last.bottom) / 2) < 0.6 * size
        if centred and beside[0].right < first.left:
            moved[id(beside[0])] = replace(beside[0], top=first.top, bottom=first.bottom)
    return [moved.get(id(piece), piece) for piece in pieces]


def _bare_openers(rows: list[list[Piece]]) -> list[Piece]:
    """Numbers without a mark, as in exam papers, that have a sentence after them."""
    return [
        piece
        for row in rows
        for at, piece in enumerate(row)
        if re.match(r"\d{1,3} [A-Z][a-z]* \w", " ".join(part.text for part in row[at : at + 2]))
    ]


def _gutter(rows: list[list[Piece]], beyond: float, size: float) -> float | None:
    """Just left of the first place, well into the page, where items start."""
    pieces = [piece for row in rows for piece in row]
    openers = [piece for piece in pieces if _opens_item(piece)] or _bare_openers(rows)
    if not any(piece.left < beyond for piece in openers):
        beyond = min((piece.left for piece in pieces), default=0) + 8 * size
    for left in sorted({round(piece.left) for piece in openers if piece.left > beyond})[:20]:
        aligned = [piece for piece in openers if abs(piece.left - left) < size]
        gutter = left - size / 2
        crossing = sum(_crosses(piece, gutter) for piece in pieces)
        beside = sum(piece.left >= gutter for piece in pieces)
        if beside >= crossing / 2 and (len(aligned) > 1 or len(aligned[0].text) > 8):
            return gutter
    return None
