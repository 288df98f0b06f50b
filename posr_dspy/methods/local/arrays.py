"""NumPy arrays as fields of a saved state, and the few array idioms that the features share."""

import base64
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

# NumPy's stubs mistake the element type of bincount and others, so this one is left open.
Floats = NDArray[Any]
Ints = NDArray[np.integer[Any]]


def _saved_as(stored: str, loaded: str) -> tuple[PlainValidator, PlainSerializer]:
    """Arrays are saved as base64, and rounded on creation, so a program answers alike before and after."""

    def load(value: Any) -> NDArray[Any]:
        if isinstance(value, np.ndarray):
            return value.astype(stored).astype(loaded)
        try:
            array = np.frombuffer(base64.b64decode(value["data"], validate=True), stored).reshape(
                value["shape"]
            )
        except (KeyError, TypeError, IndexError) as error:
            raise ValueError("not a saved array") from error
        if not np.isfinite(array).all():
            raise ValueError("not all finite")
        return array.astype(loaded)

    def dump(array: NDArray[Any]) -> dict[str, Any]:
        return {"shape": list(array.shape), "data": base64.b64encode(array.astype(stored).tobytes()).decode()}

    return PlainValidator(load), PlainSerializer(dump)


_HALVES, _SINGLES, _KEYS = _saved_as("<f2", "f4"), _saved_as("<f4", "f4"), _saved_as("<u4", "u4")
SavedHalves = Annotated[Floats, _HALVES[0], _HALVES[1]]
SavedFloats = Annotated[Floats, _SINGLES[0], _SINGLES[1]]
SavedKeys = Annotated[Ints, _KEYS[0], _KEYS[1]]


def find(sorted_keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Which of `wanted` are among `sorted_keys`, and where."""
    if not len(sorted_keys):
        return np.zeros(0, int), np.zeros(0, int)
    # Searching is the dearest step of a lesson. A sieve on the low bits spares most of the misses,
    # and keys that are looked for in order are found several times faster.
    sieve = np.zeros(1 << 16, bool)
    sieve[sorted_keys.astype(np.uint16)] = True
    likely = np.flatnonzero(sieve.take(wanted.astype(np.uint16)))
    keys = wanted[likely]
    order, places = np.argsort(keys), np.empty(len(keys), int)
    places[order] = np.searchsorted(sorted_keys, keys[order])
    found = sorted_keys.take(places, mode="clip") == keys
    return likely[found], places[found]


def distinct(keys: Ints) -> Ints:
    """The same as `np.unique(keys)`, whose hashing is several times slower than this on such arrays."""
    keys = np.sort(keys)
    return keys[np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))]


def running_total(values: NDArray[Any]) -> Floats:
    """Sums down the first axis, from 0, so that rows a to b add up to `total[b] - total[a]`."""
    total = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=total[1:])
    return total


def between(total: Floats, starts: Ints, ends: Ints) -> Floats:
    """Sums of the rows from `starts` up to `ends`, given their running total. Either may overshoot."""
    return (total.take(ends, axis=0, mode="clip") - total.take(starts, axis=0, mode="clip")).astype("f4")


def window(total: Floats, first: int, last: int) -> Floats:
    """For each row t, the sum of rows t + first to t + last, given their running total."""
    rows = np.arange(len(total) - 1)
    return between(total, rows + first, rows + last + 1)


def sum_by_row(rows: Ints, values: Floats, row_count: int) -> Floats:
    """Add up the `values` that share a row. `rows` must not decrease."""
    sums = np.zeros((row_count, *values.shape[1:]), "f4")
    if len(rows):
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        sums[rows[firsts]] = np.add.reduceat(values, firsts, axis=0)
    return sums


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
