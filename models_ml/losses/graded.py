"""Holds each of four classes of pairs inside its own band of distances."""

from collections.abc import Sequence

import torch
from torch import Tensor


def graded_loss(distances: Tensor, classes: Tensor, edges: Sequence[float], weights: Sequence[float]) -> Tensor:
    """The weighted mean of the squared step outside each pair's band.

    distances: (batch,). classes: (batch,), from 0 for the nearest to 3 for the farthest.
    edges: l₀, the two middle bands' three limits, the last of which is l₁. weights: one per class.
    """
    nearest, low, middle, farthest = edges
    steps = torch.stack(
        [
            distances - nearest,
            (distances - low) * (distances - middle),
            (distances - middle) * (distances - farthest),
            farthest - distances,
        ],
        dim=1,
    )
    own = steps.gather(1, classes.unsqueeze(1)).squeeze(1)
    return (distances.new_tensor(weights)[classes] * own.relu().square()).mean()
