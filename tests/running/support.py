"""Inputs, a method with fixed answers, and ways to look at a run's folder."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import dspy

from posr_dspy.cli.main import main
from posr_dspy.core.files import write_text
from posr_dspy.core.segmentation import INFORMAL, Link, Segmentation
from posr_dspy.methods.contract import Method
from tests.synthetic import WORKSHEET, make_lesson, write_lesson

ROOT = Path(__file__).parents[2]
BY_NUMBER = ["--method", "tests.running.support:ByNumber"]


class ByNumber(Method):
    """Follows "number 3". A lesson that opens with RAISE or DIE does that."""

    def __init__(self, pause=0.0):
        super().__init__()
        self.pause = pause

    def forward(self, transcript, reference):
        time.sleep(self.pause)
        first = transcript.lines[0].text
        if first.startswith("RAISE"):
            raise ValueError(first)
        if first.startswith("DIE"):
            os.kill(os.getpid(), signal.SIGKILL)
        links = [INFORMAL]
        for line in transcript.lines:
            named = re.search(r"number (\d)", line.text)
            links.append(Link.to(named[1]) if named else links[-1])
        return dspy.Prediction(segmentation=Segmentation.from_lines(links[1:], None, [0.5] * len(transcript)))


class Site:
    """A folder of lessons, a worksheet and a place for results."""

    def __init__(self, root, count=3):
        self.root, self.inputs, self.sheet, self.out = root, root / "in", root / "sheet.txt", root / "out"
        self.lessons = [make_lesson(seed) for seed in range(count)]
        for lesson in self.lessons:
            write_lesson(self.inputs / f"{lesson.name}.csv", lesson)
        write_text(self.sheet, "\n".join(f"{item.id}. {item.text}" for item in WORKSHEET.items))

    def command(self, *more, inputs=None, out=None):
        words = [
            "run",
            *(inputs or [self.inputs]),
            "--worksheet",
            self.sheet,
            "--out",
            out or self.out,
            *more,
        ]
        return list(map(str, words))

    def run(self, *more, **places):
        return main(self.command(*more, **places))

    def report(self, *more):
        return main(["report", str(self.out), *map(str, more)])

    def lines(self, name):
        return self.out / "lines" / f"{name}.csv"

    @property
    def manifest(self):
        return json.loads((self.out / "run.json").read_text())

    @property
    def statuses(self):
        return {name: entry["status"] for name, entry in self.manifest["lessons"].items()}


def start(arguments, **options):
    """`posr` as a process group of its own, as a terminal would start it."""
    return subprocess.Popen(
        [sys.executable, "-m", "posr_dspy", *arguments],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.002)


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, table, **options):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), **options)
        writer.writeheader()
        writer.writerows(table)


def contents(folder):
    """Every file's bytes, by its path within the folder."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.name != ".lock"}


def versions(folder):
    """What changes when a file is written again, even with the same bytes."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.glob("[!.]*")}
