"""`posr eval`: score methods, saved programs or prediction files against labelled lessons."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import get_args

from posr_dspy.cli.console import print_table, progress
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.program_options import add_program_options, method_settings
from posr_dspy.cli.reading_options import add_reading_options, reading_options
from posr_dspy.cli.scores import print_errors, print_scores, say_caveats
from posr_dspy.core.errors import UsageError
from posr_dspy.core.files import require_not_input
from posr_dspy.evaluation.evaluator import Split, evaluate, read_split
from posr_dspy.evaluation.predictions import evaluate_predictions
from posr_dspy.evaluation.results import Evaluation, write_lesson_rows
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.methods.local.module import Local
from posr_dspy.methods.registry import settings_of
from posr_dspy.metrics import Formulas
from posr_dspy.programs.program import Program, load_program, open_program
from posr_dspy.readers.datasets import dataset_domain
from posr_dspy.running.outcomes import default_method, model_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="labelled lessons, in a folder of splits")
    add("--split", default="dev", metavar="NAME", help="the split to score (default: dev)")
    add("--predictions", type=Path, action="append", default=[], metavar="DIR", help="score these files")
    add("--adapt", action="store_true", help="let local and review learn from the split's unlabelled talk")
    add("--workers", type=int, metavar="N", help="lessons worked on at once")
    add(
        "--formulas",
        choices=get_args(Formulas),
        default="published",
        help="Pk and WindowDiff as behind the paper's tables (the default), or as in its text",
    )
    add("--rows", type=Path, metavar="FILE", help="write a CSV with a row for each method and lesson")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--json", action="store_true", help="print {METHOD: {METRIC: mean}} and nothing else")
    output("--errors", action="store_true", help="also show the bigrams that mark false boundaries")
    add_program_options(parser, several=True)
    add_lm_options(parser)
    add_reading_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    model = model_settings(arguments)
    if arguments.dry_run and (model is None or arguments.rows or arguments.errors):
        raise UsageError("--dry-run only estimates a model's cost. Give --lm, and no --rows or --errors.")
    inputs = [arguments.data, arguments.lm_config, *arguments.predictions, *(arguments.program or [])]
    require_not_input(arguments.rows, inputs, "--rows")
    lessons = read_split(arguments.data, arguments.split, reading_options(arguments))
    with redirect_stdout(sys.stderr):  # A user's module or a library may print.
        evaluations = _evaluate_all(arguments, lessons, model)
    for evaluation in evaluations:
        say_caveats(evaluation)
    first = evaluations[0]
    if arguments.json:
        numbers = {
            each.method: each.expense()
            if arguments.dry_run
            else each.summary(None if each is first else first)
            for each in evaluations
        }
        print(json.dumps(numbers, indent=1))
    elif arguments.dry_run:
        rows = [[each.method, each.usage.describe(len(lessons))] for each in evaluations]
        print_table(["Method", "Estimate"], rows)
    else:
        for evaluation in evaluations:
            print_scores(evaluation, first)
            if arguments.errors:
                print_errors(evaluation, lessons)
    if arguments.rows:
        write_lesson_rows(arguments.rows, evaluations)
    return int(any(evaluation.failed for evaluation in evaluations))


def _evaluate_all(
    arguments: argparse.Namespace, lessons: Split, model: ModelSettings | None
) -> list[Evaluation]:
    programs = _programs(arguments, model)
    adaptable = {name for name, program in programs.items() if any(program.named_sub_modules(Local))}
    if arguments.adapt and not adaptable:
        raise UsageError("Only local and review can adapt. Choose one of them, or leave out --adapt.")
    for program in programs.values():
        model_for(program, model)  # A missing model is reported before the other methods take their time.
    ready_made = [evaluate_predictions(path, lessons, arguments.formulas) for path in arguments.predictions]
    budget = Budget(model.max_cost) if model else None
    evaluations = []
    for name, program in programs.items():
        with progress(name) as advance:
            evaluation = evaluate(
                program,
                lessons,
                model=model,
                budget=budget,
                adapt=arguments.adapt and name in adaptable,
                workers=arguments.workers,
                formulas=arguments.formulas,
                progress=advance,
            )
        evaluations.append(evaluation.model_copy(update={"method": name}))
    return evaluations + ready_made


def _programs(arguments: argparse.Namespace, model: ModelSettings | None) -> dict[str, Program]:
    """Each goes by its method's name, or by its file's when that is taken."""
    saved = {path: open_program(path, trust=arguments.trust_program) for path in arguments.program or []}
    methods = list(arguments.method or [])
    if not (methods or saved or arguments.predictions):
        methods = [default_method(model is not None)]
    # As with `posr run`, `--method local --program FILE` is one method: the program in that file.
    order = list(methods)
    for program in saved.values():
        if program.method in methods:
            methods.remove(program.method)

    settings = method_settings(arguments)
    if unused := set(settings).difference(*map(settings_of, methods)):
        raise UsageError(f"No --method has the setting {min(unused)!r}, and a saved program keeps its own.")
    domain = dataset_domain(arguments.data)
    programs = {
        name: load_program(
            name, domain, **{key: settings[key] for key in settings.keys() & settings_of(name)}
        )
        for name in methods
    }
    for path, program in saved.items():
        programs[str(path) if program.method in programs else program.method] = program
    return {name: programs[name] for name in [*order, *programs]}
