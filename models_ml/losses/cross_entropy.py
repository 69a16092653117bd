"""The cross-encoder's loss."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits


def cross_entropy_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """logits: (batch, 1). targets: (batch,), the label scaled to the range 0 to 1."""
    return binary_cross_entropy_with_logits(logits.squeeze(1), targets)
