"""Replacing speakers' names, in the speaker column, in the talk and in a table's other columns."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from posr_dspy.core.words import STOPWORDS
from posr_dspy.readers.speakers import STUDENT_WORDS, TUTOR_WORDS
from posr_dspy.readers.tables import column_key
from posr_dspy.readers.transcripts.draft import Draft

_LETTERS = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-zA-Z]{2,20}){1,3}")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
# The parts of a display name that name nobody.
_GENERIC = (TUTOR_WORDS | STUDENT_WORDS) | frozenset(
    """
    she her hers he him his they them their guest host cohost external unverified unknown speaker user
    multiple audio shared by and the of ss iphone ipad phone android galaxy laptop macbook chromebook pc
    participant zoom period room class grade year group math maths school com org edu net gmail
    theirs ze zir xe xem any all pronouns algebra geometry calculus science table section block team staff
    presentation mum mom dad
    """.split()  # noqa: SIM905
)
# Names that are everyday words as well. These go only when written with a capital.
_ALSO_WORDS = STOPWORDS | frozenset(
    """
    may mark bill max min pat ray rose grace hope joy art chance page long young white black brown green gray
    drew sue chase angle sum tan sin pi miles penny price key king hall hill wood day low field lane ball
    """.split()  # noqa: SIM905
)
_PERSON_COLUMN = re.compile(
    r"(tutor|teacher|instructor|coach|student|learner|pupil|speaker|participant|user|sender|recipient|host"
    r"|child|parent|guardian|observer|mentor|tutee)s?((first|last|full|display|user)?names?|email)?"
    r"|(first|last|full|display|sur|nick)?name|email(address)?"
)


def replace_names(draft: Draft, shown_as: Mapping[str, str]) -> None:
    """Call the speakers Tutor A, Student A and so on. `shown_as` maps display names to speakers.

    Letters, since a number in the talk would be taken for a problem's.
    """
    stand_ins: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for turn in draft.turns:
        if turn.speaker and turn.speaker not in stand_ins:
            role = (turn.role or "speaker").title()
            stand_ins[turn.speaker] = f"{role} {_letters(counts[role])}"
            counts[role] += 1
    known = {**stand_ins, **{shown: stand_ins[name] for shown, name in shown_as.items() if name in stand_ins}}

    sheet = draft.sheet
    speaker_column = draft.columns.get("speaker", draft.columns.get("role"))
    people = _person_columns(draft)
    # Reports group lessons by such columns, so one person keeps one code from lesson to lesson.
    codes = {cell: _code(cell) for at in people if sheet for cell in sheet.cells(at) if any(_parts(cell))}
    scrub = _Scrubber([*known.items(), *((name, "Person") for name in [*codes, *draft.people])])

    for turn in draft.turns:
        turn.text = " ".join(scrub(turn.text).split())
        turn.speaker = turn.speaker and stand_ins[turn.speaker]
    if sheet:
        untouched = {draft.columns.get("start"), draft.columns.get("end")}

        def cell(at: int, text: str, speaker: str | None) -> str:
            if at == speaker_column:
                return speaker or ""
            return text if at in untouched else (at in people and codes.get(text.strip())) or scrub(text)

        rows = [
            tuple(cell(at, text, turn.speaker) for at, text in enumerate(row))
            for row, turn in zip(sheet.rows, draft.turns, strict=True)
        ]
        draft.sheet = replace(sheet, rows=rows)


def names_anybody(text: str, draft: Draft, aliases: Iterable[tuple[str, str]]) -> bool:
    """Whether `text`, such as a file's name, holds a name that `replace_names` would replace."""
    names = {turn.speaker or "" for turn in draft.turns}.union(draft.people, *aliases)
    names.update(cell for at in _person_columns(draft) if draft.sheet for cell in draft.sheet.cells(at))
    known = {part for name in names for part in _parts(name)}
    return any(part in _fold(text) for part in known if len(part) > 2) or not known.isdisjoint(_parts(text))


def _person_columns(draft: Draft) -> list[int]:
    return [
        at
        for at, name in enumerate(draft.sheet.columns if draft.sheet else ())
        if at not in draft.columns.values() and _PERSON_COLUMN.fullmatch(column_key(name))
    ]


class _Scrubber:
    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self.stand_ins: dict[str, str] = {}
        for name, stand_in in names:
            for part in _parts(name):
                self.stand_ins.setdefault(part, stand_in)
        # Some scripts put no space round a name.
        self.unspaced = [part for part in self.stand_ins if _UNSPACED.fullmatch(part)]

    def __call__(self, text: str) -> str:
        if "@" in text:
            text = _EMAIL.sub("Person", text)
        for part in self.unspaced:
            text = text.replace(part, f" {self.stand_ins[part]} ")
        pieces, done, last = [], 0, ""
        for start, word in self._words(text):
            key = _fold(word)
            stand_in = self.stand_ins.get(key)
            if stand_in and not (key in _ALSO_WORDS and word.islower()):
                between = text[done:start]
                if between.endswith(("'", "’")):
                    between = re.sub(r"\b[DO].$", "", between)  # of O'Neil
                # A first name and a surname are one person.
                if stand_in != last or between not in ("", " ", "-", "'", "’", ".", "_"):
                    pieces += [between, stand_in]
                done, last = start + len(word), stand_in
        return "".join(pieces) + text[done:]

    def _words(self, text: str) -> Iterator[tuple[int, str]]:
        """Each word with its position. `@ElmFir` and `MsRowan` are two words, unless known as one."""
        for word in _LETTERS.finditer(text):
            whole, start = word[0].islower() or _fold(word[0]) in self.stand_ins, word.start()
            for part in [word[0]] if whole else _HUMP.split(word[0]):
                yield start, part
                start += len(part)


def _parts(name: str) -> list[str]:
    """The words by which a person may be called: `SamLee99 (he/him)` gives samlee, sam and lee."""
    words = [word for word in _LETTERS.findall(name) if word.casefold() not in _GENERIC]
    found = words + [part for word in words for part in _HUMP.split(word)]
    if words and re.search(r"s ?(?:iphone|ipad|macbook|laptop)", name, re.I):
        found.append(words[0].removesuffix("s"))  # `Sams iPad`
    return [_fold(word) for word in found if len(word) > 1 and word.casefold() not in _GENERIC]


def _fold(word: str) -> str:
    """Captions often drop accents."""
    if word.isascii():
        return word.lower()
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare)


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _code(name: str) -> str:
    return f"Person {hashlib.sha256(name.casefold().encode()).hexdigest()[:6]}"
