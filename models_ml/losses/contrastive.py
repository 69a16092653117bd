"""Pulls similar pairs together and pushes the others out to a margin."""

from torch import Tensor


def contrastive_loss(distances: Tensor, similar: Tensor, margin: float = 1.0) -> Tensor:
    """The mean of y·D² + (1 − y)·max(0, margin − D)².

    distances: (batch,). similar: (batch,), 1 for a similar pair and 0 for another.
    """
    return (similar * distances.square() + (1 - similar) * (margin - distances).relu().square()).mean()
