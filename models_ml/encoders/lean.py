"""A multilingual tokenizer that loads in a third of the time and memory.

Half of its vocabulary is in scripts that Chinese and English documents seldom use. A piece can only match a text
that has its characters, so those pieces are left out until such a text arrives, and the ids are always the same.
"""

import json
import re
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from models_ml.card import read_card, read_json
from models_ml.text import clean
from models_ml.tokens import PIECES, PieceTokenizer, Row, Tokenizer, load_tokenizer

LEAN_PIECES = "tokenizer.lean.json"
# From Cyrillic to extended Greek, and Hangul.
RARE = re.compile("[\u0400-\u1fff\uac00-\ud7af]")
PLACEHOLDER = "\u0400"


class LeanTokenizer(PieceTokenizer):
    def __init__(self, folder: Path) -> None:
        self.card = read_card(folder)
        super().__init__(folder / LEAN_PIECES, self.card)
        # Read now, because the folder may be replaced while a worker runs.
        self.description = (folder / PIECES).read_bytes()

    @cached_property
    def full(self) -> Tokenizer:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, PIECES).write_bytes(self.description)
            return PieceTokenizer(Path(scratch, PIECES), self.card)

    def bare(self, texts: Sequence[str]) -> list[Row]:
        if any(RARE.search(clean(text, fold_case=self.fold_case)) for text in texts):
            return self.full.bare(texts)
        return super().bare(texts)


def write_lean(folder: Path) -> None:
    """Add the lean vocabulary beside the full one, where the tokenizer is of the kind that is slow to load."""
    description = read_json(folder / PIECES) if (folder / PIECES).is_file() else {}
    model = description.get("model", {})
    if model.get("type") == "Unigram":
        model["vocab"] = [[PLACEHOLDER if RARE.search(piece) else piece, score] for piece, score in model["vocab"]]
        (folder / LEAN_PIECES).write_text(json.dumps(description, ensure_ascii=False), encoding="utf-8")


def load_lean(folder: Path) -> Tokenizer:
    return LeanTokenizer(folder) if (folder / LEAN_PIECES).is_file() else load_tokenizer(folder)
