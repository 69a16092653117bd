"""What a file's labels mean: 0 and 1, or grades on any scale."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models_ml.errors import InputError
from models_ml.pairs import Pair
from models_ml.text import identity


def labels_of(pairs: Sequence[Pair]) -> NDArray[np.float64]:
    return np.array([pair.label for pair in pairs], dtype=np.float64)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    similar_from: float

    @classmethod
    def of(cls, pairs: Sequence[Pair], similar_from: float | None = None) -> "Scale":
        """The labels' range, whose upper half counts as similar. A lone label means similar unless it is 0."""
        labels = labels_of(pairs)
        low, high = float(labels.min()), float(labels.max())
        if low == high:
            low, high = (0.0, high) if high > 0 else (low, 1.0)
        if similar_from is None and high > 1:
            _require_graded(pairs, high)
        if similar_from is not None and not low < similar_from <= high:
            raise InputError(f"--similar-from must be above {low:g} and at most {high:g}, the range of the labels.")
        return cls(low, high, (low + high) / 2 if similar_from is None else similar_from)

    def is_similar(self, pair: Pair) -> bool:
        return pair.label is not None and pair.label >= self.similar_from

    def similar(self, pairs: Sequence[Pair]) -> NDArray[np.bool_]:
        return labels_of(pairs) >= self.similar_from

    def shares(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The labels moved to the range 0 to 1."""
        return (labels_of(pairs) - self.low) / (self.high - self.low)

    def classes(self, pairs: Sequence[Pair]) -> NDArray[np.int64]:
        """Four equal ranges of the label, from 0 for the most similar to 3 for the least."""
        return 3 - np.minimum((4 * self.shares(pairs)).astype(np.int64), 3)

    def require_both(self, pairs: Sequence[Pair], what: str) -> None:
        if len(set(self.similar(pairs))) < 2:
            raise InputError(
                f"{what} must have both similar and different pairs. Add more, or let prepare_pairs add some."
            )


def _require_graded(pairs: Sequence[Pair], high: float) -> None:
    """On a scale of 0 to 5, another file's 1 for "similar" would be read as nearly unrelated."""
    highest: dict[str, float] = {}
    for pair in pairs:
        highest[pair.file] = max(highest.get(pair.file, 0), pair.label or 0)
    if binary := [file for file, label in highest.items() if label == 1]:
        raise InputError(f"The labels in {binary[0]} go up to 1, but others up to {high:g}. Use one scale for all.")


class Families:
    """Groups texts that are linked by pairs, directly or through other texts."""

    def __init__(self, links: Iterable[Pair]) -> None:
        neighbours = defaultdict(list)
        for pair in links:
            a, b = identity(pair.a), identity(pair.b)
            neighbours[a].append(b)
            neighbours[b].append(a)
        self._founders: dict[str, str] = {}
        for founder in neighbours:
            waiting = [founder]
            while waiting:
                if (key := waiting.pop()) not in self._founders:
                    self._founders[key] = founder
                    waiting += neighbours[key]

    def of(self, text: str) -> str:
        """The same value for every text of one family. An unlinked text is a family of its own."""
        key = identity(text)
        return self._founders.get(key, key)
