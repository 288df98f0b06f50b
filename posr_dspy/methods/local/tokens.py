"""Speech and print reduced to the same tokens, so that "2 X squared" meets "2x²".

A token is a 32-bit hash whose low bits give its kind. No word is ever stored.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from posr_dspy.methods.local.arrays import Ints

WORD, NUMBER, LETTER, FILLER = range(4)

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_UNITS += " sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = {word: value for value, word in enumerate(_UNITS.split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_COMPOUND = re.compile(rf"({'|'.join(_TENS.split())})[ -]({'|'.join(_UNITS.split()[1:10])})\b")
_SPOKEN = {word: str(value) for word, value in _NUMBERS.items()}
_SPOKEN |= {word: f"{value} th" for value, word in enumerate(_ORDINALS.split(), 1)}
_SPOKEN |= {
    **dict.fromkeys(["-", "−", "—", "–", "negative"], "minus"),
    **dict.fromkeys(["/", "÷", "divided"], "over"),
    **dict.fromkeys(["²", "squared"], "square"),
    **dict.fromkeys(["³", "cubed"], "cube"),
    **dict.fromkeys(["st", "nd", "rd"], "th"),
    **{"+": "plus", "=": "equal", "%": "percent", "<": "less", ">": "greater", "≤": "less", "≥": "greater"},
    **{"×": "times", "√": "square root", "π": "pi", "°": "degree", "#": "number", ".": "point"},
    **{"half": "1 over 2", "xy": "x y", "why": "y"},
}
# Speech says these where print does not: "f of x is equal to" against "f(x) =".
_FILLERS = frozenset(["the", "of", "is", "to", "by", "than", "um", "uh", "?"])
_PIECE = re.compile(r"[²³]|\d+|[^\W\d_²³]+(?:'[a-z]+)?|(?<=\d)\.(?=\d)|[-−—–/÷+=%<>≤≥×√π°#?]")
_REPAIRS = [
    (re.compile(r"(?<=[a-z])0\b|\b0(?=[a-z])"), "o"),  # Zoom writes "t0 10" and "4 0ver 5".
    (re.compile(r"(?<=\d),(?=\d{3})"), ""),
    (re.compile(r"(?<=[a-z]{2})-(?=[a-z])|(?<=[a-z])-(?=[a-z]{3})"), " "),
    (re.compile(r"\^2|(?<![a-z]{2})(?<=[a-z)])[?*°](?=.)"), "²"),  # OCR reads x² as x? or x*.
    (re.compile(r"^[a-d]c?\)$"), ""),  # An answer option's letter.
]
_STEM_LENGTH = 6


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts in one array, with the row of the text that each came from."""

    keys: Ints
    rows: Ints
    row_count: int

    @cached_property
    def kinds(self) -> Ints:
        return self.keys & 3

    @cached_property
    def lengths(self) -> Ints:
        return np.bincount(self.rows, minlength=self.row_count)

    def where(self, keep: np.ndarray) -> "Tokens":
        return Tokens(self.keys[keep], self.rows[keep], self.row_count)

    def runs(self, length: int, across_rows: bool) -> "Tokens":
        """One key for every `length` neighbouring tokens, in the row of the last."""
        count = max(len(self.keys) - length + 1, 0)
        keys = self.keys[:count]
        for offset in range(1, length):
            keys = mix(keys, self.keys[offset : offset + count])
        runs = Tokens(keys, self.rows[length - 1 :], self.row_count)
        return runs if across_rows else runs.where(self.rows[:count] == runs.rows)


def tokenise(texts: Iterable[str]) -> Tokens:
    rows = [b"".join(map(_chunk_keys, _chunks(text))) for text in texts]
    keys = np.frombuffer(b"".join(rows), np.uint32)
    return Tokens(keys, np.repeat(np.arange(len(rows)), [len(row) // 4 for row in rows]), len(rows))


def key(token: str) -> int:
    kind = FILLER if token in _FILLERS else NUMBER if token.isdigit() else LETTER if len(token) == 1 else WORD
    stem = token.lstrip("0") if kind == NUMBER else token.removesuffix("'s").rstrip("s")[:_STEM_LENGTH]
    return zlib.crc32(stem.encode(errors="replace")) & ~3 | kind


def mix(first: Ints, second: Ints | int) -> Ints:
    """A hash of two keys, in order."""
    mixed: Ints = (first ^ (first >> 15)) * np.uint32(2654435761) + np.asarray(second, np.uint32)
    return mixed


def _chunks(text: str) -> list[str]:
    text = text.lower()
    if "ty" in text:
        text = _COMPOUND.sub(lambda match: str(_NUMBERS[match[1]] + _NUMBERS[match[2]]), text)
    return text.split()


@lru_cache(maxsize=100_000)
def _chunk_keys(chunk: str) -> bytes:
    """The keys of what lies between two spaces, packed, since bytes are the quickest to join."""
    if not (chunk.isascii() and chunk.rstrip(".,?").isalpha()):
        chunk = unicodedata.normalize("NFKC", chunk.replace("²", "^2").replace("³", " cube")).replace(
            "’", "'"
        )
        for pattern, replacement in _REPAIRS:
            chunk = pattern.sub(replacement, chunk)
    pieces = _PIECE.findall(chunk)
    keys = [key(token) for piece in pieces for token in _SPOKEN.get(piece, piece).split()]
    return np.array(keys, np.uint32).tobytes()
