"""One batch's gradients."""

import torch
from torch import Tensor

from models_ml.networks.base import Group, Network, in_order
from models_ml.training.adversarial import perturbation
from models_ml.training.objectives import Batch
from models_ml.training.runtime import mixed_precision
from models_ml.training.settings import Settings


def backpropagate(network: Network, batch: Batch, settings: Settings) -> float:
    """Add the batch's gradients to the network's, and those of its perturbed copy if asked. Returns the plain loss."""
    groups = network.groups(batch.rows)
    embeddings = _embed(network, groups)
    if settings.adversarial:
        for values in embeddings:
            values.requires_grad_().retain_grad()
    loss = _backward(network, batch, groups, embeddings, settings)
    if settings.adversarial:
        epsilon = settings.epsilon if settings.adversarial == "scaled" else None
        changes = [perturbation(values.grad, epsilon) for values in embeddings if values.grad is not None]
        perturbed = [values + change for values, change in zip(_embed(network, groups), changes, strict=True)]
        _backward(network, batch, groups, perturbed, settings)
    return loss


def _embed(network: Network, groups: list[Group]) -> list[Tensor]:
    """One look-up for all groups, since each look-up's gradient is as large as the whole table."""
    flat = network.token_table()(torch.cat([group.ids.flatten() for group in groups]))
    parts = flat.split([group.ids.numel() for group in groups])
    return [part.view(*group.ids.shape, -1) for part, group in zip(parts, groups, strict=True)]


def _backward(network: Network, batch: Batch, groups: list[Group], inputs: list[Tensor], settings: Settings) -> float:
    with mixed_precision(network.device, settings.precision):
        outputs = [network.from_embeddings(values, g.ids, g.mask) for values, g in zip(inputs, groups, strict=True)]
    loss = batch.loss(in_order(outputs, groups))
    torch.autograd.backward(loss)
    return loss.item()
