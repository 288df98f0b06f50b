"""`posr trial`: analyse a randomised trial by intent to treat."""

import argparse
import json
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from posr_dspy.analysis.explanations.trial import analyse_trial
from posr_dspy.cli.console import print_table, say
from posr_dspy.cli.study_output import MEAN_COLUMNS, mean_cells
from posr_dspy.readers.studies.trial import read_trial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "table",
        type=Path,
        metavar="TABLE",
        help="columns: condition, outcome, and optionally student, problem",
    )
    add("--control", metavar="VALUE", help="the condition that the others are compared with")
    add("--condition", metavar="COLUMN", help="the column of assigned conditions, if it has another name")
    add("--outcome", metavar="COLUMN", help="the column of outcomes, if it has another name")
    add("--json", action="store_true", help="print JSON")


def execute(arguments: argparse.Namespace) -> int:
    effects = analyse_trial(
        read_trial(arguments.table, arguments.condition, arguments.outcome), arguments.control
    )
    if arguments.json:
        print(json.dumps([asdict(effect) for effect in effects], indent=1))
    else:
        for (arm, control), of_arm in groupby(effects, lambda effect: (effect.arm, effect.control)):
            rows = [[effect.problem or "all", *mean_cells(effect.test)] for effect in of_arm]
            print_table(["problem", f"{arm} (n)", f"{control} (n)", *MEAN_COLUMNS], rows)
    for effect in effects:
        if effect.problem is None and any(effect.missing):
            in_arm, in_control = effect.missing
            say(f"Left out for want of an outcome: {in_arm} {effect.arm}, {in_control} {effect.control}.")
    return 0
