"""Staying under a rate limit. litellm's router can only refuse a call that is over it; this waits."""

import threading
import time
from collections import deque
from collections.abc import Sequence

PERIOD = 60.0


class Pace:
    """Lets through, in any minute, as many requests or tokens as the deployments' `limits` add up to."""

    def __init__(self, limits: Sequence[int | None]) -> None:
        self._limit = sum(filter(None, limits)) if all(limits) else None
        self._recent: deque[tuple[float, int]] = deque()
        self._used = 0
        self._lock = threading.Lock()

    def wait(self, units: int) -> None:
        if self._limit is None:
            return
        with self._lock:
            while self._recent and self._used + units > self._limit:
                when, used = self._recent.popleft()
                self._used -= used
                time.sleep(max(when + PERIOD - time.monotonic(), 0))
            self._recent.append((time.monotonic(), units))
            self._used += units
