"""Exact runs of letters that a document shares with a source.

A *stretch* is 20 letters with a Han character among them, or 40 without any. Every stretch of a source leaves a
fingerprint in the index: the least hash among its shorter pieces (winnowing). Fingerprints only say where to look.
The stretches around each hit are then looked up in a table of the document's own, and extended letter by letter.
"""

from typing import Any, NamedTuple

import numpy as np

from checker.engine.index.kernels import (
    MULTIPLIER,
    Array,
    extend,
    inline,
    kernel,
    key_of,
    signed,
    starts_of,
    table_size,
)
from checker.engine.index.letters import HAN, LETTER, pack
from checker.engine.normalise import Normalised, normalise

SHORTEST_RUN, _PIECE = 20, 12
SHORTEST_LATIN_RUN, _LATIN_PIECE = 40, 28
REACH = SHORTEST_LATIN_RUN - _LATIN_PIECE  # How far before its fingerprint a stretch can start.

RUN = np.dtype([(name, np.int64) for name in ("start", "end", "source", "source_start", "source_end", "letters")])


class Stretches(NamedTuple):
    """A document's stretches, in a hash table whose slots lead to chains of equal ones."""

    letters: Array
    hashes: Array
    slots: Array
    following: Array


def shared_runs(text: str, source_text: str) -> Array:
    """The runs of two texts, as `Index.search` gives them, with 0 for the source."""
    normal, source = normalise(text), normalise(source_text)
    letters, bounds = pack(source), starts_of([len(source)])
    found = join(stretches_of(pack(normal)), letters, bounds, np.arange(len(letters), dtype=np.uint32))
    return as_runs(normal, found[:, 0], found[:, 2], found[:, 3], source.offsets[ends_of(found)])


def ends_of(found: Array) -> Array:
    """The first and last source letter of each row that `join` gave."""
    return np.stack([found[:, 1], found[:, 1] + found[:, 2] - 1], axis=1)


def as_runs(normal: Normalised, firsts: Array, sizes: Array, sources: Array, source_offsets: Array) -> Array:
    """Rows of `RUN` in document order, less the runs that lie inside a longer one with the same source."""
    order = np.lexsort((-sizes, firsts, sources))
    apart = np.unique(sources, return_inverse=True)[1][order] * (len(normal) + 1)
    kept = order[np.diff(np.maximum.accumulate(apart + (firsts + sizes)[order]), prepend=0) > 0]
    kept = kept[np.lexsort((sources[kept], sizes[kept], firsts[kept]))]
    firsts, sizes = firsts[kept], sizes[kept]

    runs = np.empty(len(kept), RUN)
    runs["start"], runs["end"] = normal.offsets[firsts], normal.offsets[firsts + sizes - 1] + 1
    runs["source_start"], runs["source_end"] = source_offsets[kept, 0], source_offsets[kept, 1] + 1
    runs["source"], runs["letters"] = sources[kept], sizes
    return runs


@kernel
def fingerprints(letters: Array, bounds: Array) -> tuple[Array, Array]:
    """The keys and places of the fingerprints of the texts that lie between `bounds`."""
    keys, places = np.empty(2 * len(letters), np.uint32), np.empty(2 * len(letters), np.uint32)
    count = 0
    for text in range(len(bounds) - 1):
        for latin in range(2):
            count = _winnow(letters, bounds[text], bounds[text + 1], latin == 1, keys, places, count)
    return keys[:count], places[:count]


@kernel
def _winnow(letters: Array, low: int, high: int, latin: bool, keys: Array, places: Array, count: int) -> int:
    stretch, piece = (SHORTEST_LATIN_RUN, _LATIN_PIECE) if latin else (SHORTEST_RUN, _PIECE)
    recent = np.empty(16, np.int64)  # The keys of the latest pieces, by where they start.
    rolling, leaving = np.uint64(0), np.uint64(1)
    for _ in range(piece):
        leaving *= MULTIPLIER
    last_han, chosen, least = low - 1, -1, 0
    for at in range(low, high):
        rolling = rolling * MULTIPLIER + np.uint64(letters[at] & LETTER)
        if at - piece >= low:
            rolling -= leaving * np.uint64(letters[at - piece] & LETTER)
        if letters[at] & LETTER >= HAN:
            last_han = at
        first, newest = at + 1 - stretch, at + 1 - piece
        recent[newest & 15] = key_of(extend(rolling, 0))
        if first < low or (last_han < first) != latin:
            chosen = -1
            continue
        if chosen >= first and recent[newest & 15] >= least:
            continue
        chosen, least = newest, recent[newest & 15]
        for place in range(newest - 1, first - 1, -1):
            if recent[place & 15] < least:
                chosen, least = place, recent[place & 15]
        keys[count], places[count] = key_of(least), chosen  # Hashed again, because minima are not evenly spread.
        count += 1
    return count


@inline
def _stretch(letters: Array, first: int, high: int) -> tuple[Any, int]:
    """The hash and length of the stretch that starts at `first`; length 0 if there is none."""
    state, han = np.uint64(0), False
    for at in range(first, min(first + SHORTEST_LATIN_RUN, high)):
        state = state * MULTIPLIER + np.uint64(letters[at] & LETTER)
        han |= letters[at] & LETTER >= HAN
        size = at + 1 - first
        if size == (SHORTEST_RUN if han else SHORTEST_LATIN_RUN):
            return extend(state, 0), size
    return state, 0


@inline
def _slot(hashes: Array, slots: Array, state: Any) -> int:
    slot = key_of(state) & (len(slots) - 1)
    while slots[slot] >= 0 and hashes[slots[slot]] != state:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@kernel
def stretches_of(letters: Array) -> Stretches:
    hashes, following = np.empty(len(letters), np.uint64), np.empty(len(letters), np.int32)
    slots = np.empty(table_size(len(letters)), np.int32)
    slots[:] = -1
    for first in range(len(letters) - 1, -1, -1):
        hashes[first], size = _stretch(letters, first, len(letters))
        if size:
            slot = _slot(hashes, slots, hashes[first])
            following[first], slots[slot] = slots[slot], first
    return Stretches(letters, hashes, slots, following)


def join(document: Stretches, letters: Array, bounds: Array, hits: Array) -> Array:
    """Rows of (document letter, source letter, length, text number) for the runs around the sorted `hits`.

    Each of the document's stretches is covered once per text, so repetitive input costs no more than other input.
    """
    return np.array(_join(document, letters, bounds, hits), np.int64).reshape(-1, 4)


@kernel
def _join(document: Stretches, letters: Array, bounds: Array, hits: Array) -> list[tuple[int, int, int, int]]:
    own = document.letters
    # The latest text, counted from 1, that covered each stretch and that met each chain.
    covered, met = np.zeros(len(own), np.int32), np.zeros(len(own), np.int32)
    found = []
    text, unseen = 0, 0
    for hit in hits:
        while hit >= bounds[text]:
            text += 1
        low, high = bounds[text - 1], bounds[text]
        for place in range(max(hit - REACH, unseen, low), hit + 1):
            state, size = _stretch(letters, place, high)
            first = signed(document.slots[_slot(document.hashes, document.slots, state)]) if size else -1
            if first < 0 or met[first] == text:
                continue
            met[first] = text
            while first >= 0:
                if covered[first] != text:
                    before = _agreement(own, letters, first - 1, place - 1, -1, min(first, place - low))
                    after = _agreement(own, letters, first, place, 1, min(len(own) - first, high - place))
                    if after >= size:  # Otherwise two stretches merely had the same hash.
                        _cover(covered, own, first, first + after, text)
                        found.append((first - before, place - before, before + after, text - 1))
                first = document.following[first]
        unseen = hit + 1
    return found


@inline
def _agreement(a: Array, b: Array, at_a: int, at_b: int, step: int, limit: int) -> int:
    count = 0
    while count < limit and (a[at_a + step * count] ^ b[at_b + step * count]) & LETTER == 0:
        count += 1
    return count


@inline
def _cover(covered: Array, letters: Array, start: int, end: int, text: int) -> None:
    """Mark the stretches that are sure to lie inside the letters `start:end`."""
    longest = SHORTEST_LATIN_RUN
    for at in range(end - SHORTEST_RUN, end):
        if letters[at] & LETTER >= HAN:
            longest = SHORTEST_RUN
    for at in range(start, end - longest + 1):
        covered[at] = text
