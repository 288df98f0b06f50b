"""One job over many inputs: in this process, in threads, in processes or on a Dask cluster."""

import contextvars
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from posr_dspy.core.errors import UsageError

Input = TypeVar("Input")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]
"""Called with how many inputs are done, and how many there are."""
Submit = Callable[[Any], Callable[[], Any]]
"""Starts the job on one input, and gives a function that waits for the result."""

DEFAULT_THREADS = 8
MOST_DEFAULT_PROCESSES = 4
LESSONS_WORTH_A_PROCESS = 16
# How far the workers may get ahead of a slow input. It also bounds the results held in memory.
QUEUED_PER_WORKER = 16
# A forked worker starts at once with the program loaded. Other systems cannot fork safely.
FORKS = sys.platform == "linux"


@dataclass(frozen=True)
class Workers:
    """Who does the work: `count` workers here (None chooses), or those of a Dask `scheduler`."""

    count: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise UsageError(f"There cannot be {self.count} workers. Give 1 or more.")

    def map(
        self,
        job: Callable[[Input], Result],
        inputs: Sequence[Input],
        crashed: Callable[[Input], Result],
        waits: bool = False,
        progress: Progress | None = None,
    ) -> Generator[Result, None, None]:
        """Yield `job(input)` for each input, in order. The job reaches each worker once.

        A job that mostly `waits` for a language model gets threads; any other gets processes.
        An input that kills its worker, as by using up the memory, yields `crashed(input)`.
        """
        with closing(self._results(job, inputs, crashed, waits)) as results:
            for done, result in enumerate(results, 1):
                if progress:
                    progress(done, len(inputs))
                yield result

    def _results(
        self,
        job: Callable[[Input], Result],
        inputs: Sequence[Input],
        crashed: Callable[[Input], Result],
        waits: bool,
    ) -> Generator[Result, None, None]:
        if self.scheduler:
            from posr_dspy.running.cluster import cluster

            yield from _in_order(lambda: cluster(job, str(self.scheduler)), inputs, crashed)
            return
        count = min(self.count or (DEFAULT_THREADS if waits else _processes_for(inputs)), len(inputs))
        # The matrices are small: more BLAS threads only spin, and could change the rounding.
        with threadpool_limits(1, user_api="blas"):
            if count <= 1:
                yield from map(job, inputs)
            else:
                yield from _in_order(lambda: (_threads if waits else _processes)(job, count), inputs, crashed)


def _processes_for(inputs: Sequence[object]) -> int:
    if not FORKS:
        return 1  # A spawned worker imports the user's script again, so it has to be asked for.
    cores = len(os.sched_getaffinity(0))
    return max(1, min(cores, MOST_DEFAULT_PROCESSES, len(inputs) // LESSONS_WORTH_A_PROCESS))


def _in_order(
    start: Callable[[], AbstractContextManager[tuple[Submit, int]]],
    inputs: Sequence[Input],
    crashed: Callable[[Input], Result],
) -> Iterator[Result]:
    done, alone = 0, False
    while done < len(inputs):
        with start() as (submit, count):
            queued: deque[Callable[[], Result]] = deque()
            try:
                while done < len(inputs):
                    ahead = 1 if alone else count * QUEUED_PER_WORKER
                    queued.extend(map(submit, inputs[done + len(queued) : done + ahead]))
                    yield queued.popleft()()
                    done, alone = done + 1, False
            except BrokenExecutor:
                # Any running input may be the cause, so the first is tried alone before it is blamed.
                if alone:
                    yield crashed(inputs[done])
                    done += 1
                alone = not alone


@contextmanager
def _threads(job: Callable[[Any], Any], count: int) -> Iterator[tuple[Submit, int]]:
    pool = ThreadPoolExecutor(count)
    try:
        # The copy carries the caller's `dspy.context` into the thread.
        yield (lambda input_: pool.submit(contextvars.copy_context().run, job, input_).result), count
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(job: Callable[[Any], Any], count: int) -> Iterator[tuple[Submit, int]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(count, get_context("fork" if FORKS else "spawn"), _become_worker, (job,))

    def submit(input_: Any) -> Callable[[], Any]:
        # Workers are forked here, and one that Ctrl-C reached before it was ready would print a traceback.
        with _interrupts_held() if FORKS else nullcontext():
            return pool.submit(_work, input_).result

    try:
        yield submit, count
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_job: Callable[[Any], Any]


def _become_worker(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    gc.freeze()  # Collecting among the parent's objects would copy every page that they are on.
    threadpool_limits(1)
    os.environ["OMP_NUM_THREADS"] = "1"  # For libraries that load later, such as torch.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _work(input_: Any) -> Any:
    return _job(input_)


def _end_with_parent() -> None:
    """Without this, the workers of a killed run would wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
