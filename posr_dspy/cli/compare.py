"""`posr compare`: compare two groups of tutors, problem by problem."""

import argparse
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

from posr_dspy.analysis.tutors.comparison import ALL, Comparison, Segmented, compare_tutors
from posr_dspy.analysis.tutors.groups import group_by
from posr_dspy.cli.console import print_table, say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.study_output import MEAN_COLUMNS, mean_cells, p_value, with_interval
from posr_dspy.core.errors import UsageError
from posr_dspy.readers.studies.scores import read_scores
from posr_dspy.running.episodes import read_run_with_episodes
from posr_dspy.stats.chi_squared import ShareDifference


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "runs",
        type=Path,
        nargs="+",
        metavar="RUN_DIR",
        help="a run's folder for each group, or any with --by",
    )
    add("--by", metavar="COLUMN", help="group the lessons by a column such as tutor")
    add(
        "--between", nargs="+", default=(), metavar="VALUE", help="two of its values, or one against the rest"
    )
    add(
        "--scores",
        type=Path,
        metavar="TABLE",
        help="columns: lesson, pretest, posttest, and optionally problem",
    )
    add("--out-of", type=float, default=1, metavar="N", help="full marks in that table (default: 1)")
    add("--tagger", type=Path, metavar="FILE", help="a compiled episode tagger, for use with --lm")
    add("--json", action="store_true", help="print JSON")
    add_lm_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    scores = read_scores(arguments.scores, arguments.out_of) if arguments.scores else []
    groups = _groups(arguments)
    if settings := model_settings(arguments):
        from posr_dspy.analysis.tutors.tagger import load_tagger, tag_episodes
        from posr_dspy.lm.model import Model

        # A fault in the labels or scores should come to light before anything is paid for.
        groups = {name: list(lessons) for name, lessons in groups.items()}
        compare_tutors(groups, scores)
        tag = partial(tag_episodes, tagger=load_tagger(arguments.tagger))
        with Model(settings).active() as model:
            comparison = compare_tutors(groups, scores, tag)
        say(model.usage.describe(sum(1 for _ in chain(*groups.values()))))
        if arguments.dry_run:
            say("That was a dry run: no model was called.")
            return 0
    elif arguments.tagger:
        raise UsageError("--tagger needs a language model. Name one with --lm.")
    else:
        comparison = compare_tutors(groups, scores)

    if arguments.json:
        print(json.dumps(asdict(comparison), indent=1))
    else:
        shared = [
            name for name, tests in comparison.means.items() if name != ALL and all(tests["turns"].counts)
        ]
        # The summary comes last, where a terminal leaves it in view.
        print_comparison(comparison, [*shared, ALL])
        if alone := len(comparison.means) - len(shared) - 1:
            say(f"Problems of one group alone, which count in the summary and are listed by --json: {alone}.")
    for note in comparison.notes:
        say(note)
    if comparison.untagged:
        say(f"The model gave no usable reply, so these have no episodes: {', '.join(comparison.untagged)}.")
    return 1 if comparison.untagged else 0


def _groups(arguments: argparse.Namespace) -> Mapping[str, Iterable[Segmented]]:
    runs: list[Path] = arguments.runs
    if len({run.resolve() for run in runs}) < len(runs):
        raise UsageError("A run is given twice. Give each folder once.")
    if arguments.by:
        return group_by(
            chain.from_iterable(map(read_run_with_episodes, runs)), arguments.by, arguments.between
        )
    if len(runs) != 2 or arguments.between:
        raise UsageError("Give a run's folder for each of two groups, or name a column with --by.")
    names = [run.resolve().name for run in runs]
    return {
        name if len(set(names)) == 2 else str(run): read_run_with_episodes(run)
        for name, run in zip(names, runs, strict=True)
    }


def print_comparison(comparison: Comparison, problems: Iterable[str]) -> None:
    for problem in problems:
        title = "All problems: each lesson's mean per problem" if problem == ALL else f"Problem {problem}"
        sides = [f"{group} (lessons)" for group in comparison.groups]
        rows = [[measure, *mean_cells(test)] for measure, test in comparison.means[problem].items()]
        print_table(["measure", *sides, *MEAN_COLUMNS], rows, title)
        if shares := comparison.shares.get(problem):
            columns = ["share", *comparison.groups, "chi-squared", "p", "phi", "odds ratio [95%]"]
            print_table(columns, [[kind, *_share_cells(test)] for kind, test in shares.items()])


def _share_cells(test: ShareDifference) -> list[object]:
    sides = [None if yes + no == 0 else f"{yes:g} of {yes + no:g}" for yes, no in test.counts]
    ratio = with_interval(test.odds_ratio, test.odds_ratio_interval)
    return [*sides, test.chi_squared, p_value(test.p), test.phi, ratio]
