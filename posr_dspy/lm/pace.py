"""Staying under a rate limit. litellm's router can only refuse a call that is over it; this waits."""

import threading
import time
from collections import deque


class Pace:
    """Lets through at most `limit` units, requests or tokens, in any `period` seconds."""

    def __init__(self, limit: int, period: float = 60.0) -> None:
        self._limit = limit
        self._period = period
        self._recent: deque[tuple[float, int]] = deque()
        self._lock = threading.Lock()

    def wait(self, units: int) -> None:
        with self._lock:
            while self._recent and sum(used for _, used in self._recent) + units > self._limit:
                oldest, _ = self._recent.popleft()
                time.sleep(max(oldest + self._period - time.monotonic(), 0))
            self._recent.append((time.monotonic(), units))
