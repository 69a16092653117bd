"""What every encoder offers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from models_ml.card import ModelCard
    from models_ml.distances import Vectors
    from models_ml.tokens import Tokenizer

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class ModelError(Exception):
    """A model cannot be used. The message says what is missing and what to do."""


class Encoder(Protocol):
    """Turns texts into vectors. Safe to share between threads."""

    name: str
    fingerprint: str
    """Identifies the weights and text settings, and is the same on every device."""
    dimension: int
    max_tokens: int
    device: str
    card: ModelCard
    tokenizer: Tokenizer

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit-length float32 row per text. An over-long text keeps its beginning and its end."""
