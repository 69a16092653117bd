"""CoSENT (Su Jianlin, 2022): orders the batch's pairs by cosine as their labels order them."""

import torch
from torch import Tensor


def cosent_loss(cosines: Tensor, labels: Tensor, scale: float = 10.0) -> Tensor:
    """log(1 + Σ exp(scale·(cos j − cos i))) over the pairs i, j whose labels rank i above j.

    cosines: (batch,). labels: (batch,).
    """
    gaps = scale * (cosines.unsqueeze(0) - cosines.unsqueeze(1))
    ranked = gaps[labels.unsqueeze(1) > labels.unsqueeze(0)]
    return torch.cat([ranked, gaps.new_zeros(1)]).logsumexp(0)
