"""`posr report`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from posr_dspy.cli.console import progress, say

if TYPE_CHECKING:
    from posr_dspy.running.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        type=Path,
        metavar="RUN_DIR",
        help="a run's folder, with any corrections in its corrections/",
    )
    add("--groups", type=Path, metavar="TABLE", help="a lesson column, and others to group by, such as tutor")
    add("--group-by", metavar="COLUMN", help="open the page grouped by this column of the inputs or groups")
    add("--summary", action="store_true", help="write summary.html, with nothing that was said, for sharing")
    add("--workers", type=int, metavar="N", help="how many processes to use")


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.running.report import report

    with progress("Reporting") as show_progress:
        written = report(
            arguments.folder,
            groups=arguments.groups,
            group_by=arguments.group_by,
            summary=arguments.summary,
            workers=arguments.workers,
            progress=show_progress,
        )
    return tell_report(written)


def tell_report(written: "Report") -> int:
    """Returns the exit status."""
    for problem in written.problems:
        say(problem)
    if written.ungrouped:
        say(f"Lessons missing from the groups: {len(written.ungrouped):,}, such as {written.ungrouped[0]}.")
    if written.corrected:
        say(f"Lessons with your corrections: {len(written.corrected):,}.")
    say(f"Open {written.path} in a browser.")
    return int(bool(written.problems))
