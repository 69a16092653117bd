"""What every network offers, and how rows of unequal length are run through one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from models_ml.card import ModelCard, write_card
from models_ml.tokens import Row, Tokenizer

# Padding costs a CPU as much as text does, while a GPU gains more from few, large calls.
LONGEST_TO_SHORTEST = {"cpu": 1.3, "cuda": 4.0}
FEWEST_TOKENS, MOST_TOKENS = 384, 16384


@dataclass(frozen=True)
class Group:
    """Rows of about the same length, with their places among all the rows."""

    places: list[int]
    ids: Tensor
    mask: Tensor


class Network(nn.Module, ABC):
    """Maps token ids to one output row each: a vector of any length, or a cross-encoder's logit."""

    card: ModelCard
    tokenizer: Tokenizer
    dimension: int

    @abstractmethod
    def token_table(self) -> nn.Module:
        """The input embeddings, which adversarial training perturbs."""

    @abstractmethod
    def from_embeddings(self, embeddings: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        """(rows, tokens, width), (rows, tokens), (rows, tokens) -> (rows, dimension)"""

    @abstractmethod
    def save_weights(self, folder: Path) -> None: ...

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.from_embeddings(self.token_table()(ids), ids, mask)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.save_weights(folder)
        self.tokenizer.save(folder)
        write_card(folder, self.card)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def groups(self, rows: Sequence[Row]) -> list[Group]:
        spread = LONGEST_TO_SHORTEST.get(self.device.type, 4.0)
        runs: list[list[int]] = []
        for place in sorted(range(len(rows)), key=lambda place: len(rows[place])):
            tokens = len(runs[-1]) * len(rows[place]) if runs else MOST_TOKENS
            if tokens >= MOST_TOKENS or (
                tokens >= FEWEST_TOKENS and len(rows[place]) > spread * len(rows[runs[-1][0]])
            ):
                runs.append([])
            runs[-1].append(place)
        return [self._group(run, rows) for run in runs]

    def _group(self, places: list[int], rows: Sequence[Row]) -> Group:
        ids, mask = self.tokenizer.pad([rows[place] for place in places])
        return Group(places, torch.from_numpy(ids).to(self.device), torch.from_numpy(mask).to(self.device))

    @torch.no_grad()
    def infer(self, rows: Sequence[Row]) -> Tensor:
        """The outputs for any number of rows, in their order, on the CPU."""
        if not rows:
            return torch.empty(0, self.dimension)
        self.eval()
        groups = self.groups(rows)
        return in_order([self(group.ids, group.mask) for group in groups], groups).cpu()


def in_order(outputs: list[Tensor], groups: list[Group]) -> Tensor:
    """Join the groups' outputs in the order of the rows that the groups were made from."""
    places = torch.tensor([place for group in groups for place in group.places], device=outputs[0].device)
    return torch.cat(outputs).float()[places.argsort()]
