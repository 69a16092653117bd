"""Counts the characters that figures are made of."""

from collections.abc import Iterable

import numpy as np

from checker.engine.findings import Span
from checker.engine.intervals import union


class Counter:
    """Counts the letters, digits and Han characters in the checked spans of a text, each once."""

    def __init__(self, text: str, checked: Iterable[Span]) -> None:
        counted = np.zeros(len(text), bool)
        for start, end in checked:
            counted[start:end] = np.fromiter(map(str.isalnum, text[start:end]), bool)
        self._before = np.concatenate([[0], counted.cumsum()])
        self.characters = int(self._before[-1])

    def count(self, spans: Iterable[Span]) -> int:
        return int(sum(self._before[end] - self._before[start] for start, end in union(spans)))

    def share(self, spans: Iterable[Span]) -> float:
        return self.count(spans) / self.characters
