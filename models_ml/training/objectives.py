"""Turns examples into batches: the rows to run through the network, and the loss of their outputs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from models_ml.errors import InputError
from models_ml.labels import Families, Scale
from models_ml.losses.contrastive import contrastive_loss
from models_ml.losses.cosent import cosent_loss
from models_ml.losses.cross_entropy import cross_entropy_loss
from models_ml.losses.distance import Distance
from models_ml.losses.distillation import distillation_loss
from models_ml.losses.graded import graded_loss
from models_ml.losses.triplet import triplet_loss
from models_ml.networks import CrossEncoder, Network
from models_ml.pairs import Pair, sides, texts_of
from models_ml.tokens import Row
from models_ml.training.settings import Settings

MOST_NEGATIVES = 10


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    loss: Callable[[Tensor], Tensor]


class Objective(Protocol):
    def __len__(self) -> int: ...

    def batch(self, chosen: list[int]) -> Batch: ...


class PairObjective:
    """Both texts of each pair go through the encoder, and the loss judges how far apart they land."""

    def __init__(self, network: Network, pairs: Sequence[Pair], scale: Scale, settings: Settings) -> None:
        self.firsts, self.seconds = map(network.tokenizer.encode, sides(pairs))
        self.settings, self.distance = settings, Distance(settings.distance, settings.xi)
        far = self.distance.between_strangers(network.dimension)
        self.edges = settings.bands or (0, far / 4, far / 2, 3 * far / 4)
        # Manhattan distances between unit vectors are many times larger, so a margin of 1 would separate nothing.
        self.margin = settings.margin or (far / 2**0.5 if settings.distance == "manhattan" else 1.0)
        targets = {"graded": scale.classes, "cosent": scale.shares, "contrastive": scale.similar}[str(settings.loss)]
        self.targets = torch.tensor(targets(pairs), dtype=torch.float32, device=network.device)

    def __len__(self) -> int:
        return len(self.firsts)

    def batch(self, chosen: list[int]) -> Batch:
        rows = [self.firsts[n] for n in chosen] + [self.seconds[n] for n in chosen]
        return Batch(rows, lambda outputs: self._loss(outputs, self.targets[chosen]))

    def _loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        a, b = normalize(outputs).chunk(2)
        if self.settings.loss == "cosent":
            return cosent_loss((a * b).sum(1), targets, self.settings.scale)
        if self.settings.loss == "graded":
            return graded_loss(self.distance(a, b), targets.long(), self.edges, self.settings.class_weights)
        return contrastive_loss(self.distance(a, b), targets, self.margin)


class TripletObjective:
    """Each similar pair is a query and its positive. Its negatives are those labelled so, and the rest of the batch."""

    def __init__(self, network: Network, pairs: Sequence[Pair], scale: Scale, settings: Settings) -> None:
        self.positives = [pair for pair in pairs if scale.is_similar(pair)]
        if len(self.positives) < 2:
            raise InputError("The triplet loss needs at least two similar pairs.")
        self.negatives: dict[str, list[str]] = defaultdict(list)
        for pair in pairs:
            if not scale.is_similar(pair):
                self.negatives[pair.a].append(pair.b)
                self.negatives[pair.b].append(pair.a)
        texts = texts_of(pairs)
        self.rows = dict(zip(texts, network.tokenizer.encode(texts), strict=True))
        families = Families(self.positives)
        numbers = np.unique([families.of(text) for text in texts], return_inverse=True)[1]
        self.family = dict(zip(texts, numbers.tolist(), strict=True))
        self.margin = settings.margin or 0.3

    def __len__(self) -> int:
        return len(self.positives)

    def batch(self, chosen: list[int]) -> Batch:
        queries = [self.positives[n].a for n in chosen]
        further = dict.fromkeys(text for query in queries for text in self.negatives[query][:MOST_NEGATIVES])
        texts = [*queries, *(self.positives[n].b for n in chosen), *further]
        size = len(chosen)

        def loss(outputs: Tensor) -> Tensor:
            vectors = normalize(outputs)
            family = torch.tensor([self.family[text] for text in texts], device=outputs.device)
            return triplet_loss(vectors[:size], vectors[size:], family[:size, None] != family[size:], self.margin)

        return Batch([self.rows[text] for text in texts], loss)


class CrossObjective:
    """Each pair goes through the cross-encoder as one row."""

    def __init__(self, network: CrossEncoder, pairs: Sequence[Pair], scale: Scale, settings: Settings) -> None:
        firsts, seconds = sides(pairs)
        self.orders = network.tokenizer.encode_pairs(firsts, seconds), network.tokenizer.encode_pairs(seconds, firsts)
        self.targets = torch.tensor(scale.shares(pairs), dtype=torch.float32, device=network.device)
        self.ranks = settings.loss == "cosent"

    def __len__(self) -> int:
        return len(self.targets)

    def batch(self, chosen: list[int]) -> Batch:
        def loss(logits: Tensor) -> Tensor:
            if self.ranks:
                return cosent_loss(logits.squeeze(1), self.targets[chosen], scale=1.0)
            return cross_entropy_loss(logits, self.targets[chosen])

        # Similarity is symmetric, so every other pair is read the other way round.
        return Batch([self.orders[place % 2][n] for place, n in enumerate(chosen)], loss)


@dataclass(frozen=True)
class DistillationObjective:
    rows: list[Row]
    teacher: Tensor

    def __len__(self) -> int:
        return len(self.rows)

    def batch(self, chosen: list[int]) -> Batch:
        def loss(outputs: Tensor) -> Tensor:
            return distillation_loss(normalize(outputs), self.teacher[chosen].to(outputs.device))

        return Batch([self.rows[n] for n in chosen], loss)


def labelled_objective(network: Network, pairs: Sequence[Pair], scale: Scale, settings: Settings) -> Objective:
    if settings.loss == "triplet":
        return TripletObjective(network, pairs, scale, settings)
    if len({pair.label for pair in pairs}) < 2:
        raise InputError(
            "Every training pair has the same label. Let prepare_pairs add different pairs, or use --loss triplet."
        )
    if settings.loss == "contrastive":
        scale.require_both(pairs, "The training data")
    if isinstance(network, CrossEncoder):
        return CrossObjective(network, pairs, scale, settings)
    return PairObjective(network, pairs, scale, settings)
