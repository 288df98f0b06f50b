"""The cap on spending."""

import os
import threading
from fractions import Fraction
from pathlib import Path

from posr_dspy.core.errors import BudgetError
from posr_dspy.lm.usage import dollars


class Budget:
    """Dollars shared by concurrent calls. Each sets aside the most it could cost before it is sent.

    The `ledger` file gets every change as it happens, and a later Budget starts from its sum.
    A call that was under way when the process died stays charged in full, as it may have been billed.
    """

    def __init__(self, limit: float | None = None, spent: float = 0.0, ledger: Path | None = None) -> None:
        self.limit = limit
        self.spent = spent + (_total(ledger) if ledger and ledger.exists() else 0.0)
        self._ledger = ledger
        self._reserved: list[float] = []
        self._lock = threading.Lock()

    def reserve(self, most: float) -> bool:
        """Set `most` aside. False means ask again: calls under way hold the money and may return some."""
        with self._lock:
            if self.limit is not None and self.spent + most > self.limit:
                raise BudgetError(
                    f"The next call, with the longest reply allowed, could take the spending past "
                    f"{dollars(self.limit)}. Raise --max-cost to go on."
                )
            if self.limit is not None and self.spent + sum(self._reserved) + most > self.limit:
                return False
            self._record(most)
            self._reserved.append(most)
            return True

    def settle(self, reserved: float, cost: float) -> None:
        """Replace a reservation by what the call really cost."""
        with self._lock:
            self._reserved.remove(reserved)
            self.spent += cost
            self._record(cost - reserved)

    def _record(self, change: float) -> None:
        if self._ledger and change:
            self._ledger.parent.mkdir(parents=True, exist_ok=True)
            with self._ledger.open("a", encoding="ascii") as file:
                file.write(f"{change:.10f}\n")
                file.flush()
                os.fsync(file.fileno())


def _total(ledger: Path) -> float:
    try:
        # Unlike float, Fraction refuses nan, under which no cap would hold.
        return max(float(sum(map(Fraction, ledger.read_text(encoding="ascii").split()))), 0.0)
    except ValueError:
        raise BudgetError(
            f"{ledger}: the record of spending is damaged. Replace its contents by the dollars spent so far."
        ) from None
