"""The cosine of two texts' vectors, from the Siamese BiLSTM or a BERT dual encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from models_ml.distances import Vectors, cosine
from models_ml.matchers.base import Scores, Search, best

Encode = Callable[[Sequence[str]], Vectors]
"""Gives unit-length vectors, as `Encoder.encode` does."""


@dataclass(frozen=True)
class Dual:
    encode: Encode

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        encode = remembered(self.encode, [*firsts, *seconds])
        return cosine(encode(firsts), encode(seconds)).astype(np.float64)

    def index(self, pool: Sequence[str]) -> Search:
        vectors = self.encode(pool)
        return lambda query, k: best(vectors @ self.encode([query])[0], k)


def remembered(encode: Encode, texts: Sequence[str]) -> Encode:
    """Encodes each distinct text once, now. The result answers for those texts only."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = encode(list(rows))
    return lambda asked: vectors[[rows[text] for text in asked]]
