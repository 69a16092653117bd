"""Every expected value is worked out in the test, from the published formula."""

import math

import pytest
import torch
from torch import tensor

from models_ml.losses.contrastive import contrastive_loss
from models_ml.losses.cosent import cosent_loss
from models_ml.losses.cross_entropy import cross_entropy_loss
from models_ml.losses.distance import Distance
from models_ml.losses.distillation import distillation_loss
from models_ml.losses.graded import graded_loss
from models_ml.losses.triplet import triplet_loss

pytestmark = pytest.mark.once

A, B = tensor([[1.0, 0.0]]), tensor([[0.6, 0.8]])
EXPECTED = {"cosine": 0.4, "euclidean": 0.8**0.5, "manhattan": 1.2, "exponential": 1 - math.exp(-0.6)}


@pytest.mark.parametrize("name", EXPECTED)
def test_distances(name):
    assert Distance(name, xi=0.5)(A, B).item() == pytest.approx(EXPECTED[name])


@pytest.mark.parametrize("name", EXPECTED)
def test_equal_vectors_have_a_gradient(name):
    a = A.clone().requires_grad_()
    contrastive_loss(Distance(name)(a, A), tensor([0.0])).backward()
    assert a.grad.isfinite().all()


@pytest.mark.parametrize("name", EXPECTED)
def test_the_far_end_of_the_bands_is_where_random_vectors_are(name):
    torch.manual_seed(0)
    a, b = torch.nn.functional.normalize(torch.randn(2000, 256)).chunk(2)
    assert Distance(name).between_strangers(256) == pytest.approx(Distance(name)(a, b).mean().item(), rel=0.01)


def test_contrastive():
    loss = contrastive_loss(tensor([0.5, 0.2, 1.4]), tensor([1.0, 0.0, 0.0]))
    assert loss.item() == pytest.approx((0.25 + 0.64 + 0) / 3)
    assert contrastive_loss(tensor([1.4]), tensor([0.0]), margin=2).item() == pytest.approx(0.36)


def test_triplet_uses_the_batch_and_further_negatives_but_no_known_match():
    queries = tensor([[1.0, 0.0], [0.0, 1.0]])
    candidates = tensor([[0.8, 0.6], [0.6, 0.8], [1.0, 0.0]])
    is_negative = tensor([[False, True, True], [True, False, True]])
    first, second = ((0.6 - 0.8 + 0.3) + (1 - 0.8 + 0.3)) / 2, ((0.6 - 0.8 + 0.3) + 0) / 2
    assert triplet_loss(queries, candidates, is_negative).item() == pytest.approx((first + second) / 2)
    assert triplet_loss(queries, candidates, torch.zeros(2, 3, dtype=torch.bool)).item() == 0


@pytest.mark.parametrize(
    ("grade", "distance", "expected"),
    [
        (0, 0.05, 0),
        (0, 0.3, 1 * 0.2**2),
        (1, 0.5, 0),
        (1, 0.2, 2 * (0.2 * 0.6) ** 2),
        (1, 1.0, 2 * (0.6 * 0.2) ** 2),
        (2, 1.0, 0),
        (2, 0.3, 3 * (0.5 * 0.9) ** 2),
        (3, 0.7, 4 * 0.5**2),
        (3, 1.3, 0),
    ],
)
def test_graded(grade, distance, expected):
    loss = graded_loss(tensor([distance]), tensor([grade]), edges=(0.1, 0.4, 0.8, 1.2), weights=(1, 2, 3, 4))
    assert loss.item() == pytest.approx(expected, abs=1e-6)


def test_cosent():
    loss = cosent_loss(tensor([0.9, 0.5, 0.6]), tensor([2.0, 1.0, 1.0]), scale=10)
    assert loss.item() == pytest.approx(math.log(1 + math.exp(-4) + math.exp(-3)), abs=1e-6)
    assert cosent_loss(tensor([0.9, 0.5]), tensor([1.0, 1.0])).item() == 0


def test_distillation():
    assert distillation_loss(A, B).item() == pytest.approx(0.4**2 + 0.8**2)


def test_cross_entropy():
    loss = cross_entropy_loss(tensor([[0.0], [math.log(3)]]), tensor([1.0, 0.0]))
    assert loss.item() == pytest.approx((math.log(2) + math.log(4)) / 2)
