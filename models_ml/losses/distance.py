"""The distance D that the pair losses work on."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Distance:
    name: str = "euclidean"
    xi: float = 0.1

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        """(batch, dimension), (batch, dimension) -> (batch,)"""
        if self.name == "cosine":
            return 1 - torch.cosine_similarity(a, b, dim=1)
        norm: Tensor = torch.linalg.vector_norm(a - b, ord=2 if self.name == "euclidean" else 1, dim=1)
        return 1 - torch.exp(-self.xi * norm) if self.name == "exponential" else norm

    def between_strangers(self, dimension: int) -> float:
        """The expected D of two random unit vectors: the far end of the range that training can use."""
        manhattan = 2 * math.sqrt(dimension / math.pi)
        exponential = 1 - math.exp(-self.xi * manhattan)
        return {"cosine": 1.0, "euclidean": math.sqrt(2), "manhattan": manhattan, "exponential": exponential}[self.name]
