"""The first, rough search: for each query, the windows of the corpus that share most of its rarest terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from checker.engine.index.kernels import Array, find, kernel, sort_pairs, starts_of
from checker.engine.index.profiles import Vectors
from checker.engine.index.segment import Segment

CANDIDATES = 12
# A query follows this many postings for each square root of the number of sentences in the corpus.
_EFFORT = 6
_LEAST_POSTINGS = 2000


@dataclass(frozen=True)
class View:
    """A segment, and which of its sources a search may see."""

    segment: Segment
    visible: Array

    @cached_property
    def sentences(self) -> Array:
        return self.visible.repeat(np.diff(self.segment.sentence_starts))

    def postings(self, keys: Array) -> tuple[Array, Array]:
        """The range of postings of each of the sorted keys."""
        lows, highs = find(self.segment.term_keys, keys)
        return self.segment.term_starts[lows], self.segment.term_starts[highs]

    def frequencies(self, keys: Array) -> Array:
        lows, highs = self.postings(keys)
        return highs - lows if self.visible.all() else _count(self.segment.postings, lows, highs, self.sentences)


class Best(NamedTuple):
    """For each query its best windows so far, best first. Windows with the same text take one place."""

    scores: Array  # 0 for an empty place
    digests: Array
    views: Array
    sentences: Array


def nearest(views: Sequence[View], queries: Vectors, paired: Array) -> Best:
    """Search for single sentences, or for pairs of them where `paired` is 1. `queries` has the index's own keys.

    Term frequencies are counted over the visible sources and ties go by content, so the result is that of an
    index of those sources alone, however it was put together.
    """
    keys, terms = _distinct(queries.keys)
    frequencies = sum((view.frequencies(keys) for view in views), np.zeros(len(keys), np.int64))
    by_language = sum(np.bincount(view.segment.chinese[view.sentences], minlength=2) for view in views)
    totals = np.asarray(by_language)
    rarities = np.log1p(totals[keys & 1] / np.maximum(frequencies, 1)).astype(np.float32)
    weights = queries.weights * rarities[terms]
    budget = max(_LEAST_POSTINGS, int(_EFFORT * totals.sum() ** 0.5))
    chosen = _choose(queries.starts, frequencies[terms], weights, budget)

    keys, terms = _distinct(queries.keys[chosen])
    queries = Vectors(starts_of(chosen)[queries.starts], terms, weights[chosen])
    best = Best(*(np.zeros((len(paired), CANDIDATES), kind) for kind in (np.float32, np.uint64, np.int64, np.int64)))
    for number, view in enumerate(views):
        segment = view.segment
        lows, highs = view.postings(keys)
        scales = segment.scales * view.sentences
        _search(queries, paired, segment.postings, lows, highs, scales, segment.digests, number, best)
    return best


def _distinct(keys: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, several times faster."""
    ordered, places = sort_pairs(keys, np.arange(len(keys)))
    opens = np.ones(len(keys), np.bool_)
    opens[1:] = ordered[1:] != ordered[:-1]
    inverse = np.empty(len(keys), np.uint32)
    inverse[places] = opens.cumsum() - 1
    return ordered[opens], inverse


@kernel
def _count(postings: Array, lows: Array, highs: Array, visible: Array) -> Array:
    counts = np.zeros(len(lows), np.int64)
    for term in range(len(lows)):
        for at in range(lows[term], highs[term]):
            counts[term] += visible[postings[at]]
    return counts


@kernel
def _choose(starts: Array, frequencies: Array, weights: Array, budget: int) -> Array:
    """Each query's terms that give most weight for their postings, until the budget is passed."""
    chosen = np.zeros(len(weights), np.bool_)
    # Terms are ordered only roughly, by quarter octaves of cost, which needs no sorting.
    levels, spent = np.empty(len(weights), np.int64), np.empty(256, np.int64)
    for query in range(len(starts) - 1):
        spent[:] = 0
        for item in range(starts[query], starts[query + 1]):
            levels[item] = min(
                255, int(4 * np.log2(1 + 32 * frequencies[item] / weights[item] ** 2)) if frequencies[item] else 0
            )
            spent[levels[item]] += frequencies[item]
        level, total = 0, 0
        while level < 255 and total < budget:
            level += 1
            total += spent[level]
        for item in range(starts[query], starts[query + 1]):
            chosen[item] = frequencies[item] > 0 and levels[item] <= level
    return chosen


@kernel
def _search(
    queries: Vectors,
    paired: Array,
    postings: Array,
    lows: Array,
    highs: Array,
    scales: Array,
    digests: Array,
    view: int,
    best: Best,
) -> None:
    # Window `n` is summed at `n + 1`, which leaves room for the neighbours of the first and the last.
    sums, touched = np.zeros(scales.shape[1] + 2, np.float32), np.empty(scales.shape[1] + 2, np.uint32)
    for query in range(len(paired)):
        pair, count = paired[query], 0
        for item in range(queries.starts[query], queries.starts[query + 1]):
            term, weight, done = queries.keys[item], queries.weights[item], 0
            for at in range(lows[term], highs[term]):
                place = np.int64(postings[at]) + 1
                if pair and place - 1 > done:  # The pair that ends in this sentence has the term too.
                    touched[count] = place - 1
                    count += sums[place - 1] == 0
                    sums[place - 1] += weight
                touched[count] = place
                count += sums[place] == 0
                sums[place] += weight
                done = place
        scale, floor = scales[pair], best.scores[query, -1]
        for at in range(count):
            window = np.int64(touched[at]) - 1
            score = sums[window + 1] * scale[window]
            if score >= floor and score > 0 and not (pair and _overshadowed(sums, scale, window)):
                _offer(best, query, score, digests[pair, window], view, window)
                floor = best.scores[query, -1]
        for at in range(count):
            sums[touched[at]] = 0


@kernel
def _overshadowed(sums: Array, scale: Array, window: int) -> bool:
    """Whether a pair that shares a sentence with this one scores better."""
    score = sums[window + 1] * scale[window]
    return bool(
        (window > 0 and sums[window] * scale[window - 1] >= score) or sums[window + 2] * scale[window + 1] > score
    )


@kernel
def _offer(best: Best, query: int, score: float, digest: int, view: int, sentence: int) -> None:
    scores, digests, views, sentences = best
    place = scores.shape[1]
    while place and (scores[query, place - 1], digests[query, place - 1]) <= (score, digest):
        place -= 1
        if digests[query, place] == digest:
            return
    for at in range(scores.shape[1] - 1, place, -1):
        scores[query, at], digests[query, at] = scores[query, at - 1], digests[query, at - 1]
        views[query, at], sentences[query, at] = views[query, at - 1], sentences[query, at - 1]
    if place < scores.shape[1]:
        scores[query, place], digests[query, place] = score, digest
        views[query, place], sentences[query, place] = view, sentence
