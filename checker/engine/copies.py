"""Exact runs become overlaps, without any model, and stock wording is told apart from copying."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checker.engine.findings import Overlap, Span
from checker.engine.intervals import union
from checker.engine.prose import Prose

SHORTEST_RUN = 20  # Letters or Han characters.
FEWEST_WORDS = 12  # The equivalent where words are spaced. A Han character is a word too.
LONGEST_STOCK = 135  # In Latin letters: 45 Han characters, or about 25 English words.
UNRELATED_HOLDERS = 4
WIDESPREAD_RARITY = 8.5  # Wording that many sources hold is stock if it is no rarer than this,
FORMULAIC_RARITY = 4.0  # and wording this commonplace is stock whoever holds it.

_TITLE = re.compile(r"《[^《》]*》")
_WORD = re.compile(r"[A-Za-z]{4,}")

Runs = NDArray[Any]


def checked_runs(document: Prose, runs: Runs) -> Runs:
    """The runs that are long enough by what they have in the checked part of the document."""
    letters = document.normal.offsets.searchsorted([runs["start"], runs["end"]])
    words, han = document.word_starts.searchsorted(letters), document.han_before[letters]
    return runs[(letters[1] - letters[0] >= SHORTEST_RUN) & ((words[1] - words[0] >= FEWEST_WORDS) | (han[1] > han[0]))]


def as_overlaps(runs: Runs) -> list[Overlap]:
    fields = runs[["start", "end", "source", "source_start", "source_end"]].tolist()
    return [Overlap(start, end, source, low, high, "verbatim", 1.0) for start, end, source, low, high in fields]


def stock_spans(document: Prose, copies: list[Overlap], excerpt: Callable[[int, int, int], str]) -> list[Span]:
    """The short copied stretches that are a name, a formula or a set phrase. Frequency alone decides nothing."""
    stretches = union((copy.start, copy.end) for copy in copies)
    holders: list[list[Overlap]] = [[] for _ in stretches]
    shared: Counter[int] = Counter()
    places = np.searchsorted([start for start, _ in stretches], [copy.start for copy in copies], side="right") - 1
    for copy, place in zip(copies, places.tolist(), strict=True):
        holders[place].append(copy)
    for held in holders:
        shared.update({copy.source: document.size(copy.start, copy.end) for copy in held})

    def is_stock(span: Span, held: list[Overlap]) -> bool:
        if document.size(*span) > LONGEST_STOCK:
            return False
        if len(document.word_starts[document.words(*span)]) < FEWEST_WORDS:  # A term with its English name
            return True
        rarity = document.rarity(*span)
        # A source that shares much else with the document is no independent witness.
        unrelated = {copy.source for copy in held if shared[copy.source] <= 2 * LONGEST_STOCK}
        if rarity <= FORMULAIC_RARITY or (rarity <= WIDESPREAD_RARITY and len(unrelated) >= UNRELATED_HOLDERS):
            return True
        first = max(held, key=lambda copy: copy.end - copy.start)
        original = excerpt(first.source, max(first.source_start - 1, 0), first.source_end + 1)
        # Both sides must agree, or capitals and brackets would be a way to hide a copy.
        return _is_name_or_formula(document.text[max(span[0] - 1, 0) : span[1] + 1]) and _is_name_or_formula(original)

    return [span for span, held in zip(stretches, holders, strict=True) if is_stock(span, held)]


def _is_name_or_formula(text: str) -> bool:
    """Whether little is left of the text without its titles, capitalised words, symbols and numbers."""
    rest = _TITLE.sub("", text)
    han = sum(character >= "\u2e80" and character.isalpha() for character in rest)
    other = sum(not character.isascii() and character.isalpha() for character in rest) - han
    return han + other / 2 + 3 * sum(word.islower() for word in _WORD.findall(rest)) < 8
