"""The cross-encoder's probability that two texts mean the same."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models_ml.matchers.base import Scores, Search
from models_ml.matchers.dual import Encode
from models_ml.matchers.recall import reranking

Judge = Callable[[Sequence[str], Sequence[str]], NDArray[np.floating]]
"""(first texts, second texts) -> one probability per pair, as `Reranker.score` gives."""


@dataclass(frozen=True)
class Cross:
    """`encode` only recalls the candidates of a search."""

    judge: Judge
    encode: Encode

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        return self.judge(firsts, seconds).astype(np.float64)

    def index(self, pool: Sequence[str]) -> Search:
        return reranking(pool, self.encode, lambda shortlist: self.compare(shortlist.queries, shortlist.texts))
