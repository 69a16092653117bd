"""What every matcher offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Hit:
    index: int
    """The text's place in the pool."""
    score: float


Search = Callable[[str, int], list[Hit]]
"""(query, k) -> at most k hits, best first."""


class Matcher(Protocol):
    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        """One score per pair; higher is more alike. Term statistics come from the texts given."""

    def index(self, pool: Sequence[str]) -> Search: ...


def best(scores: NDArray[np.floating], k: int) -> list[Hit]:
    """The k highest scores, ties in the pool's order."""
    k = min(k, len(scores))
    if k <= 0:
        return []
    contenders = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    chosen = contenders[np.argsort(-scores[contenders], kind="stable")[:k]]
    return [Hit(int(index), float(scores[index])) for index in chosen]
