"""Adversarial training: the change to a text's embeddings that raises the loss fastest."""

from torch import Tensor


def perturbation(gradient: Tensor, epsilon: float | None) -> Tensor:
    """The gradient itself, as published, or with each text's part scaled to norm ε.

    gradient: (texts, tokens, width), of the loss with respect to the input embeddings.
    """
    if epsilon is None:
        return gradient
    norms: Tensor = gradient.square().sum(dim=(1, 2), keepdim=True).sqrt()
    return epsilon * gradient / norms.clamp(min=1e-12)
