"""The text of each slide, with its tables and equations."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from posr_dspy.readers import limits
from posr_dspy.readers.equations import FALLBACK, MATH, equation_text
from posr_dspy.readers.files import office_file
from posr_dspy.readers.word import letter, roman

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"


@dataclass(frozen=True)
class Slide:
    number: int
    text: str
    is_cover: bool = False


def powerpoint_slides(path: Path) -> list[Slide]:
    """The slides that are shown, under the numbers that PowerPoint gives them."""
    import pptx

    with office_file(path, "a PowerPoint deck") as data:
        deck = pptx.Presentation(data)
        limits.PAGES.check(len(deck.slides), path)
        slides = []
        for number, slide in enumerate(deck.slides, 1):
            if slide.element.get("show") not in ("0", "false"):
                shapes = sorted(
                    _shapes(slide.element), key=lambda shape: "title" not in _purpose(shape).lower()
                )
                text = "\n".join(line for shape in shapes for line in _lines(shape))
                slides.append(Slide(number, text, number == 1 and "ctrTitle" in map(_purpose, shapes)))
        return slides


def _shapes(parent: Any) -> Iterator[Any]:
    # python-pptx's own list leaves out every shape that holds an equation.
    for node in parent:
        if node.tag in (_P + "sp", _P + "graphicFrame"):
            if _purpose(node) not in ("sldNum", "ftr", "dt"):
                yield node
        elif node.tag != FALLBACK:
            yield from _shapes(node)


def _purpose(shape: Any) -> str:
    placeholder = shape.find(f".//{_P}ph")
    return "" if placeholder is None else str(placeholder.get("type", ""))


def _lines(shape: Any) -> Iterator[str]:
    counts: dict[int, int] = {}
    for paragraph in shape.iter(_A + "p"):
        text = "".join(
            equation_text(node)
            if node.tag == MATH + "oMath"
            else " "
            if node.tag == _A + "br"
            else node.text or ""
            for node in paragraph.iter(_A + "t", _A + "br", MATH + "oMath")
        )
        setting = paragraph.find(_A + "pPr")
        level = 0 if setting is None else min(int(setting.get("lvl", 0)), 8)
        counted = paragraph.find(f"{_A}pPr/{_A}buAutoNum")
        if text and counted is not None:
            counts = {outer: count for outer, count in counts.items() if outer <= level}
            count = counts[level] = counts.get(level, int(counted.get("startAt", 1)) - 1) + 1
            style = counted.get("type", "")
            label = letter(count) if "alpha" in style else roman(count) if "roman" in style else str(count)
            text = f"{label.lower() if 'Lc' in style else label}. {text}"
        yield "    " * level + text
