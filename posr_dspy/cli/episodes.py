"""`posr episodes`: score the episode tagger on labelled lessons, or compile it."""

import argparse
from pathlib import Path

from posr_dspy.cli.console import progress, say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.study_output import print_figures
from posr_dspy.compiling.search.options import OPTIMIZERS
from posr_dspy.core.errors import OutputError, UsageError

_SEARCH_OPTIONS = ("optimizer", "metric_calls", "demos", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", type=Path, nargs="+", metavar="RUN_DIR", help="runs of lessons that have an episode column")
    add("--tagger", type=Path, metavar="FILE", help="a compiled tagger (default: the built-in one)")
    add("--json", action="store_true", help="print the scores as JSON")
    add = parser.add_argument_group("compiling").add_argument
    add("--out", type=Path, metavar="FILE", help="optimise the prompt, and save the tagger here")
    add("--optimizer", metavar="O", help=f"{', '.join(OPTIMIZERS)} (default: gepa)")
    add("--metric-calls", type=int, metavar="N", help="about how many passages to score")
    add("--demos", type=int, metavar="N", help="save N demonstrations, and so transcript text, in the tagger")
    add("--seed", type=int, metavar="N")
    add_lm_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.analysis.tutors.tagger import load_tagger
    from posr_dspy.compiling.tagger import TaggerCompiler
    from posr_dspy.evaluation.episodes import evaluate_tagger
    from posr_dspy.lm.model import Model
    from posr_dspy.running.episodes import read_run_with_episodes

    options = {name: value for name in _SEARCH_OPTIONS if (value := getattr(arguments, name)) is not None}
    if (settings := model_settings(arguments)) is None:
        raise UsageError("The tagger needs a language model. Name one with --lm.")
    if options and not arguments.out:
        raise UsageError("Compiling needs a file for the result. Give one with --out.")
    if arguments.out and arguments.out.exists():
        raise OutputError(f"{arguments.out}: this exists. Give --out another name.")
    tagger = load_tagger(arguments.tagger)
    lessons = [pair for run in arguments.runs for pair in read_run_with_episodes(run)]

    if arguments.out:
        compiler = TaggerCompiler(tagger, lessons, settings, **options)
        if arguments.dry_run:
            print(f"An estimate; no model was called. {compiler.forecast().total.describe(len(lessons))}")
            return 0
        with progress("Compiling") as advance:
            compiled, outcome = compiler.run(advance)
        compiled.save(arguments.out)
        print(outcome.describe("passage"))
        private = (
            " It holds transcript text: share it as you would the lessons." * compiled.holds_transcript_text
        )
        say(f"{outcome.usage.describe(len(lessons))}\nSaved {arguments.out}.{private}")
        return 0

    unseen = [pair for pair in lessons if pair[0].transcript.fingerprint not in tagger.trained_on]
    if not unseen and lessons:
        raise UsageError("The tagger was compiled on all of these lessons. Score it on others.")
    if len(unseen) < len(lessons):
        say(f"Lessons left out because the tagger was compiled on them: {len(lessons) - len(unseen)}.")
    with Model(settings).active() as model:
        figures = evaluate_tagger(tagger, unseen)
    say(model.usage.describe(len(unseen)))
    if arguments.dry_run:
        say("That was a dry run: no model was called.")
        return 0
    print_figures(figures, "episode", arguments.json)
    return 1 if figures["all"]["failed"] else 0
