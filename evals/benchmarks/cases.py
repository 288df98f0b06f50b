"""Inputs of each size, made from LessonLink's dev lessons."""

import csv
import io
import random
import re
import shutil
from functools import cached_property
from itertools import count, cycle, islice

from posr_dspy.core.files import write_csv, write_text
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.readers.datasets import read_dataset
from posr_dspy.running.run import run
from tests.synthetic import write_lesson

ONE_LESSON = ("ten lines", "usual", "ten hours", "500 items")
SIZES = (*ONE_LESSON, "180 lessons", "3,000 lessons", "own data")


class Case:
    """A data folder with a `dev` split and its worksheets."""

    def __init__(self, folder, lessonlink):
        self.lessonlink = lessonlink
        self.data, self.transcripts, self.worksheets = folder, folder / "dev", folder / "ocr"
        self._numbers = count()

    @cached_property
    def lessons(self):
        return read_dataset(self.data, "dev")

    @property
    def file(self):
        return next(self.transcripts.iterdir())

    @cached_property
    def bank(self):
        """Stands in for written explanations: the worksheets' problems."""
        texts = {item.text for lesson in self.lessons for item in lesson.reference.items}
        write_csv(path := self.fresh().with_suffix(".csv"), ["explanation"], zip(sorted(texts)))
        return path

    def fresh(self):
        """A path that nothing has been written to."""
        return self.data.with_name(f"{self.data.name}-out{next(self._numbers)}")

    @property
    def finished(self):
        """A folder with the results of the default run: the one that was timed, if there is one."""
        if not self.default_out.exists():
            run(self.transcripts, self.worksheets, self.default_out)
        return self.default_out

    @property
    def default_out(self):
        return self.data.with_name(f"{self.data.name}-default")


class Cases(dict):
    """Each size by name, written when first asked for."""

    def __init__(self, lessonlink, scratch):
        self.lessonlink, self.scratch = lessonlink, scratch
        self.dev = read_dataset(lessonlink, "dev")
        by_length = sorted(self.dev, key=lambda lesson: len(lesson.transcript))
        self.usual = next(
            lesson
            for lesson in by_length[len(by_length) // 2 :]
            if len({segment.link.item_id for segment in lesson.gold.segments}) > 5
        )

    def __missing__(self, size):
        case = self[size] = Case(self.scratch / re.sub(r"\W", "", size), self.lessonlink)
        number, _, unit = size.replace(",", "").partition(" ")
        if unit == "lessons":
            self._write_copies(case, int(number))
            return case
        if size == "own data":
            rng = random.Random(0)
            trial = [
                (n // 10, n % 10, rng.choice(["control", "hint"]), rng.randint(0, 1)) for n in range(10_000)
            ]
            write_csv(case.data / "trial.csv", ["student", "problem", "condition", "outcome"], trial)
            return case
        lesson = self.usual
        if size == "ten lines":
            start = next(segment.start for segment in lesson.gold.segments if segment.link.item_id)
            lesson = lesson.cut(max(start - 3, 0), max(start - 3, 0) + 10)
        elif size == "ten hours":
            lesson = _repeated(lesson, 10)
        elif unit == "items":
            lesson = lesson.model_copy(update={"reference": self._padded(lesson.reference, int(number))})
        write_lesson(case.transcripts / "lesson.csv", lesson)
        for item in lesson.reference.items:
            write_text(case.worksheets / lesson.reference.name / f"problem{item.id}.txt", item.text)
        return case

    def _write_copies(self, case, total):
        """The files as they are, but for a word in the first line, so that no copy is known as one."""
        shutil.copytree(self.lessonlink / "ocr", case.worksheets, copy_function=shutil.copyfile)
        case.transcripts.mkdir()
        originals = [path.read_text(encoding="utf-8") for path in sorted(self.lessonlink.glob("dev/*.csv"))]
        for number, text in enumerate(islice(cycle(originals), total)):
            rest = io.StringIO(text)
            header, first = islice(csv.reader(rest), 2)
            first[header.index("text")] += f" copy{number}"
            with (case.transcripts / f"lesson{number}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows([header, first])
                file.write(rest.read())

    def _padded(self, reference, total):
        """Other worksheets' problems fill the list, with other numbers in them each time round."""
        texts = {item.text: None for lesson in self.dev for item in lesson.reference.items}
        others = cycle(text for text in texts if text not in {item.text for item in reference.items})
        extra = [
            Item(id=str(1000 + n), text=re.sub(r"\d+", lambda m, n=n: str(int(m[0]) + n), text))
            for n, text in enumerate(islice(others, total - len(reference)))
        ]
        return Reference(name=reference.name, items=[*reference.items, *extra])


def _repeated(lesson, times):
    lines, length = lesson.transcript.lines, lesson.transcript.lines[-1].end + 5
    later = [
        line.model_copy(update={"start": line.start + n * length, "end": line.end + n * length})
        for n in range(times)
        for line in lines
    ]
    labels = Segmentation.from_lines(lesson.gold.line_links * times)
    return lesson.model_copy(update={"transcript": Transcript(lines=later), "labels": labels, "table": None})
