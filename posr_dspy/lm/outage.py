"""Giving up on a server, so that a wrong key or address is not found out again for every lesson."""

import time

from dspy import lm15

from posr_dspy.lm.router import UnreadableError

FAILURES_IN_A_ROW = 3
PAUSE = 60.0

# Other failures can be due to one prompt, and must not keep the others from being sent.
_OF_THE_SERVER = (
    lm15.AuthError,
    lm15.BillingError,
    lm15.UnsupportedModelError,
    lm15.TransportError,
    UnreadableError,
)


class Outage:
    """After a few calls in a row have failed for good, the next ones fail alike, for a while, unsent."""

    def __init__(self) -> None:
        self._failures: list[tuple[float, type[Exception]]] = []

    def check(self) -> None:
        if len(failures := self._failures) >= FAILURES_IN_A_ROW:
            when, kind = failures[-1]
            if time.monotonic() < when + PAUSE:
                raise kind("")

    def record(self, failure: Exception | None) -> None:
        """How a call ended, after any retries."""
        if isinstance(failure, _OF_THE_SERVER):
            self._failures.append((time.monotonic(), type(failure)))
        else:
            self._failures = []
