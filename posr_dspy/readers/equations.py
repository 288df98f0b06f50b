"""Word's and PowerPoint's equations (Office Math) on one line, as people type them."""

import re
from typing import Any

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
#: Office stores some content twice, the second time for older versions.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
#: The Symbol font has codes of its own for these signs.
SYMBOLS = {
    0xF000 + code: sign
    for code, sign in zip(b"\xb4\xb8\xa3\xb3\xb9\xb0\xb1\xbb\xd0\xd6p+-=<>", "×÷≤≥≠°±≈∠√π+-=<>", strict=True)
}


def grouped(text: str) -> str:
    """In brackets, unless it is one term already."""
    return text if re.fullmatch(r"-?[\w.]*|\([^()]*\)", text) else f"({text})"


def equation_text(node: Any) -> str:
    def part(name: str) -> str:
        return grouped(" ".join(equation_text(child) for child in node.findall(MATH + name)).strip())

    def setting(name: str, default: str) -> str:
        found = node.find(f"{node.tag}Pr/{MATH}{name}")
        return default if found is None else str(found.get(MATH + "val", default))

    match str(node.tag).removeprefix(MATH):
        case "t":
            return node.text or ""
        case "f":
            mixed = (
                node.getprevious() is not None
                and (node.getprevious().findtext(MATH + "t") or "")[-1:].isdigit()
            )
            return f"{' ' * mixed}{part('num')}/{part('den')}"
        case "sSup":
            return f"{part('e')}^{part('sup')}"
        case "sSub":
            return f"{part('e')}_{part('sub')}"
        case "sSubSup":
            return f"{part('e')}_{part('sub')}^{part('sup')}"
        case "rad":
            return f"{part('deg')}√{part('e')}"
        case "d":
            inside = setting("sepChr", "|").join(map(equation_text, node.findall(MATH + "e")))
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "nary":
            return f"{setting('chr', '∫')} {part('sub')} {part('sup')} {part('e')}"
        case "func" | "eqArr" | "m" | "mr" | "oMathPara":
            return " ".join(map(equation_text, node))
    return "".join(map(equation_text, node))
