"""The encoder's view of two texts, on one scale for every encoder.

Encoders spread their cosines differently, so each is measured once on our own examples. On the common scale
unrelated sentences score 0, sentences on one subject 0.35 and one in twenty of those over 0.6, and rewordings 0.8.
"""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from checker.engine import examples
from checker.engine.normalise import tidy
from models_ml.distances import Vectors, unit
from models_ml.encoders import Encoder

Embed = Callable[[Sequence[str]], Vectors]
CACHED_BYTES = 64 << 20
SHORTEST_CLAUSE = 54  # In bytes, which are Latin letters or their worth in Han characters.
_AFTER_CLAUSE = re.compile(r"(?<=[，；：,;。！？!?])|(?<=\. )")
_LANDMARKS = (-0.5, 0.0, 0.35, 0.6, 0.8, 1.0)


class CachedEncoder:
    """Remembers the latest vectors under a hash of their text, in memory only."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._vectors: OrderedDict[bytes, Vectors] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        keys = [hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts]
        with self._lock:
            known = {key: self._vectors.pop(key) for key in set(keys) & self._vectors.keys()}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if missing:
            vectors = self.encoder.encode([tidy(text) for text in missing.values()])
            known |= {key: vector.copy() for key, vector in zip(missing, vectors, strict=True)}
        with self._lock:
            self._vectors.update(known)
            while len(self._vectors) * self.encoder.dimension * 4 > CACHED_BYTES:
                self._vectors.popitem(last=False)
        return np.array([known[key] for key in keys], np.float32).reshape(len(keys), self.encoder.dimension)


class Clauses(NamedTuple):
    vectors: Vectors
    sizes: NDArray[np.float32]

    @property
    def pooled(self) -> Vectors:
        return unit(self.sizes @ self.vectors)


def split_clauses(text: str) -> list[str]:
    """Short clauses join the next one, and a short rest the one before."""
    pieces = [""]
    for piece in _AFTER_CLAUSE.split(text):
        if _size(pieces[-1]) < SHORTEST_CLAUSE:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    if _size(pieces[-1]) < 0.6 * SHORTEST_CLAUSE:
        pieces[-2:] = ["".join(pieces[-2:])]
    return pieces


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


class Meaning:
    """An encoder with its calibration, which is measured on first use and kept in the folder `cache`."""

    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self.embed: Embed = CachedEncoder(encoder)
        self._tokenizer = encoder.tokenizer
        file = cache / f"scale-{encoder.fingerprint}.txt"
        try:
            self._cosines = np.loadtxt(file).reshape(2, len(_LANDMARKS))
        except (OSError, ValueError):
            self._cosines = _measure(self.embed)
            file.parent.mkdir(parents=True, exist_ok=True)
            np.savetxt(file, self._cosines)

    def clauses(self, texts: Sequence[str]) -> list[Clauses]:
        """Rewording splits and merges sentences, but mostly keeps their clauses."""
        pieces = [split_clauses(tidy(text)) for text in texts]
        vectors = self.embed([piece for own in pieces for piece in own])
        ends = accumulate(map(len, pieces))
        return [
            Clauses(vectors[end - len(own) : end], np.array([_size(piece) for piece in own], np.float32))
            for own, end in zip(pieces, ends, strict=True)
        ]

    def passages(self, texts: Sequence[str]) -> Vectors:
        """One vector for each text. One that is too long for the encoder is read clause by clause."""
        rows = self._tokenizer.bare([tidy(text) for text in texts])
        long = [text for text, row in zip(texts, rows, strict=True) if len(row) > self._tokenizer.room]
        vectors = {text: clauses.pooled for text, clauses in zip(long, self.clauses(long), strict=True)}
        short = [text for text in texts if text not in vectors]
        vectors.update(zip(short, self.embed(short), strict=True))
        return np.array([vectors[text] for text in texts])

    def rescale(self, cosines: NDArray[np.float32], foreign: bool) -> NDArray[np.float32]:
        """Cosines between two languages have a scale of their own."""
        return np.asarray(np.interp(cosines, self._cosines[int(foreign)], _LANDMARKS), np.float32)


def _measure(embed: Embed) -> NDArray[np.float64]:
    """The cosines at the landmarks: one row within a language and one between two."""
    passages = examples.passages()
    originals = [(number, text) for number, passage in enumerate(passages) for text in passage.source]
    rivals = originals + [(number, text) for number, passage in enumerate(passages) for text in passage.honest]
    subjects, targets = np.array([number for number, _ in rivals]), embed([text for _, text in rivals])
    same_subject = subjects[: len(originals), None] == subjects
    partner = np.eye(len(originals), len(rivals), dtype=np.bool_)

    def landmarks(versions: list[str]) -> NDArray[np.float64]:
        cosines = embed(versions) @ targets.T
        unrelated = np.median(cosines[~same_subject])
        usual, high = np.quantile(cosines[same_subject & ~partner], [0.5, 0.95])
        # An encoder that cannot tell rewording from a shared subject must not have its noise stretched into evidence.
        reworded = max(np.median(cosines[partner]), high + (high - usual) / 2)
        marks = np.array([2 * unrelated - high, unrelated, usual, high, reworded, 1.0])
        return np.asarray(np.maximum.accumulate(marks) + np.arange(len(marks)) * 1e-6)

    return np.array(
        [
            landmarks([text for passage in passages for text in passage.reworded]),
            landmarks([text for passage in passages for text in passage.translated]),
        ]
    )
