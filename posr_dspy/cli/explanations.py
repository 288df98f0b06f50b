"""`posr explanations`: mine tutors' messages for reusable explanations."""

import argparse
from itertools import chain
from pathlib import Path

from posr_dspy.analysis.explanations.classifier import ENCODER_NAMES, OFFLINE_ENCODER
from posr_dspy.analysis.explanations.mining import mine_explanations
from posr_dspy.analysis.explanations.plots import draw_plots, require_plots
from posr_dspy.analysis.explanations.sheets import (
    INDEX,
    PER_PROBLEM,
    require_no_sheets,
    shortlist,
    write_sheets,
)
from posr_dspy.cli.console import say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.study_output import print_figures
from posr_dspy.core.errors import UsageError
from posr_dspy.readers.studies.bank import read_bank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", type=Path, nargs="*", metavar="RUN_DIR", help="folders that `posr run` wrote")
    add("--bank", type=Path, metavar="PATH", help="written explanations: a table, a text file or a folder")
    add("--out", type=Path, metavar="DIR", help="a new folder for the review sheets")
    encoders = ", ".join([f"{OFFLINE_ENCODER} (the default)", *ENCODER_NAMES])
    add("--encoder", default=OFFLINE_ENCODER, metavar="NAME", help=f"{encoders}, or a model's name or folder")
    add("--published", action="store_true", help="the paper's method alone, on all of the tutors' messages")
    add("--components", type=int, metavar="N", help="of PCA (default: the number at the elbow)")
    add(
        "--top", type=int, default=PER_PROBLEM, metavar="N", help="messages on a sheet (default: %(default)s)"
    )
    add("--plots", action="store_true", help="also draw elbow.svg and projection.svg")
    add("--data", type=Path, metavar="DIR", help="instead, score both methods on MathDial")
    add("--json", action="store_true", help="print those scores as JSON")
    add_lm_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    mining = [arguments.runs, arguments.bank, arguments.out]
    if arguments.data and not any([*mining, arguments.plots, arguments.lm, arguments.components]):
        from posr_dspy.evaluation.explanations import measure_mining

        print_figures(measure_mining(arguments.data, arguments.encoder), "method", arguments.json)
        return 0
    if arguments.data or arguments.json or not all(mining):
        raise UsageError(
            "Give RUN_DIR, --bank and --out. To score on MathDial, give only --data and --encoder."
        )
    return _mine(arguments)


def _mine(arguments: argparse.Namespace) -> int:
    from posr_dspy.running.reading import read_run

    require_no_sheets(arguments.out)
    if arguments.plots:
        require_plots()
    model = None
    if settings := model_settings(arguments):
        from posr_dspy.lm.model import Model

        model = Model(settings)
    bank = read_bank(arguments.bank)
    mined = mine_explanations(
        chain.from_iterable(map(read_run, arguments.runs)),
        bank,
        encoder=arguments.encoder,
        published=arguments.published,
        components=arguments.components,
    )
    sheets = shortlist(mined.candidates, arguments.top)
    messages = [candidate.message for sheet in sheets for candidate in sheet]
    say(f"Ranked {len(mined.ranked):,} messages against {len(bank):,} explanations.")

    judgements = None
    if model:
        from posr_dspy.analysis.explanations.judge import judge_messages

        with model.active():
            judgements = judge_messages(messages)
        say(model.usage.describe(len({candidate.message.lesson for candidate in mined.ranked})))
    if arguments.dry_run:
        say("That was a dry run: no model was called, and nothing was written.")
        return 0
    write_sheets(arguments.out, sheets, judgements)
    if arguments.plots:
        draw_plots(mined.elbow, arguments.out)
    say(f"Wrote {len(messages):,} messages on {len(sheets):,} sheets. Start at {arguments.out / INDEX}.")
    if judgements is not None and (unjudged := len(set(messages) - judgements.keys())):
        say(f"The model gave no usable reply about {unjudged} of them. They are marked as not judged.")
        return 1
    return 0
