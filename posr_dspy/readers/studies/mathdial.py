"""MathDial (Macina et al., 2023) as lessons of one problem each, with its written solutions as a bank."""

import re
from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.readers.studies.bank import Explanation, read_bank
from posr_dspy.readers.studies.cells import required_labels
from posr_dspy.readers.tables import read_table

_TEACHER = re.compile(r"\s*Teacher:\s*(?:\((\w+)\))?(.*)", re.DOTALL)


@dataclass(frozen=True)
class MathDial:
    """`moves` holds the teachers' own label for each of their turns, by lesson and line."""

    lessons: list[Lesson]
    bank: list[Explanation]
    moves: dict[tuple[str, int], str]


def read_mathdial(path: str | Path) -> MathDial:
    """Read one of its `.jsonl` files, or the `test.jsonl` of a folder."""
    path = Path(path) / "test.jsonl" if Path(path).is_dir() else Path(path)
    sheet = read_table(path, expect=("qid", "question", "conversation"))
    columns = (required_labels(sheet, name) for name in ("qid", "question", "conversation"))
    lessons, moves = [], {}
    for number, (qid, question, conversation) in enumerate(zip(*columns, strict=True)):
        name, lines = f"dialogue{number}", list[Line]()
        for turn in conversation.split("|EOM|"):
            if teacher := _TEACHER.fullmatch(turn):
                moves[name, len(lines)] = teacher[1] or ""
                lines.append(Line(text=teacher[2].strip(), role="tutor"))
            else:
                lines.append(Line(text=turn.partition(":")[2].strip(), role="student"))
        lessons.append(
            Lesson(
                name=name,
                transcript=Transcript(lines=tuple(lines)),
                reference=Reference(items=(Item(id=qid, text=question),)),
                labels=Segmentation.from_starts([0], [Link.to(qid)], len(lines)),
            )
        )
    return MathDial(lessons, read_bank(path), moves)
