"""How to search. Importing this is cheap, so that the command line can show the defaults."""

import math
from dataclasses import dataclass

from posr_dspy.core.errors import UsageError

OPTIMIZERS = ("gepa", "mipro", "bootstrap", "simba", "copro")
_CLASS_NAMES = {"miprov2": "mipro", "bootstrapfewshot": "bootstrap"}
MOST_DEMOS = 8


@dataclass(frozen=True)
class SearchOptions:
    """`metric_calls` is about how many examples are scored in the search, whichever the optimiser.

    `demos` above 0 lets examples, and so their text, into the result. BootstrapFewShot learns nothing
    else and takes 3 by default. `token_price` is the score taken off for each 1,000 tokens.
    """

    optimizer: str = "gepa"
    metric_calls: int = 300
    demos: int | None = None
    token_price: float = 0.0
    seed: int = 0
    workers: int = 8

    def __post_init__(self) -> None:
        name = "".join(filter(str.isalnum, self.optimizer.lower()))
        name = _CLASS_NAMES.get(name, name)
        if name not in OPTIMIZERS:
            raise UsageError(f"There is no optimiser {self.optimizer!r}. Use {', '.join(OPTIMIZERS)}.")
        object.__setattr__(self, "optimizer", name)
        if self.demos and name in ("gepa", "copro"):
            raise UsageError(f"{name} changes instructions only. For --demos use bootstrap, mipro or simba.")
        for option, value, least, most in (
            ("--metric-calls", self.metric_calls, 10, 10**6),
            ("--demos", self.demo_count, int(name == "bootstrap"), MOST_DEMOS),
            ("--token-price", self.token_price, 0, 1),
            ("--seed", self.seed, 0, 2**32 - 1),
            ("--workers", self.workers, 1, 256),
        ):
            if not least <= value <= most:
                raise UsageError(f"{option} is {value}. Give a number from {least} to {most:,}.")

    @property
    def demo_count(self) -> int:
        return 3 * (self.optimizer == "bootstrap") if self.demos is None else self.demos

    @property
    def validation_size(self) -> int:
        """Each promising candidate is scored on this many. A larger budget buys more of both."""
        return math.isqrt(self.metric_calls)
