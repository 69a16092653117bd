"""Leads: for each window of a document, the windows of the corpus that are most like it, in each language."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from checker.engine.index.kernels import Array, kernel, places_in_groups, ranges, starts_of
from checker.engine.index.letters import Prepared, describe
from checker.engine.index.lexicon import Lexicon
from checker.engine.index.neighbours import Best, View, nearest
from checker.engine.index.profiles import Vectors, cosines
from checker.engine.index.segment import language_keys

KEPT = 4  # For each window and language
FURTHER = 8  # Neighbours that are scored as well, to show how far the kept ones stand out
MOST_COPIES = 32  # Of one lead's text, in other sources
_BATCH = 2048  # Windows searched at once, which bounds the memory that a long document takes.
_SMALLEST_BATCH = 256
# For a sentence and a pair, in the same language and in the other. Heavy rewording leaves mostly common terms, and it
# takes a pair's worth of those to tell; a translation keeps the rare ones.
_EFFORTS = np.array([[60, 360], [60, 120]])

LEAD = np.dtype(
    [(name, np.int64) for name in ("first", "last", "start", "end", "source", "source_start", "source_end", "rank")]
    + [(name, np.float32) for name in ("lexical", "semantic", "lexical_rest", "semantic_rest")]
    + [("foreign", np.bool_)]
)


def find_leads(document: Prepared, views: Sequence[View], lexicon: Lexicon) -> Array:
    """Rows of `LEAD`, ordered by window, language, rank and source."""
    if not views or not len(document.spans):
        return np.empty(0, LEAD)

    def search(windows: Array) -> Array:
        return _leads(document, windows // 2, (windows + 1) // 2, views, lexicon, KEPT)

    count = 2 * len(document.spans) - 1  # Sentences and pairs, in turn
    threads = min(os.cpu_count() or 1, 4, count // _SMALLEST_BATCH + 1)
    batches = np.array_split(np.arange(count), max(threads, math.ceil(count / _BATCH)))
    if len(batches) == 1:
        return search(batches[0])
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(search, batches)))


def find_passages(query: Prepared, views: Sequence[View], lexicon: Lexicon, count: int) -> Array:
    """The leads of one window that takes in the whole query."""
    if not views or not len(query.spans):
        return np.empty(0, LEAD)
    return _leads(query, np.array([0]), np.array([len(query.spans) - 1]), views, lexicon, count)


def _leads(
    document: Prepared, firsts: Array, lasts: Array, views: Sequence[View], lexicon: Lexicon, kept: int
) -> Array:
    cuts, paired = document.cuts.astype(np.int64), np.minimum(lasts - firsts, 1)
    windows = document.letters, cuts[firsts], cuts[lasts + 1]
    wording = lexicon.wording(*windows)
    chinese = describe(*windows)[1]
    queries = _queries(wording, lexicon.translation(*windows), chinese)
    best = nearest(
        views,
        queries,
        np.concatenate([chinese, ~chinese]),
        np.tile(paired, 2),
        _EFFORTS[:, paired].ravel(),
        kept + FURTHER,
    )

    query, place = np.nonzero(best.scores)
    window = query % len(firsts)
    candidates, which = _candidate_texts(views, best, (query, place), paired[window])
    lexical, semantic = np.zeros((2, *best.scores.shape), np.float32)
    lexical[query, place] = cosines(wording, window, lexicon.wording(*candidates), which)
    semantic[query, place] = cosines(lexicon.meaning(*windows), window, lexicon.meaning(*candidates), which)
    order = np.argsort(-(lexical + semantic), axis=1, kind="stable")
    scores, digests, lexical, semantic = (np.take_along_axis(each, order, 1) for each in (*best[:2], lexical, semantic))

    query, rank = np.nonzero(scores[:, :kept])
    row, holders = _holders(views, digests[query, rank])
    query, rank = query[row], rank[row]
    foreign, window = np.divmod(query, len(firsts))
    leads = np.empty(len(row), LEAD)
    leads["first"], leads["last"] = firsts[window], lasts[window]
    leads["start"], leads["end"] = document.spans[leads["first"], 0], document.spans[leads["last"], 1]
    leads["source"], leads["source_start"], leads["source_end"] = holders.T
    leads["foreign"], leads["rank"] = foreign, rank
    for name, values in (("lexical", lexical), ("semantic", semantic)):
        leads[name] = values[query, rank]
        leads[f"{name}_rest"] = values[:, kept:].mean(axis=1)[query]
    return leads[np.argsort(window, kind="stable")]


def _queries(wording: Vectors, translation: Vectors, chinese: Array) -> Vectors:
    """Every window in its own language, and then every window in the other."""
    return Vectors(
        np.concatenate([wording.starts[:-1], translation.starts + len(wording.keys)]),
        np.concatenate([language_keys(wording, chinese), language_keys(translation, ~chinese)]),
        np.concatenate([wording.weights, translation.weights]),
    )


def _candidate_texts(
    views: Sequence[View], best: Best, filled: tuple[Array, Array], paired: Array
) -> tuple[tuple[Array, Array, Array], Array]:
    """The letters of the distinct candidates with each one's range, and which of them each candidate is."""
    places = (best.views[filled] << 33) | (best.sentences[filled] << 1) | paired
    places, which = np.unique(places, return_inverse=True)
    pieces, sizes = [], []
    for view, own in zip(views, np.split(places, places.searchsorted(np.arange(1, len(views)) << 33)), strict=True):
        sentences = (own >> 1) & 0xFFFFFFFF
        lows, highs = view.segment.letter_starts[sentences], view.segment.letter_starts[sentences + (own & 1) + 1]
        pieces.append(_gather(view.segment.letters, lows, highs, int((highs - lows).sum())))
        sizes.append(highs - lows)
    starts = starts_of(np.concatenate(sizes))
    return (np.concatenate(pieces), starts[:-1], starts[1:]), which


@kernel
def _gather(letters: Array, lows: Array, highs: Array, total: int) -> Array:
    gathered, count = np.empty(total, letters.dtype), 0
    for row in range(len(lows)):
        for at in range(lows[row], highs[row]):
            gathered[count] = letters[at]
            count += 1
    return gathered


def _holders(views: Sequence[View], digests: Array) -> tuple[Array, Array]:
    """For each source that holds one of these windows: the window's number, and (source, start, end)."""
    maybe = np.zeros(1 << 20, np.bool_)
    maybe[digests.view(np.int64) & (len(maybe) - 1)] = True
    found_digests, found = [], []
    for view in views:
        segment = view.segment
        hits = np.flatnonzero(maybe.take(segment.digests.view(np.int64) & (len(maybe) - 1)))
        paired, sentences = np.divmod(hits, len(segment.spans))
        real = view.sentences[sentences] & (segment.scales[paired, sentences] > 0)
        paired, sentences = paired[real], sentences[real]
        sources = segment.sources[segment.owners(sentences)]
        found_digests.append(segment.digests[paired, sentences])
        found.append(np.stack([sources, segment.spans[sentences, 0], segment.spans[sentences + paired, 1]], axis=1))
    held, holders = np.concatenate(found_digests), np.concatenate(found)
    order = np.lexsort((holders[:, 0], held))
    order = order[places_in_groups(held[order], holders[order, 0]) == 0]
    lows, highs = held[order].searchsorted(digests), held[order].searchsorted(digests, "right")
    highs = np.minimum(highs, lows + MOST_COPIES)
    return np.arange(len(digests)).repeat(highs - lows), holders[order[ranges(lows, highs)]]
