"""Stopwatches for a command and for a function."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def time_command(*words):
    """Wall time of `posr WORDS` from a cold start, and the peak memory of it and its workers together."""
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                # Pages that forked workers share count once for each, so this errs on the high side.
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    began = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, "-m", "posr_dspy", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    threading.Thread(target=watch, daemon=True).start()
    _, messages = process.communicate()
    seconds = time.perf_counter() - began
    ended.set()
    if process.returncode:
        raise RuntimeError(f"posr {words[0]} failed: {messages[-500:]}")
    return Timing(seconds, peak / 1e6)


def time_call(call, patience=0.1, fewest=1):
    """The fastest of as many calls as fit into `patience` seconds, and of at least `fewest`."""
    times = []
    while sum(times) < patience or len(times) < fewest:
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return min(times)


def spell(seconds):
    if seconds < 0.01:
        return f"{seconds * 1000:.2g} ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
