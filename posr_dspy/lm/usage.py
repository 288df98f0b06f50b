"""Tokens and money."""

from pydantic import BaseModel


class Usage(BaseModel, frozen=True):
    """What some replies took. Money is in US dollars, and None when the price is unknown.

    Replies from the cache count at what they first took, so that a repeated evaluation reports the
    same `cost`. `paid` leaves them out.
    """

    calls: int = 0
    cached_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    paid: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        pairs = {name: (value, getattr(other, name)) for name, value in self}
        return Usage.model_validate({name: None if None in two else sum(two) for name, two in pairs.items()})

    def cost_per_100(self, lessons: int) -> float | None:
        return None if self.cost is None else 100 * self.cost / max(lessons, 1)

    @property
    def amounts(self) -> str:
        tokens = f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        cached = f" ({self.cached_calls:,} from the cache)" if self.cached_calls else ""
        return f"{counted(self.calls, 'call')}{cached}, {tokens}"

    def describe(self, lessons: int) -> str:
        """One sentence for the end of a run over that many lessons."""
        if self.cost is None:
            return f"{self.amounts}; the cost is unknown (--price gives the model's price)."
        cost = f"{dollars(self.cost)}, or {dollars(self.cost_per_100(lessons))} per 100 lessons"
        paid = f"; with the cache, {dollars(self.paid)} was paid" if self.cached_calls else ""
        return f"{self.amounts}; {cost}{paid}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}" if amount >= 1 else f"${amount:.4f}"


class Reply(BaseModel, frozen=True):
    """What a model said, whether it came from a server, the cache or a batch file."""

    text: str
    cut_off: bool = False
    usage: Usage
