"""A Word document as the text that its reader sees: with automatic numbers, tables and equations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from posr_dspy.readers.equations import FALLBACK, MATH, SYMBOLS, equation_text
from posr_dspy.readers.files import office_file

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {W + "tab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_UNSEEN = {FALLBACK, W + "pPr", W + "del", W + "moveFrom"}


def word_text(path: Path) -> str:
    """Blank lines part paragraphs, headings start with `#`, and a table's row is a line of tabbed cells.

    Within a cell, a vertical tab stands for a new line.
    """
    import docx

    with office_file(path, "a Word document") as data:
        document = docx.Document(data)
        parts = [
            link.target_part for link in document.part.rels.values() if link.reltype.endswith("/numbering")
        ]
        walk = _Walk(document.styles.element, getattr(parts[0], "element", None) if parts else None)
        return "\n\n".join(walk.blocks(document.element.body))


def roman(number: int) -> str:
    tens, units = divmod(number % 40, 10)
    return "X" * tens + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][units]


def letter(number: int) -> str:
    return chr(ord("A") + (number - 1) % 26)


def _value(node: Any, *path: str) -> str | None:
    found = None if node is None else node.find("/".join(W + name for name in path))
    return None if found is None else str(found.get(W + "val", "1"))


def _by(parent: Any, tag: str, attribute: str) -> dict[str, Any]:
    return {} if parent is None else {node.get(W + attribute): node for node in parent.findall(W + tag)}


class _Walk:
    """One pass through the body, counting list paragraphs as Word does."""

    def __init__(self, styles: Any, numbering: Any) -> None:
        self.styles = _by(styles, "style", "styleId")
        self.lists = _by(numbering, "num", "numId")
        self.definitions = _by(numbering, "abstractNum", "abstractNumId")
        self.counts: dict[str, dict[int, int]] = {}
        self.begun: set[tuple[str, int]] = set()

    def blocks(self, parent: Any) -> Iterator[str]:
        for node in parent:
            if node.tag == W + "p":
                yield self._lead(node) + "".join(self._inline(node))
            elif node.tag == W + "tbl":
                yield "\n".join(self.blocks(node))
            elif node.tag == W + "tr":
                yield "\t".join(self.blocks(node))
            elif node.tag == W + "tc":
                yield "\v".join(self.blocks(node)).strip().replace("\n", "\v")
            elif node.tag not in _UNSEEN:
                yield from self.blocks(node)

    def _inline(self, parent: Any) -> Iterator[str]:
        for node in parent:
            if node.tag == W + "t":
                text = node.text or ""
                raised = _value(parent, "rPr", "vertAlign") == "superscript"
                yield f"^{text}" if raised and text.strip() not in ("", "st", "nd", "rd", "th") else text
            elif node.tag in _CHARACTERS:
                yield _CHARACTERS[node.tag]
            elif node.tag == W + "sym" and node.get(W + "font") == "Symbol":
                yield SYMBOLS.get(0xF000 | int(node.get(W + "char", "0"), 16), "")
            elif node.tag in (MATH + "oMath", MATH + "oMathPara"):
                yield equation_text(node)
            elif node.tag == W + "txbxContent":
                yield "\n" + "\n".join(self.blocks(node)) + "\n"
            elif node.tag not in _UNSEEN and _value(node, "rPr", "vanish") not in ("1", "true"):
                yield from self._inline(node)

    def _lead(self, paragraph: Any) -> str:
        """What Word puts before the paragraph's own text."""
        chain = [paragraph]
        style = self.styles.get(_value(paragraph, "pPr", "pStyle") or "")
        name = (_value(style, "name") or "").lower()
        while style is not None and style not in chain:
            chain.append(style)
            style = self.styles.get(_value(style, "basedOn") or "")
        list_id, level = (
            next(filter(None, (_value(node, "pPr", "numPr", tag) for node in chain)), "0")
            for tag in ("numId", "ilvl")
        )
        number = self._number(list_id, min(int(level), 8)) if list_id in self.lists else ""
        if heading := re.fullmatch(r"title|heading (\d)", name):
            return f"{'#' * (int(heading[1] or 0) + 1)} {number.lstrip()}"
        nested = re.fullmatch(r"list (?:bullet|number) (\d)", name)
        return "    " * (int(nested[1]) - 1 if nested else 0) + number

    def _number(self, list_id: str, level: int) -> str:
        definition = _value(self.lists[list_id], "abstractNumId") or ""
        overrides = _by(self.lists[list_id], "lvlOverride", "ilvl")
        levels = _by(self.definitions.get(definition), "lvl", "ilvl")
        for override in overrides.values():
            levels.update(_by(override, "lvl", "ilvl"))

        # Lists that share a definition count on from one another, unless one is told to start afresh.
        counts = self.counts.setdefault(definition, {})
        restart = (
            None if (list_id, level) in self.begun else _value(overrides.get(str(level)), "startOverride")
        )
        self.begun.add((list_id, level))
        if restart or level not in counts:
            counts[level] = int(restart or _value(levels.get(str(level)), "start") or 1)
        else:
            counts[level] += 1
        for deeper in [other for other in counts if other > level]:
            del counts[deeper]

        def spell(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            count, style = counts.get(at, 1), _value(levels.get(str(at)), "numFmt") or ""
            text = letter(count) if "Letter" in style else roman(count) if "Roman" in style else str(count)
            return text.lower() if style.startswith("lower") else text

        own = levels.get(str(level))
        label = re.sub(r"%(\d)", spell, _value(own, "lvlText") or "")
        label = "•" if _value(own, "numFmt") == "bullet" else f"{label}." if label.isalnum() else label
        return f"{'    ' * level}{label} "
