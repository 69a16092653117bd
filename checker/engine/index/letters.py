"""Normalised text in 16 bits a letter: 15 for the letter, and one that marks the start of a word."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from checker.engine.index.kernels import Array, extend, kernel, signed
from checker.engine.normalise import HAN_WEIGHT, Normalised, code_points, normalise
from checker.engine.sentences import cut, spans_of

WORD_START = 0x8000
LETTER = 0x7FFF
HAN = 0x2000  # Packed letters from here on are Han characters.
_COMMON_HAN, _PAST_COMMON_HAN = 0x4E00, 0xA000
_RARE = HAN + _PAST_COMMON_HAN - _COMMON_HAN
_NINE = ord("9")


@dataclass(frozen=True)
class Prepared:
    """A text with its packed letters and its sentences."""

    points: Array
    letters: Array
    cuts: Array  # Where each sentence starts in `letters`, and where the last one ends.
    spans: Array  # Each sentence in `points`.

    @classmethod
    def of(cls, text: str, normal: Normalised | None = None) -> Self:
        normal = normalise(text) if normal is None else normal
        cuts = cut(text, normal)
        return cls(code_points(text), pack(normal), cuts, spans_of(text, normal, cuts))


def pack(normal: Normalised) -> Array:
    return _pack(normal.codes, normal.word_starts)


@kernel
def _pack(codes: Array, word_starts: Array) -> Array:
    letters = np.empty(len(codes), np.uint16)
    was_digit = False
    for at in range(len(codes)):
        code = signed(codes[at])
        if _COMMON_HAN <= code < _PAST_COMMON_HAN:
            code += HAN - _COMMON_HAN
        elif code >= HAN:
            # Rare characters share 3,584 codes. That can add a letter to a run by chance, and never loses one.
            code = _RARE + code % (WORD_START - _RARE)
        is_digit = code <= _NINE
        letters[at] = code | WORD_START if word_starts[at] or is_digit != was_digit else code
        was_digit = is_digit
    return letters


@kernel
def describe(letters: Array, lows: Array, highs: Array) -> tuple[Array, Array]:
    """For each range of letters, a hash of its content and whether it is mainly Chinese."""
    digests, chinese = np.empty(len(lows), np.uint64), np.empty(len(lows), np.bool_)
    for row in range(len(lows)):
        digest, balance = np.uint64(0), 0
        for at in range(lows[row], highs[row]):
            digest = extend(digest, letters[at])
            letter = letters[at] & LETTER
            balance += HAN_WEIGHT if letter >= HAN else -1 if letter > _NINE else 0
        digests[row], chinese[row] = digest, balance >= 0
    return digests, chinese
