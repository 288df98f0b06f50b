"""The program that a search leaves."""

from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.outcome import Outcome
from posr_dspy.compiling.search.trials import with_prompts
from posr_dspy.compiling.split import Split
from posr_dspy.programs.file import Provenance
from posr_dspy.programs.program import Program


def resulting_program(
    start: Program, outcome: Outcome, split: Split, options: SearchOptions, metric: str, data: str | None
) -> Program:
    """A copy of `start` with the prompts that are kept, and the record of where they came from."""
    learned_from = {lesson.transcript.fingerprint for lesson in split.seen if outcome.changed}
    price = options.token_price
    program: Program = with_prompts(start, outcome.prompts)
    program.provenance = Provenance(
        optimizer=options.optimizer,
        metric=f"{metric}, less {price:g} for each 1,000 tokens" if price else metric,
        seed=options.seed,
        scores=outcome.scores,
        data=data,
        lessons=tuple(sorted(learned_from.union(start.provenance.lessons))),
    )
    return program
