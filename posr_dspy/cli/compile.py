"""`posr compile`: fit a method or optimise its prompts, and save the program."""

import argparse
import tempfile
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from posr_dspy.cli.console import print_table, progress, say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.program_options import add_program_options, chosen_program, method_settings
from posr_dspy.compiling.search.options import OPTIMIZERS, SearchOptions
from posr_dspy.core.errors import ModelError, OutputError, ProgramError, UsageError
from posr_dspy.core.files import require_not_input
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.usage import counted, dollars

if TYPE_CHECKING:
    from posr_dspy.core.lesson import Lesson
    from posr_dspy.core.reference import Domain
    from posr_dspy.programs.program import Program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="a folder with labelled lessons in splits")
    add("--out", type=Path, required=True, metavar="FILE", help="the program file to write")
    add(
        "--split", action="append", metavar="NAME", help="what to learn from; may be repeated (default train)"
    )
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same program (default 0)")
    add_program_options(parser)
    add = parser.add_argument_group("optimising prompts").add_argument
    add(
        "--optimizer",
        metavar="O",
        help=f"{', '.join(OPTIMIZERS)}, or fit for the parts that need no model (default gepa)",
    )
    add(
        "--metric",
        metavar="NAME",
        help="line_srs, time_srs, windowdiff, pk, or a blend such as the default, srs=1,windowdiff=1",
    )
    add("--token-price", type=float, metavar="X", help="the score to take off for each 1,000 tokens")
    calls = SearchOptions.metric_calls
    add("--metric-calls", type=int, metavar="N", help=f"about how many examples to score (default {calls})")
    add(
        "--demos", type=int, metavar="N", help="save N demonstrations, and so transcript text, in the program"
    )
    add("--reflection-lm", metavar="NAME", help="another model to write the instructions")
    add("--workers", type=int, metavar="N", help=f"calls at a time (default {SearchOptions.workers})")
    add_lm_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.readers.datasets import dataset_domain, read_dataset

    splits = dict.fromkeys(arguments.split or ["train"])
    if any(split.lower() == "test" for split in splits):
        raise UsageError("The test split is kept for `posr eval`. Learn from train, or from train and dev.")
    _check_output(arguments)
    model = model_settings(arguments)
    program, optimizing = _starting_program(arguments, dataset_domain(arguments.data), model is not None)
    if optimizing and model is None:
        if not arguments.dry_run:
            raise UsageError(f"Optimising {program.method} needs a language model. Name one with --lm.")
        model = ModelSettings(name="openai/unnamed")  # Calls and tokens can be told of any model.
    lessons = [lesson for split in splits for lesson in read_dataset(arguments.data, split)]
    if not (optimizing and model):
        _fit(arguments, program, lessons)
    elif arguments.dry_run:
        _estimate(arguments, program, lessons, model)
    else:
        _optimize(arguments, program, lessons, model)
    return 0


def _starting_program(
    arguments: argparse.Namespace, domain: "Domain", model_named: bool
) -> tuple["Program", bool]:
    """The program, and whether its prompts are to be optimised. If not, it is to be fitted."""
    from posr_dspy.programs.program import Program, load_program
    from posr_dspy.running.outcomes import default_method

    # A fit starts from nothing, so it can rebuild a built-in program that no longer loads.
    program = (
        chosen_program(arguments, domain, model_named)
        if arguments.program
        else Program(arguments.method or default_method(model_named), domain, **method_settings(arguments))
    )
    optimizing = program.uses_lm if arguments.optimizer is None else arguments.optimizer.lower() != "fit"
    if optimizing and not program.uses_lm:
        raise UsageError(f"The method {program.method} has no prompts to optimise. Leave out --optimizer.")
    if optimizing and not arguments.program:
        program = load_program(program.method, domain, **program.settings)
    return program, optimizing


def _check_output(arguments: argparse.Namespace) -> None:
    """Find out before the work, and not after it, that the result cannot be saved."""
    from posr_dspy.programs.file import read_program_file

    out: Path = arguments.out
    require_not_input(out, [arguments.program], "--out")
    if out.exists() and (out.is_dir() or out.stat().st_size):
        try:
            read_program_file(out)
        except ProgramError:
            raise OutputError(f"{out}: this exists and is not a program. Give --out another name.") from None
    try:
        tempfile.TemporaryFile(dir=next(up for up in out.absolute().parents if up.exists())).close()
    except OSError as error:
        raise OutputError(f"{out}: cannot be written ({error.strerror}). Give --out another place.") from None


def _fit(arguments: argparse.Namespace, program: "Program", lessons: list["Lesson"]) -> None:
    from posr_dspy.compiling.fitting import fit_program

    for option in ("lm", "reflection_lm", "metric", "metric_calls", "token_price", "demos"):
        if getattr(arguments, option) is not None:
            say(f"--{option.replace('_', '-')} is for prompts, and plays no part in fitting.")
    if arguments.dry_run:
        print(f"Would fit {program.method} on {counted(len(lessons), 'lesson')}: 0 calls, 0 tokens, $0.")
        return
    say(f"Fitting {program.method} on {counted(len(lessons), 'lesson')}.")
    fit_program(program, lessons, arguments.seed).save(arguments.out)
    say(f"Saved {arguments.out}. Score it on other lessons with `posr eval --program`.")


def _estimate(
    arguments: argparse.Namespace, program: "Program", lessons: list["Lesson"], model: ModelSettings
) -> None:
    from posr_dspy.compiling.compiler import estimate_compile

    forecast = estimate_compile(program, lessons, model, **_options(arguments, model))
    phases = {
        "Scoring candidates": forecast.search,
        "Proposing instructions": forecast.proposals,
        "Held-out comparison": forecast.comparison,
        "Total": forecast.total,
    }
    print_table(
        ["Phase", "Calls", "Input tokens", "Output tokens", "Cost"],
        [
            [name, f"{use.calls:,}", f"{use.input_tokens:,}", f"{use.output_tokens:,}", dollars(use.cost)]
            for name, use in phases.items()
        ],
        title="An estimate. No model was called.",
    )
    if forecast.total.cost is None:
        say("For dollars, name a model that litellm knows with --lm, or give its --price.")
    elif model.max_cost is not None and forecast.total.cost > model.max_cost:
        say("That is more than --max-cost, so the search would stop early with the best program so far.")


def _optimize(
    arguments: argparse.Namespace, program: "Program", lessons: list["Lesson"], model: ModelSettings
) -> None:
    from posr_dspy.compiling.compiler import compile_program
    from posr_dspy.metrics import METRICS

    say(f"Optimising the prompts of {program.method} on {len(lessons)} lessons.")
    if program.method == "review" and program.trained_on & {one.transcript.fingerprint for one in lessons}:
        say("`local` knows these lessons, so it is first fitted three times more, for fair drafts.")
    with progress("Compiling") as advance:
        compiled = compile_program(program, lessons, model, progress=advance, **_options(arguments, model))
    compiled.program.save(arguments.out)
    outcome, usage = compiled.outcome, compiled.outcome.usage
    if outcome.before:
        titles = {name: metric.title for name, metric in METRICS.items()} | {"failed": "Failed lessons"}
        print_table(
            ["Held-out lessons", "Start", "Found"],
            [[titles[name], value, compiled.after[name]] for name, value in compiled.before.items()],
        )
    print(f"Objective: {compiled.program.provenance.metric}.\n{compiled}")
    say(f"{usage.amounts}. Paid: {dollars(usage.paid)}. Saved {arguments.out}.")
    if outcome.all_failed:
        raise ModelError(f"{model.name} gave no usable reply to any held-out lesson. Use another model.")


def _options(arguments: argparse.Namespace, model: ModelSettings) -> dict[str, Any]:
    names = ["metric", *(field.name for field in fields(SearchOptions))]
    options = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if arguments.reflection_lm:
        options["reflection"] = _reflection_settings(arguments.reflection_lm, model)
    return options


def _reflection_settings(name: str, model: ModelSettings) -> ModelSettings:
    """The price and sizes given for --lm are that model's alone, and its server is its provider's alone."""
    if name == model.name:
        return model
    unset = ["price", "context_tokens", "reply_tokens"]
    if name.partition("/")[0] != model.name.partition("/")[0]:
        unset.append("api_base")
    return ModelSettings.model_validate(dict(model) | dict.fromkeys(unset) | {"name": name})
