"""`posr data`: download a public data set."""

import argparse
from pathlib import Path

from posr_dspy.cli.console import progress, say
from posr_dspy.readers.download import download_lessonlink


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=["lessonlink"], help="the data set")
    parser.add_argument(
        "--out", type=Path, default=Path("data/lessonlink"), metavar="DIR", help="default: data/lessonlink"
    )
    parser.add_argument("--archive", metavar="URL_OR_FILE", help="a copy of the repository's .tar.gz to use")


def execute(arguments: argparse.Namespace) -> int:
    with progress("Downloading LessonLink") as advance:
        folder = download_lessonlink(arguments.out, arguments.archive, advance)
    say(
        "LessonLink is by Wang, Wirawarn, Lam, Khattab and Demszky (Findings of EMNLP 2024), under "
        "CC BY-NC 4.0: no commercial use. Do not try to identify anyone in it.\n"
        "The splits are train, test and dev. Dev is a third of test, not a set apart from it."
    )
    print(folder)
    return 0
