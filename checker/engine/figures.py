"""Counts the characters that figures are made of."""

import re
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from checker.engine.findings import Span
from checker.engine.intervals import union

_SENTENCE_END = re.compile(r"(?:[。！？!?\n]|(?<!\bal)(?<!\bp)(?<!\bpp)(?<!\b[A-Z])[.．](?![0-9A-Za-z]))[”’\"'」』]*")


class Counter:
    """Counts the letters, digits and Han characters in the checked spans of a text, each once."""

    def __init__(self, text: str, checked: Iterable[Span]) -> None:
        counted = np.zeros(len(text), bool)
        for start, end in checked:
            counted[start:end] = True
        counted &= np.strings.isalnum(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1"))
        self._before = np.concatenate([[0], counted.cumsum()])
        self.characters = int(self._before[-1])

    def count(self, spans: Iterable[Span]) -> int:
        return int(sum(self._before[end] - self._before[start] for start, end in union(spans)))

    def share(self, spans: Iterable[Span]) -> float:
        return self.count(spans) / self.characters


def cited(text: str, quotations: Iterable[Span], citations: Iterable[Span]) -> list[Span]:
    """The quotations with a citation mark in a sentence of theirs, or directly after the last."""
    # Marks in a row, such as [1][2] or [1], [2], are one.
    quoted, marks = list(quotations), union((start, end + 2) for start, end in citations)
    if not quoted or not marks:
        return []
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]

    def sentence(offset: int) -> int:
        return bisect_left(ends, offset + 1)

    def sentence_of_mark(start: int) -> int:
        """A number or a bracket belongs to what comes before it, even across a full stop."""
        if text[start].isalpha():
            return sentence(start)
        while start and text[start - 1].isspace():
            start -= 1
        return sentence(max(start - 1, 0))

    marked = sorted({sentence_of_mark(start) for start, _ in marks if start < len(text)})

    def is_cited(start: int, end: int) -> bool:
        at = bisect_left(marked, sentence(start))
        return at < len(marked) and marked[at] <= sentence(end - 1)

    return [(start, end) for start, end in quoted if is_cited(start, end)]
