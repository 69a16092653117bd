"""The first, rough search: for each query, the windows of the corpus that share most of its rarest terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from checker.engine.findings import Scope
from checker.engine.index.kernels import Array, find, inline, kernel, signed, sort_pairs, starts_of
from checker.engine.index.profiles import Vectors
from checker.engine.index.segment import GREATEST_SCALE, Segment

_LEAST_POSTINGS = 1000
_ONE = np.uint64(1)  # Unsigned indexes spare numba its test for negative ones.


@dataclass(frozen=True)
class View:
    """A segment, and which of its sources a search may see."""

    segment: Segment
    visible: Array

    @cached_property
    def sentences(self) -> Array:
        return self.visible.repeat(np.diff(self.segment.sentence_starts))

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """How many visible sentences are not Chinese, and how many are."""
        chinese = int(np.count_nonzero(self.segment.chinese & self.sentences))
        return int(np.count_nonzero(self.sentences)) - chinese, chinese

    @cached_property
    def scales(self) -> Array:
        return self.segment.scales if self.visible.all() else self.segment.scales * self.sentences

    def postings(self, keys: Array) -> tuple[Array, Array]:
        """The range of postings of each of the sorted keys."""
        lows, highs = find(self.segment.term_keys, keys)
        return self.segment.term_starts[lows], self.segment.term_starts[highs]

    def frequencies(self, keys: Array) -> Array:
        lows, highs = self.postings(keys)
        return highs - lows if self.visible.all() else _count(self.segment.postings, lows, highs, self.sentences)


def views_of(segments: Iterable[Segment], scope: Scope) -> list[View]:
    """The segments that have any sentence in scope."""
    views = (View(segment, segment.visible(scope)) for segment in segments)
    return [view for view in views if view.sentences.any()]


class Best(NamedTuple):
    """For each query its best windows so far, best first. Windows with the same text take one place."""

    scores: Array  # 0 for an empty place
    digests: Array
    views: Array
    sentences: Array


def nearest(views: Sequence[View], queries: Vectors, chinese: Array, paired: Array, efforts: Array, count: int) -> Best:
    """Search for single sentences, or for pairs of them where `paired` is 1. `queries` has the index's own keys.

    A query follows its `efforts` in postings for each cube root of the sentences in the language that it searches.
    Term frequencies are counted over the visible sources and ties go by content, so the result is that of an
    index of those sources alone, however it was put together.
    """
    keys, terms = _distinct(queries.keys)
    frequencies = sum((view.frequencies(keys) for view in views), np.zeros(len(keys), np.int64))
    sentences = np.sum([view.sizes for view in views], axis=0)[chinese.astype(int)]
    budgets = np.maximum(_LEAST_POSTINGS, efforts * np.cbrt(sentences))
    chosen = _choose(queries.starts, frequencies[terms], queries.weights, budgets)

    keys, terms = _distinct(queries.keys[chosen])
    starts = starts_of(chosen)[queries.starts]
    queries = Vectors(starts, terms, _points(starts, queries.weights[chosen]))
    best = Best(*(np.zeros((len(paired), count), kind) for kind in (np.float32, np.uint64, np.int64, np.int64)))
    for number, view in enumerate(views):
        segment = view.segment
        lows, highs = view.postings(keys)
        _search(queries, paired, segment.postings, lows, highs, view.scales, segment.digests, number, best)
    return best


def _points(starts: Array, weights: Array) -> Array:
    """The weights as whole numbers whose sum fits 16 bits, which keeps the sums in the processor's cache."""
    rows = np.arange(len(starts) - 1).repeat(np.diff(starts))
    return (weights / np.bincount(rows, weights)[rows] * 65_000).astype(np.uint16)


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
def _choose(starts: Array, frequencies: Array, weights: Array, budgets: Array) -> Array:
    """Each query's terms that give most weight for their postings, until the budget is passed."""
    chosen = np.zeros(len(weights), np.bool_)
    # Terms are ordered only roughly, by quarter octaves of cost, which needs no sorting.
    levels, spent = np.empty(len(weights), np.int64), np.empty(256, np.int64)
    for query in range(len(starts) - 1):
        spent[:] = 0
        for item in range(starts[query], starts[query + 1]):
            levels[item] = min(255, int(4 * np.log2(1 + frequencies[item] / weights[item] ** 2)))
            spent[levels[item]] += frequencies[item]
        level, total = 0, 0
        while level < 255 and total < budgets[query]:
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
    sums, hopeful = np.zeros(scales.shape[1] + 2, np.uint16), np.empty(scales.shape[1] + 2, np.uint32)
    for query in range(len(paired)):
        pair, floor = paired[query], best.scores[query, -1]
        bar = max(1, int(floor / GREATEST_SCALE))  # No window with a lower sum can get among the best.
        count, work = 0, 0
        for item in range(queries.starts[query], queries.starts[query + 1]):
            held = postings[lows[queries.keys[item]] : highs[queries.keys[item]]]
            count = _add(held, signed(queries.weights[item]), pair, bar, sums, hopeful, count)
            work += len(held)
        scale = scales[pair]
        for at in range(count):
            window = signed(hopeful[at]) - 1  # -1 reads the last pair, whose scale is always 0.
            score = _score(sums, scale, window)
            if score >= floor and score > 0 and not (pair and _overshadowed(sums, scale, window)):
                _offer(best, query, score, digests[pair, window], view, window)
                floor = best.scores[query, -1]
        if work * 64 > len(sums):
            sums[:] = 0
            continue
        for item in range(queries.starts[query], queries.starts[query + 1]):
            for at in range(lows[queries.keys[item]], highs[queries.keys[item]]):
                sums[postings[at]] = sums[postings[at] + _ONE] = 0


@inline
def _add(held: Array, weight: int, pair: int, bar: int, sums: Array, hopeful: Array, count: int) -> int:
    """Add a term's weight to the windows that hold it, and list those that it takes over the bar."""
    done = _ONE - _ONE
    for at in range(len(held)):
        sentence = np.uint64(held[at])
        if pair:  # The pair that ends in this sentence has the term too, unless its first sentence gave it.
            count = _raise(sentence, weight * (sentence != done), bar, sums, hopeful, count)
        done = sentence + _ONE
        count = _raise(done, weight, bar, sums, hopeful, count)
    return count


@inline
def _raise(place: Any, weight: int, bar: int, sums: Array, hopeful: Array, count: int) -> int:
    before = sums[place]
    after = sums[place] = before + weight
    if after >= bar and before < bar:
        hopeful[count] = place
        count += 1
    return count


@inline
def _score(sums: Array, scale: Array, window: int) -> Any:
    return np.float32(sums[window + 1] * scale[window])  # Rounded as it is stored, so that equal texts tie.


@inline
def _overshadowed(sums: Array, scale: Array, window: int) -> bool:
    """Whether a pair that shares a sentence with this one scores better."""
    score = _score(sums, scale, window)
    return bool((window > 0 and _score(sums, scale, window - 1) >= score) or _score(sums, scale, window + 1) > score)


@inline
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
