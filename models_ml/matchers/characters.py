"""Edit distance and Jaccard, on characters."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from models_ml.matchers.base import Scores, Search, best
from models_ml.text import clean


def jaccard(a: set[str], b: set[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if shared else 0.0


class EditDistance:
    """1 minus the Levenshtein distance over the longer text's length."""

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        a, b = [clean(text) for text in firsts], [clean(text) for text in seconds]
        return np.asarray(cpdist(a, b, scorer=Levenshtein.normalized_similarity), dtype=np.float64)

    def index(self, pool: Sequence[str]) -> Search:
        cleaned = [clean(text) for text in pool]
        return lambda query, k: best(cdist([clean(query)], cleaned, scorer=Levenshtein.normalized_similarity)[0], k)


class Jaccard:
    """The share of the two texts' distinct characters that both have."""

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        return np.array([jaccard(_characters(a), _characters(b)) for a, b in zip(firsts, seconds, strict=True)])

    def index(self, pool: Sequence[str]) -> Search:
        sets = [_characters(text) for text in pool]

        def scores(query: set[str]) -> Scores:
            return np.array([jaccard(query, other) for other in sets])

        return lambda query, k: best(scores(_characters(query)), k)


def _characters(text: str) -> set[str]:
    return set(clean(text)) - {" "}
