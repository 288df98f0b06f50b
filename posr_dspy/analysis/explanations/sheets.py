"""Review sheets: a table for each problem, in which a person decides what to keep."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from posr_dspy.analysis.explanations.messages import Message
from posr_dspy.analysis.explanations.mining import WEIGHTS, Candidate
from posr_dspy.core.errors import OutputError, UsageError
from posr_dspy.core.files import write_csv
from posr_dspy.core.reference import Item

PER_PROBLEM = 10
INDEX = "index.csv"


def shortlist(candidates: Iterable[Candidate], per_problem: int = PER_PROBLEM) -> list[list[Candidate]]:
    """The first few candidates of each problem. Those outside any problem form one more list."""
    if per_problem < 1:
        raise UsageError(f"A sheet cannot hold {per_problem} messages. Ask for 1 or more.")
    by_problem: dict[Item | None, list[Candidate]] = {}
    for candidate in candidates:
        by_problem.setdefault(candidate.message.problem, []).append(candidate)
    return [found[:per_problem] for found in by_problem.values()]


def require_no_sheets(folder: Path) -> None:
    """A reviewer's notes are in the sheets themselves, so writing them again would lose work."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(
            f"{folder}: it is not an empty folder, and may hold reviewed sheets. Give a new one."
        )


def write_sheets(
    folder: str | Path,
    shortlists: Sequence[Sequence[Candidate]],
    judgements: Mapping[Message, tuple[bool, str]] | None = None,
) -> None:
    """Write a sheet for each shortlist, and an index of them, into a new or empty folder."""
    require_no_sheets(folder := Path(folder))
    judged = [] if judgements is None else ["stands_alone", "reason"]
    columns = ["keep", "message", "student_reply", *judged, "score", *WEIGHTS, "lesson", "line", "problem"]
    index, taken = [], {INDEX}
    for candidates in shortlists:
        first = candidates[0].message
        problem = first.problem
        title = f"{first.worksheet[:25]} problem {problem.id[:20]}" if problem else "no problem"
        stem = "-".join(re.findall(r"\w+", title))
        name, copy = f"{stem}.csv", 1
        while name.casefold() in taken:
            name = f"{stem}-{(copy := copy + 1)}.csv"
        taken.add(name.casefold())
        write_csv(folder / name, columns, [_row(candidate, judgements) for candidate in candidates])
        about = (first.worksheet, problem.id, problem.text) if problem else (None, None, None)
        index.append([name, len(candidates), round(candidates[0].score, 3), *about])
    write_csv(folder / INDEX, ["sheet", "messages", "best_score", "worksheet", "item_id", "problem"], index)


def _row(candidate: Candidate, judgements: Mapping[Message, tuple[bool, str]] | None) -> list[object]:
    message = candidate.message
    judged = () if judgements is None else judgements.get(message, (None, "not judged"))
    numbers = [round(getattr(candidate, name), 3) for name in ("score", *WEIGHTS)]
    problem = message.problem and message.problem.text
    return ["", message.text, message.reply, *judged, *numbers, message.lesson, message.line + 1, problem]
