import math

import numpy as np
import pytest

from models_ml import distances

pytestmark = pytest.mark.once


def test_worked_example():
    a, b = np.float32([1, 0]), np.float32([0.6, 0.8])
    assert vars(distances.similarity(a, b)) == pytest.approx(
        {"score": 0.8, "cosine": 0.6, "euclidean": math.sqrt(0.8), "manhattan": 1.2}, abs=1e-5
    )
    assert distances.exponential(a, b, xi=0.5) == pytest.approx(math.exp(-0.6))


def test_unit_vectors_tie_the_distances_together():
    a, b = distances.unit(np.random.default_rng(0).normal(size=(2, 200, 16)))
    assert distances.euclidean(a, b) ** 2 == pytest.approx(2 - 2 * distances.cosine(a, b), abs=1e-5)
    assert (distances.manhattan(a, b) >= distances.euclidean(a, b)).all()
    assert distances.cosine(a, a).max() <= 1


def test_extremes_stay_finite():
    assert distances.cosine(np.zeros(3), np.ones(3)) == 0
    assert distances.probability(np.float32([-1e4, 0, 1e4])).tolist() == [0, 0.5, 1]
