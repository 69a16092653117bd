"""How well a matcher's scores agree with the labels of pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from models_ml.labels import Scale, labels_of
from models_ml.matchers.base import Scores
from models_ml.pairs import Pair
from models_ml.progress import say

Truth = NDArray[np.bool_]

THRESHOLDS = np.arange(101) / 100


@dataclass(frozen=True)
class Threshold:
    value: float
    on_edge: bool
    """At the end of the range tried, or below every score: it separates nothing, or a better one lies outside."""


def spearman(scores: Scores, labels: Scores) -> float:
    """0 when either side is constant, since it then orders nothing."""
    if np.ptp(scores) == 0 or np.ptp(labels) == 0:
        return 0.0
    return float(spearmanr(scores, labels).statistic)


def f1(scores: Scores, similar: Truth, threshold: float | Scores) -> float:
    called = scores >= threshold
    return float(2 * (called & similar).sum() / max(1, called.sum() + similar.sum()))


def choose_threshold(scores: Scores, similar: Truth) -> Threshold:
    """The best F1 from 0 to 1 in steps of 0.01. Of equally good ones, the middle leaves most room on both sides."""
    values = np.array([f1(scores, similar, threshold) for threshold in THRESHOLDS])
    best = THRESHOLDS[values == values.max()]
    value = float(best[math.ceil(len(best) / 2) - 1])
    return Threshold(value, on_edge=value in (0, 1) or bool(value <= scores.min()))


def pair_scores(scores: Scores, labels: Scores, similar: Truth, threshold: float | Scores) -> dict[str, float]:
    return {
        "spearman": spearman(scores, labels),
        "auc": float(roc_auc_score(similar, scores)),
        "f1": f1(scores, similar, threshold),
        "accuracy": float(((scores >= threshold) == similar).mean()),
    }


def against_labels(scores: Scores, pairs: Sequence[Pair], scale: Scale) -> dict[str, float]:
    """Validation scores with their own threshold. Nothing, unless there are both similar and different pairs."""
    similar = scale.similar(pairs)
    if len(set(similar)) < 2:
        return {}
    threshold = choose_threshold(scores, similar)
    measured = pair_scores(scores, labels_of(pairs), similar, threshold.value)
    return {**measured, "threshold": threshold.value, **({"on_edge": 1.0} if threshold.on_edge else {})}


def settle_threshold(scores: dict[str, float]) -> float | None:
    """Take the threshold out of what `against_labels` gave, with a warning if it is on the edge."""
    threshold = scores.pop("threshold", None)
    if scores.pop("on_edge", None):
        warn_of_edge("this model")
    return threshold


def warn_of_edge(name: str) -> None:
    say(f"Warning: the threshold for {name} is on the edge of the range, so its F1 says little.")
