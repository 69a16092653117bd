"""The part that the dual encoder and the cross-encoder share: a Hugging Face model and its tokenizer."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import nn

from models_ml.card import ModelCard
from models_ml.encoders.base import ModelError
from models_ml.networks.base import Network
from models_ml.tokens import PIECES, PieceTokenizer


class Pretrained(Network):
    tokenizer: PieceTokenizer

    def __init__(self, folder: Path, card: ModelCard, loader: str, **options: Any) -> None:
        """`loader` names one of the Auto classes of transformers."""
        import transformers

        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.card, self.tokenizer = card, PieceTokenizer(folder / PIECES, card)
        try:
            self.transformer = getattr(transformers, loader).from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, **options
            )
        except (OSError, RuntimeError, ValueError, SafetensorError) as error:
            raise ModelError(f"The model in {folder} cannot be loaded: {error}") from error

    def token_table(self) -> nn.Module:
        table: nn.Module = self.transformer.get_input_embeddings()
        return table

    def save_weights(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
