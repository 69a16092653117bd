"""The Siamese BiLSTM: one encoder that both texts of a pair go through."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from models_ml.card import ModelCard
from models_ml.encoders.base import ModelError
from models_ml.encoders.hub import WEIGHTS
from models_ml.networks.base import Network
from models_ml.tokens import PAD, WordTokenizer, load_words


class BothWays(nn.Module):
    """One bidirectional layer that never reads padding.

    Reversing each row's real tokens does what a packed sequence would, but keeps PyTorch's fused CPU kernel
    and exports to ONNX.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(rows, tokens, inputs), (rows, tokens) -> (rows, tokens, 2 × hidden)"""
        mirror = (mask.sum(1, keepdim=True) - mask.cumsum(1)).unsqueeze(2)

        def reverse(values: Tensor) -> Tensor:
            return values.gather(1, mirror.expand_as(values))

        return torch.cat([self.forwards(states)[0], reverse(self.backwards(reverse(states))[0])], dim=2)


class BiLstmEncoder(Network):
    tokenizer: WordTokenizer

    def __init__(self, tokenizer: WordTokenizer, card: ModelCard) -> None:
        super().__init__()
        self.tokenizer, self.card = tokenizer, card
        width, hidden = card.network["embedding"], card.network["hidden"]
        self.embedding = nn.Embedding(len(tokenizer.words), width, padding_idx=PAD)
        self.layers = nn.ModuleList(BothWays(2 * hidden if n else width, hidden) for n in range(card.network["layers"]))
        self.dropout = nn.Dropout(card.network["dropout"])
        self.attention = nn.Linear(2 * hidden, 1)
        self.dimension = card.network.get("projection") or 2 * hidden
        self.projection = nn.Linear(2 * hidden, self.dimension) if card.network.get("projection") else nn.Identity()

    @classmethod
    def load(cls, folder: Path, card: ModelCard) -> "BiLstmEncoder":
        try:
            network = cls(load_words(folder, card), card)
            network.load_state_dict(load_file(folder / WEIGHTS))
        except (KeyError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"The files in {folder} are damaged or belong to different models.") from error
        return network

    def grow(self, tokenizer: WordTokenizer) -> None:
        """Take on a longer vocabulary. A new word starts as the mean of what it was spelled with before."""
        table = self.embedding.weight.detach()
        spellings = self.tokenizer.bare(tokenizer.words[len(table) :])
        new = [table[row or [PAD]].mean(0, keepdim=True) for row in spellings]
        self.embedding = nn.Embedding.from_pretrained(torch.cat([table, *new]), freeze=False, padding_idx=PAD)
        self.tokenizer = tokenizer

    def token_table(self) -> nn.Module:
        return self.embedding

    def from_embeddings(self, embeddings: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        states = embeddings
        for layer in self.layers:
            states = layer(self.dropout(states), mask)
        weights = self.attention(states).float().masked_fill(mask.unsqueeze(2) == 0, -1e9).softmax(1)
        vectors: Tensor = self.projection((weights * states).sum(1))
        return vectors

    def save_weights(self, folder: Path) -> None:
        # Cloned because cuDNN keeps an LSTM's weights in one block, which safetensors refuses.
        save_file({name: value.cpu().clone() for name, value in self.state_dict().items()}, folder / WEIGHTS)
