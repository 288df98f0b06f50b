"""`posr run`."""

import argparse
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from posr_dspy.cli.console import progress, say
from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.cli.program_options import add_program_options, chosen_program
from posr_dspy.cli.reading_options import (
    add_reading_options,
    add_reference_options,
    chosen_reference,
    reading_options,
)
from posr_dspy.cli.report import tell_report
from posr_dspy.core.errors import UsageError
from posr_dspy.core.files import require_not_input
from posr_dspy.lm.usage import counted

if TYPE_CHECKING:
    from posr_dspy.core.reference import Domain
    from posr_dspy.running.manifest import Entry
    from posr_dspy.running.run import Run, StageProgress

MOST_SHOWN_WHOLE = 3
MOST_LISTED = 20
MOST_NAMED_ALIKE = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("transcripts", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    add_reference_options(parser, required=True)
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add("--adapt", action="store_true", help="first learn from all these lessons how the items are spoken of")
    add("--save-program", type=Path, metavar="FILE", help="keep the adapted program, for --program later")
    add("--workers", type=int, metavar="N", help="processes, or calls at once to a language model")
    add("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")
    add_program_options(parser)
    add_lm_options(parser, batch=True)
    add_reading_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.running.run import run

    reference, domain = chosen_reference(arguments)
    assert reference is not None
    require_not_input(arguments.save_program, [arguments.program], "--save-program")
    model = model_settings(arguments)
    program = chosen_program(arguments, domain, model is not None)
    if model and not program.uses_lm:
        if arguments.batch_out or arguments.batch_in:
            raise UsageError(f"The method {program.method} makes no requests for a batch file. Use review.")
        say(f"The method {program.method} uses no language model, so {model.name} is not called.")
    with _failures() as tell_failure, _stages() as show_progress, _second_interrupt_ends(program.uses_lm):
        done = run(
            arguments.transcripts,
            reference,
            arguments.out,
            program=program,
            model=model,
            options=reading_options(arguments),
            adapt=arguments.adapt,
            save_program=arguments.save_program,
            workers=arguments.workers,
            scheduler=arguments.scheduler,
            dry_run=arguments.dry_run,
            progress=show_progress,
            on_failure=tell_failure,
        )
    if done.report is None:
        _print_estimate(done, arguments.max_cost)
        return int(bool(done.failures))
    status = show_run(done, program.domain)
    if arguments.batch_out:
        requests = counted(done.batch_requests, "request")
        say(f"{arguments.batch_out} has {requests}. Give the replies to --batch-in.")
    return status


def show_run(done: "Run", domain: "Domain") -> int:
    """Print the segments of a few lessons, or a line for each of many. Returns the exit status."""
    from posr_dspy.cli.segment_tables import print_lessons, print_segments
    from posr_dspy.running.reading import read_run

    names = [name for name, entry in done.lessons.items() if entry.has_result]
    shown = [] if done.report is None or done.report.problems else read_run(done.folder, names[:MOST_LISTED])
    if len(names) <= MOST_SHOWN_WHOLE:
        for lesson, segmentation in shown:
            print_segments(lesson, segmentation, domain)
    elif shown:
        print_lessons(shown, len(names), domain)
    counts = Counter(entry.status for entry in done.lessons.values())
    others = {
        "of them from before": done.reused,
        "kept as unreviewed drafts": counts["unreviewed"],
        "waiting for batch replies": counts["waiting"],
        "failed": counts["failed"],
        "more in the folder from earlier runs": done.earlier,
    }
    details = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    say(f"{counts['done']:,} of {len(done.lessons):,} done{details}.")
    if done.usage.calls:
        say(done.usage.describe(len(done.lessons) - done.reused))
    troubled = tell_report(done.report) if done.report and (names or done.earlier) else 0
    return int(troubled or bool(done.failures))


def _print_estimate(done: "Run", max_cost: float | None) -> None:
    left = len(done.lessons) - done.reused - len(done.failures)
    estimate = done.usage.describe(left) if done.usage.calls else "no calls to a language model, and no cost."
    print(f"Estimate for the {left:,} of {len(done.lessons):,} lessons still to do: {estimate}")
    if max_cost is not None and (done.usage.cost or 0) > max_cost:
        say("That is more than --max-cost, so the run would stop before the end.")
    say("Nothing was sent or written.")


@contextmanager
def _failures() -> Iterator[Callable[[str, "Entry"], None]]:
    """Name lessons as they fail. A dead server fails them all alike, so the rest are only counted."""
    reasons: Counter[str] = Counter()

    def tell(name: str, entry: "Entry") -> None:
        reason = f"{'kept as an unreviewed draft' if entry.has_result else 'failed'}. {entry.error}"
        reasons[reason] += 1
        if reasons[reason] <= MOST_NAMED_ALIKE:
            say(f"{name}: {reason}")

    yield tell
    for reason, count in reasons.items():
        if count > MOST_NAMED_ALIKE:
            say(f"{counted(count - MOST_NAMED_ALIKE, 'more lesson')}: {reason}")


@contextmanager
def _stages() -> Iterator["StageProgress"]:
    """One bar at a time, named after the stage."""
    with ExitStack() as stack:
        bars = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(progress(stage))
            bars[stage](done, total)

        yield show


@contextmanager
def _second_interrupt_ends(has_calls: bool) -> Iterator[None]:
    """The first Ctrl-C waits for the lessons under way, whose calls are paid for. The second does not."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if has_calls:  # Not through `print`, which the signal may have interrupted.
            os.write(2, b"\nWaiting for the lessons under way. Press Ctrl-C again to stop at once.\n")
        raise KeyboardInterrupt

    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)
