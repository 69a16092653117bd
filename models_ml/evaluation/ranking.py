"""How well a matcher finds each query's positive in a fixed pool."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models_ml.errors import InputError
from models_ml.labels import Scale
from models_ml.matchers.base import Matcher
from models_ml.matchers.recall import RECALLED
from models_ml.pairs import Pair
from models_ml.progress import progress_bar

LATENCY = "p99_ms"


@dataclass(frozen=True)
class RankingTask:
    pool: list[str]
    answers: dict[str, set[str]]
    """Each query's positives."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], scale: Scale) -> "RankingTask":
        """Each positive pair's first text is a query, and all second texts are the pool."""
        answers = defaultdict(set)
        for pair in filter(scale.is_similar, pairs):
            answers[pair.a].add(pair.b)
        if not answers:
            raise InputError("Ranking needs similar pairs, and there are none.")
        # Sorted, so that the file's order cannot break ties in favour of the right answers.
        return cls(sorted({pair.b for pair in pairs}), dict(answers))

    def measure(self, matcher: Matcher) -> dict[str, float]:
        """Queries run one at a time, as they would in service. A positive below rank 50 counts as not found."""
        search = matcher.index(self.pool)
        search(next(iter(self.answers)), 1)  # Lazy loading is no part of a query's time.
        rows = []
        for query, answers in progress_bar(list(self.answers.items()), "Queries"):
            started = time.perf_counter()
            found = [self.pool[hit.index] for hit in search(query, RECALLED)]
            seconds = time.perf_counter() - started
            # The query may be in the pool as another pair's second text, and finding itself is no mistake.
            found = [text for text in found if text != query or text in answers]
            rank = next((rank for rank, text in enumerate(found, 1) if text in answers), np.inf)
            rows.append((rank == 1, len(answers.intersection(found[:20])) / len(answers), 1 / rank, seconds))
        table = np.array(rows, dtype=np.float64)
        means = dict(zip(("p_at_1", "recall_at_20", "mrr"), table[:, :3].mean(axis=0).tolist(), strict=True))
        return {**means, LATENCY: 1000 * float(np.percentile(table[:, 3], 99))}
