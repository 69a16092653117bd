"""Puts a query nearer to its positive than to any negative."""

from torch import Tensor


def triplet_loss(queries: Tensor, candidates: Tensor, is_negative: Tensor, margin: float = 0.3) -> Tensor:
    """The mean over queries of the mean over their negatives of max(0, cos(q, negative) − cos(q, positive) + margin).

    queries: (batch, dimension). candidates: (batch + further, dimension), where row i is query i's positive.
    is_negative: (batch, batch + further), false where a candidate is known to match that query.
    """
    cosines = queries @ candidates.T
    shortfalls = (cosines - cosines.diagonal().unsqueeze(1) + margin).relu() * is_negative
    return (shortfalls.sum(1) / is_negative.sum(1).clamp(min=1)).mean()
