"""Finds texts that are nearly the same, in time that grows with their number and not with its square."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from checker.engine.normalise import normalise

Hashes = NDArray[np.uint64]

SHINGLE_WORDS = 5
SKETCH_SIZE = 32
# Two texts that each hold 80% of the other share about 25 of their 32 hashes.
LEAST_SHARED = 0.3
HOLDERS_LINKED = 4
CANDIDATES_EACH = 3
_PRIME = np.uint64(0x100000001B3)


def shingles(text: str) -> Hashes:
    """The sorted, distinct hashes of every five words in a row. A Han character counts as a word."""
    normal = normalise(text)
    if not len(normal):
        return np.empty(0, np.uint64)
    starts = np.flatnonzero(normal.word_starts)
    places = np.arange(len(normal)) - starts[normal.word_starts.cumsum() - 1]
    words = np.add.reduceat(_mix(normal.codes + (places.astype(np.uint64) << np.uint64(21))), starts)
    width = min(SHINGLE_WORDS, len(words))
    hashes = np.zeros(len(words) - width + 1, np.uint64)
    for shift in range(width):
        hashes = hashes * _PRIME + words[shift : shift + len(hashes)]
    hashes = np.sort(_mix(hashes))
    return np.asarray(hashes[np.append(True, hashes[1:] != hashes[:-1])])


def sketch(text: str) -> Hashes:
    """The lowest hashes are a fair sample, and the same sample in any text that has them."""
    return shingles(text)[:SKETCH_SIZE]


def shares(first: str, second: str) -> tuple[float, float]:
    """How much of each text the other also has."""
    a, b = shingles(first), shingles(second)
    common = len(np.intersect1d(a, b, assume_unique=True))
    return common / max(len(a), 1), common / max(len(b), 1)


def likely_pairs(sketches: Sequence[Hashes]) -> list[tuple[int, int]]:
    """(earlier, later) places of texts that share much of their sketches; a few at most for each later text."""
    sizes = np.array([len(each) for each in sketches], np.int64)
    earlier, later = _links(np.concatenate([np.empty(0, np.uint64), *sketches]), np.arange(len(sizes)).repeat(sizes))
    keys, votes = np.unique(later * len(sizes) + earlier, return_counts=True)
    later, earlier = np.divmod(keys, max(len(sizes), 1))
    likely = np.flatnonzero(votes >= LEAST_SHARED * np.maximum(sizes[earlier], sizes[later]))
    likely = likely[np.lexsort((-votes[likely], later[likely]))]
    likely = likely[np.arange(len(likely)) - later[likely].searchsorted(later[likely]) < CANDIDATES_EACH]
    return list(zip(earlier[likely].tolist(), later[likely].tolist(), strict=True))


def _links(hashes: Hashes, holders: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Link each holder of a hash to its first few holders only, or a stock phrase would link every pair."""
    order = np.argsort(hashes, kind="stable")
    hashes, holders = hashes[order], holders[order]
    first = hashes.searchsorted(hashes)
    ranks = np.arange(len(hashes)) - first
    links = [(holders[first[ranks > rank] + rank], holders[ranks > rank]) for rank in range(HOLDERS_LINKED)]
    return np.concatenate([earlier for earlier, _ in links]), np.concatenate([later for _, later in links])


def _mix(values: Hashes) -> Hashes:
    values = (values ^ (values >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return values ^ (values >> np.uint64(32))
