"""Unlabelled text and a teacher's vectors of it."""

import hashlib
import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from models_ml.distances import Vectors
from models_ml.errors import InputError
from models_ml.matchers.dual import Encode
from models_ml.networks import BiLstmEncoder
from models_ml.progress import progress_bar
from models_ml.tokens import SPECIAL_WORDS

SENTENCE_END = re.compile(r"(?<=[。！？；!?．])|(?<=[^\d\s]\.)(?=\s|[一-鿿])|[\n\t]")
FEWEST_LETTERS, MOST_CHARACTERS = 6, 200
FEWEST_SENTENCES = 20
TEXTS_PER_CALL = 512


def sample_sentences(texts: Iterable[str], limit: int, seed: int) -> list[str]:
    """A random sample of the distinct sentences, whatever their order, holding no more than twice `limit` at once."""

    def draw(sentence: str) -> bytes:
        return hashlib.blake2b(f"{seed}{sentence}".encode(errors="replace"), digest_size=8).digest()

    kept: set[str] = set()
    for sentence in _sentences(texts):
        kept.add(sentence)
        if len(kept) >= 2 * limit:
            kept = set(heapq.nsmallest(limit, kept, key=draw))
    if len(kept) < FEWEST_SENTENCES:
        raise InputError(
            f"Distillation found {len(kept)} sentences. It needs {FEWEST_SENTENCES} to run, and tens of thousands "
            "to do well. Import a corpus first, check the library's name, or give .txt files."
        )
    return heapq.nsmallest(limit, kept, key=draw)


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        for sentence in map(str.strip, SENTENCE_END.split(text)):
            for start in range(0, len(sentence), MOST_CHARACTERS):
                piece = sentence[start : start + MOST_CHARACTERS]
                if sum(map(str.isalpha, piece)) >= FEWEST_LETTERS:
                    yield piece


def teacher_vectors(teacher: Encode, texts: Sequence[str], saved: Path) -> Vectors:
    """Kept in `saved`, because they take about as long as the training that may have to resume."""
    if not saved.exists():
        starts = progress_bar(range(0, len(texts), TEXTS_PER_CALL), "Teacher")
        vectors = np.concatenate([teacher(texts[start : start + TEXTS_PER_CALL]) for start in starts])
        np.save(unfinished := saved.with_suffix(".writing.npy"), vectors)
        unfinished.replace(saved)
    return np.asarray(np.load(saved))


def start_from_words(student: BiLstmEncoder, teacher: Encode, saved: Path) -> None:
    """Fill the token table with the main components of the teacher's vector for each word.

    Most words occur a few times, too few to learn their meaning from the sentences alone.
    """
    words = student.tokenizer.words[len(SPECIAL_WORDS) :]
    if len(words) < 2:
        raise InputError("The texts repeat too few words to make a vocabulary. Give more text.")
    vectors = torch.from_numpy(teacher_vectors(teacher, words, saved))
    centred = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)
    table = centred @ axes[:, : student.embedding.embedding_dim]
    student.embedding.weight.data[len(SPECIAL_WORDS) :, : table.shape[1]] = table / table.std()
