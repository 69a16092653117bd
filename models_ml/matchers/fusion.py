"""A logistic regression over the other matchers' evidence, giving the probability that two texts mean the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models_ml.distances import probability
from models_ml.labels import Scale
from models_ml.matchers.base import Scores, Search
from models_ml.matchers.bm25 import Bm25
from models_ml.matchers.cross import Judge
from models_ml.matchers.dual import Dual, Encode
from models_ml.matchers.evidence import AGAINST, Evidence, evidence
from models_ml.matchers.recall import Shortlist, reranking
from models_ml.pairs import Pair, read_pairs, sides

STARTER_PAIRS = Path(__file__).parents[1] / "data" / "starter_pairs.tsv"


@dataclass(frozen=True)
class Fusion:
    """Plain numbers: `Fusion(**asdict(fusion))` restores one. It holds for the models that it was fitted with."""

    weights: dict[str, float]
    bias: float

    @classmethod
    def fit(cls, columns: Evidence, similar: NDArray[np.bool_]) -> "Fusion":
        """No weight may take the wrong sign.

        Labelled pairs are mostly hard ones, from which a free fit learns that sharing words counts against a
        match. It would then rank an exact copy below a loose paraphrase.
        """
        from scipy.optimize import minimize

        table = np.column_stack(list(columns.values())).astype(np.float64)
        centre, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 1e-6)
        inputs = np.column_stack([(table - centre) / spread, np.ones(len(table))])

        def cost(weights: Scores) -> tuple[float, Scores]:
            odds = inputs @ weights
            errors = np.exp(-np.logaddexp(0, -odds)) - similar
            loss = (np.logaddexp(0, odds) - similar * odds).sum() + weights @ weights / 2
            return loss, inputs.T @ errors + weights

        signs = [(None, 0) if name in AGAINST else (0, None) for name in columns]
        fitted = minimize(cost, np.zeros(inputs.shape[1]), jac=True, bounds=[*signs, (None, None)]).x
        weights = fitted[:-1] / spread
        return cls(dict(zip(columns, weights.tolist(), strict=True)), float(fitted[-1] - weights @ centre))

    def probability(self, columns: Evidence) -> Scores:
        odds = self.bias + np.sum([weight * columns[name] for name, weight in self.weights.items()], axis=0)
        return np.asarray(probability(odds), dtype=np.float64)


def gather(firsts: Sequence[str], seconds: Sequence[str], encode: Encode, judge: Judge | None) -> Evidence:
    """Run every matcher that the fusion rests on."""
    bm25, cosines = Bm25().compare(firsts, seconds), Dual(encode).compare(firsts, seconds)
    return evidence(firsts, seconds, bm25=bm25, cosines=cosines, judged=judge(firsts, seconds) if judge else None)


def fit_fusion(encode: Encode, judge: Judge | None = None, pairs: Sequence[Pair] | None = None) -> Fusion:
    """Fit on pairs that the models were not trained on. Without any, on the few that ship with the project."""
    pairs = pairs or read_pairs(STARTER_PAIRS)
    return Fusion.fit(gather(*sides(pairs), encode, judge), Scale.of(pairs).similar(pairs))


@dataclass(frozen=True)
class Fused:
    fusion: Fusion
    encode: Encode
    judge: Judge | None = None

    def compare(self, firsts: Sequence[str], seconds: Sequence[str]) -> Scores:
        return self.fusion.probability(gather(firsts, seconds, self.encode, self.judge))

    def index(self, pool: Sequence[str]) -> Search:
        return reranking(pool, self.encode, self._rescore)

    def _rescore(self, top: Shortlist) -> Scores:
        judged = self.judge(top.queries, top.texts) if self.judge else None
        columns = evidence(top.queries, top.texts, bm25=top.bm25, cosines=top.cosines, judged=judged)
        return self.fusion.probability(columns)
