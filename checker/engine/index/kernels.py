"""What the compiled loops share. They check no bounds, so they only ever see arrays whose checksum has passed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# numba turns any mix of signed and unsigned 64-bit numbers into floats, so hashes keep to unsigned ones.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
signed = cast(Callable[[Any], int], np.int64)  # In a kernel, `int` would leave an unsigned number unsigned.


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inline(function: Function) -> Function:
    """For a step of a kernel's loop that allocates nothing. It has no call, and no reference counting, to pay for."""
    return cast(
        Function, numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, error_model="numpy")(function)
    )


@inline
def extend(state: Any, value: Any) -> Any:
    """The hash `state` after one more value."""
    state = (np.uint64(state) ^ np.uint64(value)) * MULTIPLIER
    return state ^ (state >> HALF)


@inline
def key_of(state: Any) -> Any:
    """A hash cut down to 32 evenly spread bits."""
    return signed((np.uint64(state) * MULTIPLIER) >> HALF)


@kernel
def find(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """The range that each wanted key takes up in `keys`. Both are sorted hashes, so each place can be guessed."""
    lows, highs = np.empty(len(wanted), np.int64), np.empty(len(wanted), np.int64)
    at, previous = 0, 0
    for number in range(len(wanted)):
        key = signed(wanted[number])
        at = min(at + (((key - previous) * len(keys)) >> 32), len(keys))
        while at > 0 and keys[at - 1] >= key:
            at -= 1
        while at < len(keys) and keys[at] < key:
            at += 1
        lows[number] = at
        while at < len(keys) and keys[at] == key:
            at += 1
        highs[number], previous = at, key
    return lows, highs


@kernel
def table_size(items: int) -> int:
    """A power of two that leaves an open-addressed table of `items` mostly empty."""
    size = 16
    while size < 3 * items:
        size *= 2
    return size


def starts_of(sizes: Any) -> Array:
    """Where each of some consecutive pieces starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(lows: Array, highs: Array) -> Array:
    """The numbers of all these ranges, one range after another."""
    starts = starts_of(highs - lows)
    return np.arange(starts[-1]) + np.repeat(lows - starts[:-1], highs - lows)


def places_in_groups(*columns: Array) -> Array:
    """Each row's number among the adjacent rows that agree with it in all the columns."""
    rows = np.arange(len(columns[0]))
    opens = np.zeros(len(rows), np.bool_)
    for column in columns:
        opens[1:] |= column[1:] != column[:-1]
    return rows - np.maximum.accumulate(rows * opens)


def sort_pairs(keys: Array, values: Array) -> tuple[Array, Array]:
    """32-bit keys and values, by key and then value. Sorting them as one number is far faster than `argsort`."""
    pairs = keys.astype(np.uint64) << HALF
    pairs |= values.astype(np.uint32, copy=False)
    pairs.sort()
    return (pairs >> HALF).astype(np.uint32), pairs.astype(np.uint32)
