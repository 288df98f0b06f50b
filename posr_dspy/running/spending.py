"""One cap for the workers of a cluster, who share a disk but no memory."""

from pathlib import Path

from filelock import FileLock

from posr_dspy.core.files import write_text
from posr_dspy.lm.budget import Budget


class ClusterBudget(Budget):
    """Keeps its whole state in the ledger, so it can be sent to workers and outlives any of them.

    A call under way counts in full until it is settled: its worker may be dead, so nobody waits for it.
    """

    def __init__(self, limit: float | None, ledger: Path) -> None:
        self.limit = limit
        self._path = ledger

    def reserve(self, most: float) -> bool:
        self._change(most, self.limit)
        return True

    def settle(self, reserved: float, cost: float) -> None:
        self._change(cost - reserved, None)

    def _change(self, amount: float, limit: float | None) -> None:
        with FileLock(self._path.with_suffix(".lock")):
            spent = Budget(ledger=self._path).spent
            Budget(limit, spent).reserve(amount)
            write_text(self._path, f"{spent + amount:.10f}\n")
