"""Ids as sheets and people write them."""

import re

#: The words that may stand before an item's number.
ITEM_WORD = (
    r"problem|question|exercise|task|item|activity|example|challenge|slide|topic|number"
    r"|exercice|aufgabe|ejercicio|problema|pregunta|prob|ques|qu|qn|ex|no|nr|q|p"
)
_DRESSED = re.compile(
    rf"(?:(?:{ITEM_WORD})[\s._-]*)?[#(\[]?\s*0*(\d+(?:[.-]\d+)*)(?:[\s.]*\(?([a-z])\)?)?[\s.):\]]*", re.I
)


def bare_id(written: str) -> str:
    """`Q3`, `#3`, `3.` and a spreadsheet's `3.0` are `3`, and `5 (a)` is `5a`. Other ids stay."""
    written = written.strip()
    match = len(written) < 40 and _DRESSED.fullmatch(re.sub(r"^(\d+)[.,]0+$", r"\1", written))
    return match[1] + (match[2] or "").lower() if match else written
