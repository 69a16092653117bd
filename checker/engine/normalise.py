"""Fold away script, width, case, accents, look-alikes, spacing and punctuation, keeping the way back to the original.

Each character folds on its own, whatever stands beside it, so a passage folds the same in every document.
"""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from checker.engine.lookalikes import fold_alphabet, fold_han, simplify

HAN_WEIGHT = 3  # A Han character says about as much as three Latin letters.
FIRST_HAN = 0x2E80  # Letters from here on are of scripts written without spaces.

_UNSEEN, _INVISIBLE, _SEPARATOR, _LETTER = range(4)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800\u0640"
_WIDE = r"\u2e80-\U0003ffff"
_SPACE_BY_HAN = re.compile(rf" (?:(?=[{_WIDE}])|(?<=[{_WIDE}] ))")
# A hyphenated word, or a number that was wrapped like any other characters in Chinese text
_BROKEN_WORD = re.compile(r"[-\n](?:(?<=[A-Za-z]-)[ \t]*\r?\n\s*(?=[a-z])|(?<=[0-9]\n)(?=[0-9]))")


@dataclass(frozen=True)
class Normalised:
    """A text's folded letters, digits and Han characters. The three arrays have one item per letter."""

    codes: NDArray[np.uint32]
    offsets: NDArray[np.int32]  # Of the original character; never decreasing, and repeated for a ligature.
    word_starts: NDArray[np.bool_]  # Every Han character is a word of its own here.

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def text(self) -> str:
        return self.codes.tobytes().decode("utf-32-le")

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The original offsets of the letters `first:last`, which must not be empty."""
        return int(self.offsets[first]), int(self.offsets[last - 1]) + 1

    def letters(self, start: int, end: int) -> tuple[int, int]:
        """The range of letters that come from the original characters `start:end`."""
        first, last = self.offsets.searchsorted(np.array([start, end], np.int32))
        return int(first), int(last)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _is_invisible(character: str) -> bool:
    hidden = unicodedata.category(character) in ("Cf", "Cc", "Cs", "Mn", "Me") and not character.isspace()
    return hidden or character in _BLANK_LETTERS


@cache
def fold(character: str) -> str:
    """The letters that one character counts as: none for punctuation and spaces, several for a ligature."""
    if _is_invisible(character):
        return ""
    parts = "".join(fold_han(fold_alphabet(part)) for part in unicodedata.normalize("NFKD", fold_han(character)))
    folded = "".join(part for part in unicodedata.normalize("NFKD", parts) if part.isalnum())
    return folded if folded in (character, "") else "".join(map(fold, folded))


class _Table:
    """`fold` as arrays, filled in as characters turn up: folding all of Unicode would take seconds."""

    def __init__(self) -> None:
        self.kind = np.zeros(0x110000, np.uint8)
        self.size = np.zeros(0x110000, np.uint8)
        self.first = np.zeros(0x110000, np.uint32)
        self.lock = threading.Lock()

    def kinds(self, points: NDArray[np.uint32]) -> NDArray[np.uint8]:
        kinds = self.kind.take(points)
        if kinds.all():
            return kinds
        with self.lock:
            for point in set(points[kinds == _UNSEEN].tolist()):
                folded = fold(chr(point))
                self.size[point], self.first[point] = len(folded), ord(folded[:1] or "\0")
                self.kind[point] = _LETTER if folded else _INVISIBLE if _is_invisible(chr(point)) else _SEPARATOR
        return self.kind.take(points)


_TABLE = _Table()


def normalise(text: str) -> Normalised:
    points = code_points(text)
    kinds = _TABLE.kinds(points)
    offsets = np.flatnonzero(kinds == _LETTER)
    letters = points.take(offsets)
    codes, sizes = _TABLE.first.take(letters), _TABLE.size.take(letters)
    if sizes.max(initial=1) > 1:
        ends = sizes.cumsum(dtype=np.int64)
        codes, offsets = codes.repeat(sizes), offsets.repeat(sizes)
        for at in np.flatnonzero(sizes > 1):
            codes[ends[at] - sizes[at] : ends[at]] = code_points(fold(chr(letters[at])))

    separators = kinds == _SEPARATOR
    for hyphen in _BROKEN_WORD.finditer(text):
        separators[hyphen.start() : hyphen.end()] = False
    passed = separators.cumsum(dtype=np.int32).take(offsets)
    han = codes >= FIRST_HAN
    word_starts = np.ones(len(codes), np.bool_)
    word_starts[1:] = (passed[1:] != passed[:-1]) | han[1:] | han[:-1]
    return Normalised(codes, offsets.astype(np.int32), word_starts)


class _Readable(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        if _is_invisible(character):
            plain = ""
        elif point >= FIRST_HAN and not fold(character):
            plain = character  # Full-width punctuation is how Chinese is written.
        else:
            parts = unicodedata.normalize("NFKC", simplify(character))
            plain = "".join(simplify(fold_alphabet(part, keep_case=True)) for part in parts)
        self[point] = plain
        return plain


_READABLE = _Readable()


def tidy(text: str) -> str:
    """The text as an encoder should read it: undisguised and unwrapped, with its case and punctuation."""
    return _SPACE_BY_HAN.sub("", " ".join(_BROKEN_WORD.sub("", text).translate(_READABLE).split()))
