"""`posr tables`: the POSR paper's tables 2, 3, 4 and 7, beside the published figures."""

import argparse
from pathlib import Path

from posr_dspy.cli.console import print_table, say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.scores import say_caveats
from posr_dspy.core.errors import UsageError
from posr_dspy.evaluation.evaluator import read_split
from posr_dspy.evaluation.tables import PARTS, paper_tables
from posr_dspy.programs.program import open_program
from posr_dspy.readers.datasets import read_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--data",
        type=Path,
        required=True,
        metavar="DIR",
        help="LessonLink; methods learn from its train split",
    )
    add("--split", default="dev", metavar="NAME", help="the split to score (default: dev)")
    add(
        "--only",
        action="append",
        choices=PARTS,
        metavar="NAME",
        help=f"any of {', '.join(PARTS)}; may be repeated",
    )
    add(
        "--program",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="use this instead of fitting",
    )
    add("--markdown", action="store_true", help="print the tables as Markdown")
    add_lm_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    if arguments.dry_run:
        raise UsageError("A dry run has no scores to tabulate. Estimate the cost with `posr eval --dry-run`.")
    lessons = read_split(arguments.data, arguments.split)
    tables = paper_tables(
        read_dataset(arguments.data, "train"),
        lessons,
        only=arguments.only or PARTS,
        fitted=[open_program(path) for path in arguments.program],
        model=model_settings(arguments),
        tell=say,
    )
    print(
        f"Mean ± standard deviation over {len(lessons)} lessons. The paper's are over its 270 test lessons.\n"
    )
    for table in tables:
        if arguments.markdown:
            rows = [table.columns, ["---"] * len(table.columns), *table.rows]
            print(f"### {table.title}\n", *(f"| {' | '.join(row)} |" for row in rows), "", sep="\n")
        else:
            print_table(table.columns, table.rows, table.title)
    failing = {each.method: each for table in tables for each in table.evaluations if each.failed}
    for evaluation in failing.values():
        say_caveats(evaluation)
    return int(bool(failing))
