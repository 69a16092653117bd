"""Hashed terms at three levels, and how rare each is in ordinary prose.

A Han character is about as telling as the stem of an English word, and two of them as the word, so the levels mean
the same in both languages:

    level    Chinese         English
    stem     one character   first four letters
    word     two characters  first seven letters
    phrase   four            two words
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from checker.engine.normalise import FIRST_HAN, Normalised, normalise

STEM, WORD, PHRASE = LEVELS = range(3)
Terms = NDArray[np.uint32]  # (level, word): the term of each level that begins at each word.
Rarities = NDArray[np.uint8]  # By the top bits of a term, in sixteenths.

_BITS = 21
_MIX = np.uint64(0x9E3779B97F4A7C15)
_PLACES = np.cumprod(np.full(7, np.uint64(0x100000001B3)))
_FEWEST_TEXTS = 4  # Anything rarer is simply rare, so the table reveals nothing of any one text.
_RAREST = 10.0


def extract(normal: Normalised) -> Terms:
    starts = np.flatnonzero(normal.word_starts)
    if not len(starts):
        return np.zeros((len(LEVELS), 0), np.uint32)
    stems = normal.codes[starts].astype(np.uint64)
    words, han = stems.copy(), stems >= FIRST_HAN
    lengths = np.diff(starts, append=len(normal))
    for place in range(1, len(_PLACES)):
        longer = np.flatnonzero(lengths > place)
        words[longer] += normal.codes[starts[longer] + place] * _PLACES[place]
        if place == 3:
            stems = words.copy()
    pairs = _followed(words, 1)
    levels = np.stack([stems, np.where(han, pairs, words), np.where(han, _followed(pairs, 2), pairs)])
    levels += np.array(LEVELS, np.uint64)[:, None] << np.uint64(40)
    return ((levels * _MIX) >> np.uint64(32)).astype(np.uint32)


def among(found: Terms, others: Terms) -> NDArray[np.bool_]:
    others = np.sort(others)
    return np.asarray(others.take(others.searchsorted(found), mode="clip") == found)


def _followed(hashes: NDArray[np.uint64], step: int) -> NDArray[np.uint64]:
    joined = hashes * _MIX
    joined ^= joined >> np.uint64(29)
    joined[:-step] += hashes[step:]
    return joined


def weigh(terms: Terms, rarities: Rarities) -> NDArray[np.float32]:
    return rarities.take(terms >> (32 - _BITS)) * np.float32(1 / 16)


def count_rarities(texts: Iterable[str]) -> Rarities:
    """Rarity from ordinary prose: about log(words between two uses / 50), each script by its own total."""
    uses, holders, words = np.zeros((2, 1 << _BITS)), np.zeros((2, 1 << _BITS), np.int32), np.ones((2, 1))
    for text in texts:
        normal = normalise(text)
        slots, han = extract(normal) >> (32 - _BITS), normal.codes[normal.word_starts] >= FIRST_HAN
        script = int(2 * han.sum() > len(han))
        found, counts = np.unique(slots[:, han == script], return_counts=True)
        uses[script, found] += counts**0.75  # A text's own subject recurs in it without being common.
        holders[script, found] += 1
        words[script] += (han == script).sum()
    share = np.where(holders >= _FEWEST_TEXTS, uses / words, 0).max(axis=0)
    rarity = np.minimum(np.log1p(1 / (50 * share + 1e-9)), _RAREST)
    return np.asarray(np.round(rarity * 4) * 4 + 1, np.uint8)
