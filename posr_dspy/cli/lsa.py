"""`posr lsa`: measure TF-IDF, LSA and Feature LSA on a test collection."""

import argparse
from pathlib import Path

from posr_dspy.cli.study_output import print_figures
from posr_dspy.evaluation.lsa import DEPTH, measure_lsa
from posr_dspy.methods.lsa.space import DIMENSIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="judged documents, or dialogues with acts")
    add("--dimensions", type=int, default=DIMENSIONS, metavar="K", help="of the space (default: %(default)s)")
    add(
        "--depth",
        type=int,
        default=DEPTH,
        metavar="N",
        help="documents read for recall (default: %(default)s)",
    )
    add("--split", default="test", metavar="NAME", help="the dialogues to tag (default: %(default)s)")
    add("--json", action="store_true", help="print {METHOD: {FIGURE: value}}")


def execute(arguments: argparse.Namespace) -> int:
    figures = measure_lsa(arguments.data, arguments.dimensions, arguments.depth, arguments.split)
    print_figures(figures, "method", arguments.json)
    return 0
