"""What a search found, and whether it is really better."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from posr_dspy.compiling.search.task import Prompts
from posr_dspy.compiling.search.trials import Trial
from posr_dspy.lm.usage import Usage, counted
from posr_dspy.stats.bootstrap import Estimate, paired_difference

ENOUGH_EXAMPLES = 5
"""With fewer, even a gain on every example is too often chance, and a bootstrap interval is too narrow."""


@dataclass(frozen=True)
class Outcome:
    """`before` and `after` pair `start` with `found` on the first held-out examples, as a rule all of them.

    `stopped` says why the search ended early, if it did.
    """

    start: Prompts = field(repr=False)
    found: Prompts = field(repr=False)
    before: Sequence[Trial] = field(repr=False)
    after: Sequence[Trial] = field(repr=False)
    candidates: int
    usage: Usage
    stopped: str | None

    @cached_property
    def gain(self) -> Estimate | None:
        """The mean of `after` less `before`. None when the money ran out before any comparison."""
        before, after = ([trial.score for trial in trials] for trials in (self.before, self.after))
        return paired_difference(after, before) if before else None

    @property
    def changed(self) -> bool:
        """Whether what was found is kept. It is not when it did no better than the start."""
        return self.found != self.start and (self.gain is None or self.gain.mean > 0)

    @property
    def improved(self) -> bool:
        """Whether the gain is more than chance would give."""
        gain = self.gain
        return self.changed and gain is not None and gain.count >= ENOUGH_EXAMPLES and gain.excludes_zero

    @property
    def all_failed(self) -> bool:
        """Whether the comparison got no usable reply at all."""
        return bool(self.before) and all(trial.prediction is None for trial in [*self.before, *self.after])

    @property
    def prompts(self) -> Prompts:
        return self.found if self.changed else self.start

    @property
    def scores(self) -> dict[str, float]:
        """On the held-out examples: the start's score, the kept prompts' score, and the gain's interval."""
        if self.gain is None:
            return {}
        before = fmean(trial.score for trial in self.before)
        scores = {"held_out": self.gain.count, "before": before, "after": before}
        if self.changed:
            scores["after"] += self.gain.mean
            if self.gain.low is not None and self.gain.high is not None:
                scores |= {"gain_low": self.gain.low, "gain_high": self.gain.high}
        return {name: round(value, 4) for name, value in scores.items()}

    def describe(self, example: str = "example") -> str:
        """The result in plain words. `example` is what to call one."""
        early = f"{self.stopped} " if self.stopped else ""
        if self.found == self.start:
            tried = f"{self.candidates} tried" if self.candidates else "no usable one was proposed"
            return f"{early}No improvement: no candidate did better ({tried}). The starting prompts are kept."
        if (gain := self.gain) is None:
            return f"{early}The best prompts so far are kept. They were not compared, and may be worse."
        interval = "" if gain.low is None else f", 95% interval {gain.low:+.3f} to {gain.high:+.3f}"
        change = f"{gain.mean:+.3f} on {counted(gain.count, f'held-out {example}')}{interval}"
        if not self.changed:
            return f"{early}No improvement: {change}. The starting prompts are kept."
        if self.improved:
            return f"{early}Improved: {change}."
        doubt = (
            "which may be chance"
            if gain.count >= ENOUGH_EXAMPLES
            else f"but it takes {ENOUGH_EXAMPLES} to tell"
        )
        return f"{early}Not proven: {change}, {doubt}. The new prompts are kept."
