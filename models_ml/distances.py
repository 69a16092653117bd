"""Distances between vectors. Each works along the last axis, on two vectors or on two stacks of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    """Scale to length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def cosine(a: Vectors, b: Vectors) -> Vectors:
    return np.asarray(np.clip((unit(a) * unit(b)).sum(axis=-1), -1, 1))


def euclidean(a: Vectors, b: Vectors) -> Vectors:
    return np.asarray(np.linalg.norm(a - b, axis=-1))


def manhattan(a: Vectors, b: Vectors) -> Vectors:
    return np.asarray(np.abs(a - b).sum(axis=-1))


def exponential(a: Vectors, b: Vectors, xi: float = 1.0) -> Vectors:
    """exp(−ξ·‖a − b‖₁): a similarity in (0, 1]."""
    return np.asarray(np.exp(-xi * manhattan(a, b)))


def probability(logits: Vectors) -> Vectors:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2, dtype=np.float32)


@dataclass(frozen=True)
class Similarity:
    """What `score_pairs` and the similarity API report for two texts."""

    score: float
    cosine: float
    euclidean: float
    manhattan: float


def similarity(a: Vectors, b: Vectors) -> Similarity:
    """Compare two unit-length vectors. `score` is the cosine moved to the range 0 to 1."""
    angle = float(cosine(a, b))
    figures = ((angle + 1) / 2, angle, float(euclidean(a, b)), float(manhattan(a, b)))
    return Similarity(*(round(figure, 6) for figure in figures))
