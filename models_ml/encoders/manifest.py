"""What an exported model's folder records, and the test that an export must pass."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from models_ml.card import CROSS_ENCODER, ModelCard, read_json
from models_ml.distances import Vectors, cosine, probability, unit
from models_ml.encoders import samples
from models_ml.encoders.hub import PIECE_FILES, PROJECTION, WEIGHTS
from models_ml.tokens import DICTIONARY, PIECES, VOCABULARY, PieceTokenizer, Row, Tokenizer

MANIFEST, GRAPH = "manifest.json", "model.onnx"
# Raise this when a change to the text steps changes vectors, so that stored ones are not mixed with new ones.
TEXT_VERSION = 1
LEAST_COSINE, MOST_COSINE_SHIFT, MOST_PROBABILITY_SHIFT = 0.99, 0.03, 0.05


@dataclass(frozen=True)
class Manifest:
    fingerprint: str
    traced: bool
    probes: list[Row]
    expected: list[list[float]]
    """What the model gives for the probes in float arithmetic."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return cls(**read_json(folder / MANIFEST))

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self)), encoding="utf-8")


def fingerprint(folder: Path, card: ModelCard) -> str:
    """Covers everything that decides a vector, and nothing else: not the folder's name, nor its scores."""
    settings = [TEXT_VERSION, card.kind, card.max_tokens, card.fold_case, card.pooling, card.network]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    pieces = (PIECES,) if (folder / PIECES).is_file() else PIECE_FILES
    for name in (WEIGHTS, PROJECTION, "config.json", *pieces, VOCABULARY, DICTIONARY):
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:20]


def sample_rows(tokenizer: Tokenizer, card: ModelCard, texts: tuple[str, ...] = samples.PROBES) -> list[Row]:
    """The texts as the model reads them. A cross-encoder gets pairs, alike and unlike by turns."""
    if card.kind == CROSS_ENCODER and isinstance(tokenizer, PieceTokenizer):
        others = [texts[number - 1] if number % 2 else text[2:] for number, text in enumerate(texts)]
        return tokenizer.encode_pairs(texts, others)
    return tokenizer.encode(texts)


def agree(outputs: Vectors, expected: Vectors) -> bool:
    """Whether a faster form of a model gives what the original gave. NaN never agrees."""
    if expected.shape[1] == 1:
        return bool(np.abs(probability(outputs) - probability(expected)).max() <= MOST_PROBABILITY_SHIFT)
    outputs, expected = unit(outputs), unit(expected)
    shift = np.abs(outputs @ outputs.T - expected @ expected.T).max()
    return bool(cosine(outputs, expected).min() >= LEAST_COSINE and shift <= MOST_COSINE_SHIFT)
