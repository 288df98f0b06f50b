"""Invented lessons for the studies' tests, and run folders that hold them."""

from posr_dspy.cli.main import main
from posr_dspy.core.files import write_csv
from posr_dspy.core.lesson import Lesson, Table
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from tests.synthetic import WORKSHEET


def lesson_of(name, rows, reference=WORKSHEET, **tags):
    """A lesson and its segments, from rows of (item id, role, text) with an optional episode label.

    Each line takes ten seconds.
    """
    lines = [
        Line(text=row[2], speaker=row[1], role=row[1], start=10 * n, end=10 * n + 10)
        for n, row in enumerate(rows)
    ]
    labelled = any(len(row) > 3 for row in rows)
    table = Table(columns=["episode"], rows=[row[3:] or ("",) for row in rows]) if labelled else None
    labels = Segmentation.from_lines([Link.from_cell(row[0]) for row in rows])
    lesson = Lesson(
        name=name, transcript=Transcript(lines=lines), reference=reference, table=table, tags=tags
    )
    return lesson, labels


def run_of(folder, pairs):
    """Run the lessons, then correct them to their given segments, so that no model's answers matter."""
    inputs, sheet = folder.with_name(f"{folder.name}-in"), folder.with_name(f"{folder.name}-sheet.csv")
    write_csv(sheet, ["id", "text"], [(item.id, item.text) for item in WORKSHEET.items])
    for lesson, _ in pairs:
        episodes = lesson.table.rows if lesson.table else [("",)] * len(lesson.transcript)
        rows = [
            (line.speaker, line.text, line.start, line.end, *episode, *lesson.tags.values())
            for line, episode in zip(lesson.transcript.lines, episodes, strict=True)
        ]
        write_csv(
            inputs / f"{lesson.name}.csv", ["speaker", "text", "start", "end", "episode", *lesson.tags], rows
        )
    assert main(["run", str(inputs), "--worksheet", str(sheet), "--out", str(folder), "--workers", "1"]) == 0
    for lesson, labels in pairs:
        rows = [(lesson.name, link.cell) for link in labels.line_links]
        write_csv(folder / "corrections" / f"{lesson.name}.csv", ["lesson", "actual_question_id"], rows)
    return str(folder)
