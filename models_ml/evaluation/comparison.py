"""Measures matchers on the same data and holds them against a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.metrics import roc_curve

from models_ml.evaluation.cases import CASES, Case, pairs_of
from models_ml.evaluation.pair_scores import Truth, choose_threshold, pair_scores, spearman, warn_of_edge
from models_ml.evaluation.ranking import RankingTask
from models_ml.labels import Scale, labels_of
from models_ml.matchers.base import Matcher, Scores
from models_ml.matchers.bm25 import Bm25
from models_ml.pairs import Pair, sides

TOLERANCE = 0.02
GUARDED = ("spearman", "auc", "f1", "p_at_1", "recall_at_20", "mrr")
BINS, ROC_POINTS = 20, 200


@dataclass(frozen=True)
class CaseResult:
    case: str
    higher: float
    lower: float
    passed: bool


@dataclass
class Result:
    matcher: str
    scores: dict[str, float] = field(default_factory=dict)
    cases: list[CaseResult] = field(default_factory=list)
    histogram: dict[str, list[int]] = field(default_factory=dict)
    """How many similar and different pairs fall in each twentieth of 0 to 1. The end bins take what lies beyond."""
    roc: list[tuple[float, float]] = field(default_factory=list)
    """(false positive rate, true positive rate)"""
    regressions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Exam:
    test: Sequence[Pair]
    validation: Sequence[Pair]
    scale: Scale
    ranking: bool = False
    cases: Sequence[Case] = CASES

    def __post_init__(self) -> None:
        if not self.ranking:
            self.scale.require_both(self.test, "Without --ranking, the test data")
        if self.validation and self._has_both:
            self.scale.require_both(self.validation, "The validation data")

    @property
    def _has_both(self) -> bool:
        return len(set(self.scale.similar(self.test))) == 2

    def measure(self, name: str, matcher: Matcher) -> Result:
        # In one call, so that TF-IDF and BM25 weigh terms alike where the threshold is chosen and where it is used.
        scores = matcher.compare(*sides([*self.test, *self.validation, *pairs_of(self.cases)]))
        tested, validated, asked = np.split(scores, [len(self.test), len(self.test) + len(self.validation)])
        result = Result(name)
        for case, (higher, lower) in zip(self.cases, asked.reshape(-1, 2).tolist(), strict=True):
            result.cases.append(CaseResult(str(case), higher, lower, higher > lower))
        if self._has_both:
            similar, thresholds = self.scale.similar(self.test), self._thresholds(name, tested, validated)
            result.scores = pair_scores(tested, labels_of(self.test), similar, thresholds)
            result.scores["threshold"] = round(float(thresholds.mean()), 2)
            result.histogram = {"similar": _histogram(tested[similar]), "different": _histogram(tested[~similar])}
            result.roc = _roc(tested, similar)
        if self.ranking:
            result.scores |= RankingTask.of(self.test, self.scale).measure(matcher)
        return result

    def tuned(self, bm25: Bm25) -> Bm25:
        """With the k1 and b that do best on the validation data."""
        if self.ranking:
            task = RankingTask.of(self.validation, self.scale)
            return bm25.tuned(lambda trial: task.measure(trial)["p_at_1"])
        return bm25.tuned(lambda trial: spearman(trial.compare(*sides(self.validation)), labels_of(self.validation)))

    def _thresholds(self, name: str, tested: Scores, validated: Scores) -> Scores:
        """One per test pair. Without validation data, each half of the pairs is judged by the other's threshold."""
        if self.validation:
            chosen = [choose_threshold(validated, self.scale.similar(self.validation))]
            halves = np.zeros(len(tested), dtype=int)
        else:
            similar = self.scale.similar(self.test)
            halves = np.where(similar, similar.cumsum(), (~similar).cumsum() + 1) % 2
            chosen = [choose_threshold(tested[halves != half], similar[halves != half]) for half in (0, 1)]
        if any(threshold.on_edge for threshold in chosen):
            warn_of_edge(name)
        return np.asarray(np.array([threshold.value for threshold in chosen])[halves])


def regressions(result: Result, baseline: Result) -> list[str]:
    """Each score that is more than 0.02 below the baseline's, and each case that only the baseline orders rightly."""
    falls = [
        f"{name} fell from {baseline.scores[name]:.3f} to {result.scores[name]:.3f}"
        for name in GUARDED
        if name in result.scores and round(baseline.scores[name] - result.scores[name], 9) > TOLERANCE
    ]
    cases = zip(result.cases, baseline.cases, strict=True)
    return falls + [f"no longer holds: {now.case}" for now, before in cases if before.passed and not now.passed]


def _histogram(scores: Scores) -> list[int]:
    return [int(count) for count in np.histogram(scores.clip(0, 1), BINS, (0, 1))[0]]


def _roc(scores: Scores, similar: Truth) -> list[tuple[float, float]]:
    false, true, _ = roc_curve(similar, scores)
    kept = np.unique(np.linspace(0, len(false) - 1, ROC_POINTS).round().astype(int))
    return [(round(float(false[n]), 4), round(float(true[n]), 4)) for n in kept]
