"""Theses of made-up text with the word statistics of real text: python -m benchmarks.corpus FOLDER CHARACTERS

Words are drawn by their frequency in wordfreq's lists. As in real prose, some words come in habitual pairs, and
each thesis keeps returning to the vocabulary of its field and of its own subject. No passage is a repeat.
"""

import sys
from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray

THESIS = 30_000  # Characters
ABSTRACT = 1_000  # Of which in English
FIELDS = 40
_WORDS = 60_000
_MARKS = {"zh": ["", "，", "。", "。\n"], "en": [" ", ", ", ". ", ".\n"]}
_MARK_SHARES = [0.87, 0.09, 0.032, 0.008]


class Language:
    def __init__(self, code: str) -> None:
        listed = islice(wordfreq.get_frequency_dict(code).items(), _WORDS)
        shares = {word: share for word, share in listed if word.isalpha() and word.isascii() == (code == "en")}
        self.words = np.array([[word + mark for mark in _MARKS[code]] for word in shares], object)
        frequencies = np.array(list(shares.values()))
        self.general = _urn(frequencies**1.1)  # One kind of writing uses fewer words than all kinds together.
        self.topical = _urn(np.minimum(frequencies, 1e-3) ** 1.2)
        self.followers = np.random.default_rng(0).choice(self.general, (len(shares), 3))

    def write(self, seed: int, characters: int) -> str:
        random = np.random.default_rng(seed)
        count = characters * 2 // 3 + 10
        field = np.random.default_rng(seed % FIELDS).choice(self.topical, 3000)
        subject = random.choice(self.topical, 300)
        themed = [terms[(len(terms) ** random.random(count)).astype(int) - 1] for terms in (field, subject)]
        words = np.choose(random.choice(3, count, p=[0.65, 0.2, 0.15]), [random.choice(self.general, count), *themed])
        for parity in range(2):  # The second round follows on from the first, which makes longer phrases.
            habitual = 2 * np.flatnonzero(random.random(count // 2 - 1) < 0.5) + parity
            words[habitual + 1] = self.followers[words[habitual], random.integers(3, size=len(habitual))]
        return "".join(self.words[words, random.choice(4, count, p=_MARK_SHARES)].tolist())[:characters]


def _urn(weights: NDArray[np.float64]) -> NDArray[np.int32]:
    """Each word's number, repeated in proportion to its weight."""
    return np.arange(len(weights), dtype=np.int32).repeat(np.ceil(weights / weights.sum() * 4e6).astype(int))


@cache
def _language(code: str) -> Language:
    return Language(code)


def thesis(seed: int) -> str:
    return f"{_language('en').write(seed, ABSTRACT - 1)}\n{_language('zh').write(seed, THESIS - ABSTRACT)}"


def write_theses(folder: Path, seeds: Iterable[int]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / f"made-{seed}.txt").write_text(thesis(seed), encoding="utf-8")
    return folder


if __name__ == "__main__":
    write_theses(Path(sys.argv[1]), range(int(float(sys.argv[2])) // THESIS))
