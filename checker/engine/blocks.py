"""Where to look closely: runs of the document's sentences, each beside an excerpt of one source."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from checker.engine.index import Found
from checker.engine.index.kernels import Array
from checker.engine.normalise import HAN_WEIGHT
from checker.engine.prose import Prose
from checker.engine.single import Corpus

CONTEXT = 4  # Sentences of the document on either side of the seeds,
MARGIN = 1100  # and the source's text on either side of theirs, in Latin letters.
LONGEST = 40  # Sentences of the document in one block,
LONGEST_EXCERPT = 12_000  # and characters of the source.
RUNS_PER_SENTENCE = 32  # Further sources of one sentence are reported by their exact runs alone.


class Seed(NamedTuple):
    """A hint that the document's sentences `first` to `last`, inclusive, come from a place in a source."""

    source: int
    first: int
    last: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Block:
    """The document's sentences `first:stop` and the excerpt that they are compared with."""

    first: int
    stop: int
    source: int
    excerpt: Prose


def gather(document: Prose, found: Found, corpus: Corpus) -> Iterator[Block]:
    seeds = _seeds(document, found.leads) + _run_ends(document, found.runs)
    for cluster in sorted(_cluster(seeds), key=lambda seed: seed.first):
        margin = int(MARGIN / (1 + (HAN_WEIGHT - 1) * _han(corpus, cluster)))
        start = max(cluster.source_start - margin, 0)
        excerpt = Prose(corpus.text(cluster.source, start, cluster.source_end + margin), document.vocabulary, start)
        stop = min(cluster.last + 1 + CONTEXT, len(document.sentences))
        yield Block(max(cluster.first - CONTEXT, 0), stop, cluster.source, excerpt)


def _han(corpus: Corpus, seed: Seed) -> float:
    sample = corpus.text(seed.source, seed.source_start, seed.source_start + 60)
    return (len(sample.encode(errors="replace")) - len(sample)) / (2 * len(sample))


def _run_ends(document: Prose, runs: Array) -> list[Seed]:
    """A copy often goes on in altered words, so look around both ends of a run."""
    runs = runs[np.argsort(-runs["letters"], kind="stable")]
    heads, tails = runs.copy(), runs.copy()
    heads["end"], heads["source_end"] = runs["start"] + 1, runs["source_start"] + 1
    tails["start"], tails["source_start"] = runs["end"] - 1, runs["source_end"] - 1
    seeds, taken = [], Counter[int]()
    for seed in _seeds(document, np.stack([heads, tails], axis=1).ravel()):
        taken[seed.first] += 1
        if taken[seed.first] <= RUNS_PER_SENTENCE:
            seeds.append(seed)
    return seeds


def _seeds(document: Prose, hints: Array) -> list[Seed]:
    """Leads or runs that lie outside the checked text give none."""
    starts, ends = document.sentences.T
    first, last = ends.searchsorted(hints["start"], side="right"), starts.searchsorted(hints["end"]) - 1
    columns = np.array([hints["source"], first, last, hints["source_start"], hints["source_end"]], np.int64)
    return [Seed(*row) for row in columns.T[first <= last].tolist()]


def _cluster(seeds: list[Seed]) -> Iterator[Seed]:
    """Merge the seeds that are close on both sides."""
    clusters: list[Seed] = []
    for seed in sorted(set(seeds)):
        yield from (cluster for cluster in clusters if not _is_open(cluster, seed))
        clusters = [cluster for cluster in clusters if _is_open(cluster, seed)]
        for at, cluster in enumerate(clusters):
            start, end = min(cluster.source_start, seed.source_start), max(cluster.source_end, seed.source_end)
            apart = max(cluster.source_start - seed.source_end, seed.source_start - cluster.source_end)
            if apart <= 2 * MARGIN and end - start <= LONGEST_EXCERPT:
                clusters[at] = Seed(seed.source, cluster.first, max(cluster.last, seed.last), start, end)
                break
        else:
            clusters.append(seed)
    yield from clusters


def _is_open(cluster: Seed, seed: Seed) -> bool:
    near = seed.first - cluster.last <= 2 * CONTEXT and seed.last - cluster.first < LONGEST
    return near and cluster.source == seed.source
