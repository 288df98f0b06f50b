"""Workers on a Dask cluster. They must see the inputs and the run's folder at the same paths."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from posr_dspy.core.errors import UsageError
from posr_dspy.core.extras import require_extra

CONNECT_SECONDS = 10
# A cluster that grows with its load needs some work queued before it has any workers.
FEWEST_ASSUMED_THREADS = 8


@contextmanager
def cluster(
    job: Callable[[Any], Any], address: str
) -> Iterator[tuple[Callable[[Any], Callable[[], Any]], int]]:
    """Yield a function that starts `job` on one input, and how many inputs can run at once."""
    require_extra("dask", "A scheduler", "distributed")
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError
    from distributed.protocol.pickle import dumps, loads  # Unlike Python's, these take DSPy's signatures.

    def wait_for(future: Any) -> Any:
        try:
            return future.result()
        except KilledWorker as error:
            raise BrokenExecutor from error

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints."
        ) from error
    try:
        with _without_tracebacks(), client:
            # A task, unlike scattered data, is made again from the scheduler's copy if its workers die.
            shared = client.submit(loads, dumps(job), pure=False)
            yield (
                lambda input_: partial(wait_for, client.submit(_call, shared, input_, pure=False)),
                max(sum(client.nthreads().values()), FEWEST_ASSUMED_THREADS),
            )
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise UsageError(
            f"The scheduler at {address} was lost. Finished lessons are kept; run the same command again."
        ) from error


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """The client logs one whenever it loses its scheduler, which is said in a sentence instead."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_plain)
    try:
        yield
    finally:
        logger.removeFilter(is_plain)


def _call(job: Callable[[Any], Any], input_: Any) -> Any:
    return job(input_)
