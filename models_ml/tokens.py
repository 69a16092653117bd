"""Text to token ids, for training and for service. Needs neither the weights nor PyTorch."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models_ml.card import BILSTM, ModelCard, read_card, read_json
from models_ml.encoders.base import ModelError
from models_ml.encoders.hub import PIECE_FILES
from models_ml.text import clean, head_and_tail, segment

Row = list[int]
Ids = NDArray[np.int64]

VOCABULARY, DICTIONARY, PIECES = "vocabulary.json", "dictionary.txt", "tokenizer.json"
SPECIAL_WORDS = ("<pad>", "<unknown>", "<start>", "<end>")
PAD, UNKNOWN, START, END = range(4)


class Tokenizer(ABC):
    max_tokens: int
    pad_id: int
    prefix: Row
    suffix: Row

    @abstractmethod
    def bare(self, texts: Sequence[str]) -> list[Row]:
        """Each text's ids, however many, without the special tokens."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @property
    def room(self) -> int:
        """How many of a text's own tokens fit in one row."""
        return self.max_tokens - len(self.prefix) - len(self.suffix)

    def encode(self, texts: Sequence[str]) -> list[Row]:
        """One row per text, ready for the network. An over-long text keeps its beginning and its end."""
        return [self.prefix + head_and_tail(row, self.room) + self.suffix for row in self.bare(texts)]

    def pad(self, rows: Sequence[Row]) -> tuple[Ids, Ids]:
        """The rows as one matrix, padded on the right, and a mask that is 1 on real tokens."""
        ids = np.full((len(rows), max(map(len, rows))), self.pad_id, dtype=np.int64)
        mask = np.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row)] = row
            mask[number, : len(row)] = 1
        return ids, mask


class WordTokenizer(Tokenizer):
    """The BiLSTM's: jieba's words. A Chinese word outside the vocabulary is spelled with its characters."""

    def __init__(self, words: Sequence[str], dictionary: Sequence[str], max_tokens: int) -> None:
        self.words, self.dictionary, self.max_tokens = list(words), tuple(dictionary), max_tokens
        self.ids = {word: number for number, word in enumerate(self.words)}
        self.pad_id, self.prefix, self.suffix = PAD, [START], [END]

    def learn(self, texts: Iterable[str], dictionary: Sequence[str] = ()) -> "WordTokenizer":
        """This vocabulary, followed by the new words that the texts use twice or more."""
        merged = tuple(dict.fromkeys([*self.dictionary, *dictionary]))
        counts = Counter(word for text in texts for word in segment(text, merged))
        new = [word for word, count in counts.most_common() if count >= 2 and word not in self.ids]
        return WordTokenizer(self.words + new, merged, self.max_tokens)

    def bare(self, texts: Sequence[str]) -> list[Row]:
        return [[number for word in segment(text, self.dictionary) for number in self._spell(word)] for text in texts]

    def _spell(self, word: str) -> Row:
        if word in self.ids:
            return [self.ids[word]]
        return [UNKNOWN] if word.isascii() else [self.ids.get(character, UNKNOWN) for character in word]

    def save(self, folder: Path) -> None:
        (folder / VOCABULARY).write_text(json.dumps(self.words, ensure_ascii=False), encoding="utf-8")
        (folder / DICTIONARY).write_text("".join(f"{word}\n" for word in self.dictionary), encoding="utf-8")


class PieceTokenizer(Tokenizer):
    """A Hugging Face model's own word pieces."""

    def __init__(self, path: Path, card: ModelCard) -> None:
        try:
            self.pieces = _read_pieces(path)
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(f"{path} is missing or damaged. Give a model that has a fast tokenizer.") from error
        self.path, self.max_tokens, self.fold_case = path, card.max_tokens, card.fold_case
        self.pad_id = next((n for n in map(self.pieces.token_to_id, ("<pad>", "[PAD]")) if n is not None), 0)
        self.pieces.no_padding()
        self.pieces.no_truncation()
        self.pieces.encode_special_tokens = True  # A typed "[SEP]" is text.
        self._read_template()

    def _read_template(self) -> None:
        """Find where this model puts its special tokens, by looking at how it joins two words."""
        one, two = self.pieces.encode("a"), self.pieces.encode("a", "a")
        length = len(self.pieces.encode("a", add_special_tokens=False).ids)
        start = one.special_tokens_mask.index(0)
        self.prefix, self.suffix = one.ids[:start], one.ids[start + length :]
        self.middle: Row = two.ids[start + length : len(two.ids) - len(self.suffix) - length]
        self.second_type: int = two.type_ids[-1]

    def bare(self, texts: Sequence[str]) -> list[Row]:
        cleaned = [clean(text, fold_case=self.fold_case) for text in texts]
        return [encoding.ids for encoding in self.pieces.encode_batch_fast(cleaned, add_special_tokens=False)]

    def encode_pairs(self, firsts: Sequence[str], seconds: Sequence[str]) -> list[Row]:
        """One joined row per pair. The shorter text leaves the room that it does not need to the longer."""
        room = self.room - len(self.middle)
        rows = []
        for first, second in zip(self.bare(firsts), self.bare(seconds), strict=True):
            first = head_and_tail(first, max(room // 2, room - len(second)))
            rows.append(self.prefix + first + self.middle + head_and_tail(second, room - len(first)) + self.suffix)
        return rows

    def save(self, folder: Path) -> None:
        for name in PIECE_FILES:
            if (self.path.parent / name).is_file():
                (folder / name).write_bytes((self.path.parent / name).read_bytes())


def _read_pieces(path: Path) -> Any:
    import tokenizers

    words, settings = path.with_name("vocab.txt"), path.with_name("tokenizer_config.json")
    if path.is_file() or not words.is_file():
        return tokenizers.Tokenizer.from_file(str(path))
    # Many Chinese BERTs were published with only their list of word pieces.
    lowercase = read_json(settings).get("do_lower_case", True) if settings.is_file() else True
    return tokenizers.Tokenizer.from_str(tokenizers.BertWordPieceTokenizer(str(words), lowercase=lowercase).to_str())


def load_tokenizer(folder: Path) -> Tokenizer:
    card = read_card(folder)
    return load_words(folder, card) if card.kind == BILSTM else PieceTokenizer(folder / PIECES, card)


def load_words(folder: Path, card: ModelCard) -> WordTokenizer:
    words = read_json(folder / VOCABULARY)
    if not (folder / DICTIONARY).is_file():
        raise ModelError(f"{folder / DICTIONARY} is missing. Copy the model's whole folder again.")
    return WordTokenizer(words, (folder / DICTIONARY).read_text(encoding="utf-8").splitlines(), card.max_tokens)
