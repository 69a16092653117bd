"""Boosted trees as plain arrays, evaluated with numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Evidence = Mapping[str, ArrayLike]  # Signal name -> one value per row.
_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Forest:
    """Complete binary trees of one depth, in heap order. A row goes right where its signal exceeds the threshold."""

    signals: NDArray[np.str_]
    splits: NDArray[np.int16]  # (tree, inner node): an index into `signals`.
    thresholds: NDArray[np.float32]  # (tree, inner node)
    leaves: NDArray[np.float32]  # (tree, leaf): log-odds.

    def probability(self, evidence: Evidence) -> NDArray[np.float32]:
        rows = np.array([evidence[name] for name in self.signals], np.float32).T.copy()
        odds = [self._log_odds(rows[at : at + _ROWS_AT_ONCE]) for at in range(0, len(rows), _ROWS_AT_ONCE)]
        return np.asarray(1 / (1 + np.exp(-np.concatenate([np.zeros(0), *odds]))), np.float32)

    def _log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        trees, inner = self.splits.shape
        roots, row_starts = np.arange(trees) * inner, np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), trees), np.intp)
        for _ in range(inner.bit_length()):
            at = nodes + roots
            nodes += nodes + 1
            nodes += rows.take(row_starts + self.splits.take(at)) > self.thresholds.take(at)
        return np.asarray(self.leaves.take(nodes - inner + np.arange(trees) * (inner + 1)).sum(axis=1))
