"""`posr demo`."""

import argparse
from pathlib import Path

from posr_dspy.cli.console import say
from posr_dspy.cli.run import show_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("posr-demo"), metavar="DIR", help="the folder (default: posr-demo)"
    )


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.demo import LESSON, WORKSHEET
    from posr_dspy.running.run import run

    status = show_run(run(LESSON, WORKSHEET, arguments.out), "lesson")
    say("For a lesson of your own: posr run LESSON.vtt --worksheet WORKSHEET.pdf --out results")
    return status
