"""One stage's model: logistic regression, with or without a small hidden layer, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checker.engine.grids import Floats

# Signal name -> one value per row. "languages" is no signal: it says which of these a row compares.
Evidence = Mapping[str, Floats]
ALPHABETIC, CHINESE, FOREIGN = LANGUAGES = range(3)


@dataclass(frozen=True)
class Scorer:
    """Each pairing of languages has its own scale and weights. They share the hidden layer."""

    signals: NDArray[np.str_]
    means: Floats  # (languages, signal)
    spreads: Floats  # (languages, signal)
    weights: Floats  # (languages, input)
    hidden: Floats  # (input, unit)
    output: Floats  # (unit,)

    def inputs(self, evidence: Evidence) -> Floats:
        """The standardised signals, and then a 1 in the place of the row's languages."""
        languages = evidence["languages"].astype(np.intp)
        signals = np.array([evidence[name] for name in self.signals], np.float32).T
        standard = np.clip((signals - self.means[languages]) / self.spreads[languages], -5, 5)
        return np.hstack([standard, np.eye(len(LANGUAGES), dtype=np.float32)[languages]])

    def probability(self, evidence: Evidence) -> Floats:
        inputs, weights = self.inputs(evidence), self.weights[evidence["languages"].astype(np.intp)]
        odds = (inputs * weights).sum(axis=1) + np.tanh(inputs @ self.hidden) @ self.output
        return np.asarray((1 + np.tanh(odds / 2)) / 2, np.float32)
