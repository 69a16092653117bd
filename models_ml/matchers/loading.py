"""Matchers by name, and the folder that a fitted fusion is kept in."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from models_ml.card import CARD, CROSS_ENCODER, FUSION, ModelCard, read_card
from models_ml.encoders import ModelError, load_encoder, load_reranker
from models_ml.encoders.hub import model_folder
from models_ml.matchers.base import Matcher
from models_ml.matchers.bm25 import Bm25
from models_ml.matchers.characters import EditDistance, Jaccard
from models_ml.matchers.cross import Cross, Judge
from models_ml.matchers.dual import Dual, Encode
from models_ml.matchers.fusion import Fused, Fusion, fit_fusion
from models_ml.matchers.tfidf import TfIdf
from models_ml.textfiles import read_dictionary

LEXICAL: dict[str, Matcher] = {"edit": EditDistance(), "jaccard": Jaccard(), "tfidf": TfIdf(), "bm25": Bm25()}
CURRENT = "current"


@dataclass(frozen=True)
class Parts:
    """The models under a fusion, and what its card records of them."""

    encode: Encode
    judge: Judge | None
    record: dict[str, Any]


@dataclass(frozen=True)
class Models:
    """Loads models as they are served, so that what is measured is what users get."""

    in_use: Callable[[], str]
    cache: Path
    device: str = "auto"

    def matcher(self, name: str, dictionary: Path | None = None) -> Matcher:
        """edit, jaccard, tfidf, bm25, current, fusion, or any model's name or folder."""
        if name == "bm25" and dictionary:
            return Bm25(dictionary=tuple(read_dictionary(dictionary)))
        if name in LEXICAL:
            return LEXICAL[name]
        if name == FUSION and not Path(name, CARD).is_file():
            encode = self.encode(CURRENT)
            return Fused(fit_fusion(encode), encode)
        name = self.resolve(name)
        card = read_card(Path(name) if Path(name, CARD).is_file() else model_folder(name))
        if card.kind == FUSION:
            return self._fused(name, card)
        if card.kind == CROSS_ENCODER:
            return Cross(load_reranker(name, self.cache, device=self.device).score, self.encode(CURRENT))
        return Dual(self.encode(name))

    def resolve(self, name: str) -> str:
        """A name that means the same model from any working folder."""
        name = self.in_use() if name == CURRENT else name
        return str(Path(name).resolve()) if Path(name).is_dir() else name

    def encode(self, name: str) -> Encode:
        return load_encoder(self.resolve(name), self.cache, device=self.device).encode

    def parts(self, encoder: str, cross_encoder: str | None) -> Parts:
        dual = load_encoder(self.resolve(encoder), self.cache, device=self.device)
        cross = load_reranker(self.resolve(cross_encoder), self.cache, device=self.device) if cross_encoder else None
        record = {
            "encoder": dual.name,
            "cross_encoder": cross.name if cross else None,
            "fingerprints": [dual.fingerprint, cross.fingerprint if cross else None],
        }
        return Parts(dual.encode, cross.score if cross else None, record)

    def _fused(self, name: str, card: ModelCard) -> Fused:
        saved = card.network
        parts = self.parts(saved["encoder"], saved["cross_encoder"])
        if parts.record["fingerprints"] != saved["fingerprints"]:
            raise ModelError(f"The models under the fusion {name} have changed since it was fitted. Train it again.")
        return Fused(Fusion(saved["weights"], saved["bias"]), parts.encode, parts.judge)
