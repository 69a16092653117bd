"""Texts in, vectors or probabilities out, on whichever device the model runs."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar, cast

import numpy as np

from models_ml.card import ModelCard
from models_ml.distances import Vectors, probability, unit
from models_ml.tokens import PieceTokenizer, Row, Tokenizer

T = TypeVar("T")


class Runner(Protocol):
    card: ModelCard
    tokenizer: Tokenizer
    fingerprint: str
    dimension: int
    device: str
    precision: str

    def run(self, items: Sequence[T], tokenise: Callable[[Sequence[T]], list[Row]]) -> Vectors:
        """The network's output for each of one or more items."""


class Served:
    def __init__(self, name: str, runner: Runner) -> None:
        self.name, self.runner, self.fingerprint, self.device = name, runner, runner.fingerprint, runner.device
        self.card, self.tokenizer, self.precision = runner.card, runner.tokenizer, runner.precision
        self.dimension, self.max_tokens = runner.dimension, runner.tokenizer.max_tokens


class DualEncoder(Served):
    """The `Encoder` for a BERT or a Siamese BiLSTM."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        if not len(texts):
            return np.empty((0, self.dimension), dtype=np.float32)
        # In order of length, so that each chunk that the runner takes holds few different lengths.
        distinct = sorted(dict.fromkeys(texts), key=len)
        vectors = unit(self.runner.run(distinct, lambda chunk: self.tokenizer.encode(_encodable(chunk))))
        places = {text: place for place, text in enumerate(distinct)}
        return vectors[[places[text] for text in texts]]


class Reranker(Served):
    """A cross-encoder."""

    def score(self, firsts: Sequence[str], seconds: Sequence[str]) -> Vectors:
        """For each pair, the probability that the two texts mean the same."""
        if not len(firsts):
            return np.empty(0, dtype=np.float32)
        pairs = list(zip(_encodable(firsts), _encodable(seconds), strict=True))
        tokenizer = cast(PieceTokenizer, self.tokenizer)
        return probability(self.runner.run(pairs, lambda chunk: tokenizer.encode_pairs(*zip(*chunk, strict=True))))[
            :, 0
        ]


def _encodable(texts: Sequence[str]) -> list[str]:
    """JSON can carry half of a surrogate pair, which the tokenizer refuses."""
    return [text.encode(errors="replace").decode() for text in texts]
