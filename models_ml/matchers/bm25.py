"""BM25 over jieba's words.

Scores are divided by what the query would score against itself. That leaves each query's order as it is, and lets
one threshold, or one fusion model, serve every query and every pool.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from models_ml.matchers.base import Hit, Scores, Search, best
from models_ml.text import segment

K1_CHOICES = (0.8, 1.2, 1.5, 2.0)
B_CHOICES = (0.5, 0.6, 0.75)


@dataclass(frozen=True)
class Bm25:
    k1: float = 1.2
    b: float = 0.6
    dictionary: tuple[str, ...] = ()

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        index = Bm25Index(seconds, self)
        return np.array([index.score(first, second) for first, second in zip(firsts, seconds, strict=True)])

    def index(self, pool: Sequence[str]) -> Search:
        return Bm25Index(pool, self).search

    def tuned(self, quality: Callable[["Bm25"], float]) -> "Bm25":
        """The best k1 and b on the grid; these on a tie."""
        return max([self, *(Bm25(k1, b, self.dictionary) for k1, b in product(K1_CHOICES, B_CHOICES))], key=quality)


class Bm25Index:
    def __init__(self, pool: Sequence[str], settings: Bm25 | None = None) -> None:
        self.settings = settings or Bm25()
        self.columns: dict[str, int] = {}
        texts = [
            [self.columns.setdefault(word, len(self.columns)) for word in segment(text, self.settings.dictionary)]
            for text in pool
        ]
        lengths = np.array([len(words) for words in texts], dtype=np.int64)
        rows = np.repeat(np.arange(len(pool)), lengths)
        columns = np.fromiter((column for words in texts for column in words), np.int64, len(rows))
        # The last column is empty: it stands for the words that the pool does not have.
        self.weights = csc_array((np.ones(len(rows)), (rows, columns)), shape=(len(pool), len(self.columns) + 1))
        self.mean_length = len(rows) / len(pool) if len(rows) else 1.0
        spread = np.diff(self.weights.indptr)
        self.idf = np.log(1 + (len(pool) - spread + 0.5) / (spread + 0.5))
        self.weights.data = self._saturate(self.weights.data, lengths[self.weights.indices])

    def scores(self, query: str) -> Scores:
        """The query against every text of the pool: 0 for no shared word, about 1 for the same words."""
        _, columns, weights = self._query(query)
        return np.asarray(self.weights[:, columns] @ weights)

    def score(self, query: str, text: str) -> float:
        """The query against one text, in the pool or not, by the pool's statistics."""
        words, _, weights = self._query(query)
        counts = Counter(segment(text, self.settings.dictionary))
        return float(weights @ self._saturate(np.array([counts[word] for word in words]), counts.total()))

    def search(self, query: str, k: int) -> list[Hit]:
        """Only texts that share a word with the query."""
        return [hit for hit in best(self.scores(query), k) if hit.score > 0]

    def _query(self, query: str) -> tuple[list[str], list[int], Scores]:
        counts = Counter(segment(query, self.settings.dictionary))
        columns = [self.columns.get(word, len(self.columns)) for word in counts]
        times = np.array(list(counts.values()), dtype=np.float64)
        weights = self.idf[columns] * times
        return list(counts), columns, weights / (weights @ self._saturate(times, counts.total()) or 1)

    def _saturate(self, counts: Any, length: Any) -> Any:
        k1, b = self.settings.k1, self.settings.b
        return counts * (k1 + 1) / (counts + k1 * (1 - b + b * length / self.mean_length))
