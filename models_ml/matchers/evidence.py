"""The figures about a pair that the fusion weighs."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from models_ml.matchers.characters import jaccard
from models_ml.text import clean, segment

# 是不是 and 有没有 ask a question, and these other words negate nothing.
NOT_NEGATION = re.compile(r"(\w)[不没]\1|不[仅但断错过少管论同久]|未来|无论|差不多|not only")
NEGATION = re.compile(r"[不没未]|无法|并非|\b(?:not|no|never|cannot)\b|n['’]t\b")
SUREST = 1e-4
AGAINST = ("length_difference", "negation")
"""The figures that speak against a match. The others speak for one."""

Column = NDArray[np.floating]
Evidence = dict[str, Column]


def evidence(
    firsts: Sequence[str], seconds: Sequence[str], *, bm25: Column, cosines: Column, judged: Column | None = None
) -> Evidence:
    """One column per figure, one row per pair.

    `bm25` comes from `Bm25Index`, and `judged` holds the cross-encoder's probabilities where there is one.
    """
    pairs = [(clean(a), clean(b)) for a, b in zip(firsts, seconds, strict=True)]
    columns: Evidence = {
        "bm25": np.minimum(bm25, 1),
        "cosine": np.asarray(cosines, dtype=np.float64),
        "length_difference": np.array([abs(len(a) - len(b)) / max(len(a), len(b), 1) for a, b in pairs]),
        "keyword_overlap": np.array([jaccard(_keywords(a), _keywords(b)) for a, b in pairs]),
        # Every other figure barely moves when a 不 is put in.
        "negation": np.array([_negation(a, b) for a, b in pairs]),
    }
    if judged is not None:
        # As log-odds, on which a logistic model is linear.
        bounded = np.clip(judged, SUREST, 1 - SUREST)
        columns["cross_encoder"] = np.log(bounded / (1 - bounded))
    return columns


def _keywords(text: str) -> set[str]:
    words = set(segment(text))
    return {word for word in words if len(word) > 1} or words


def _negation(a: str, b: str) -> float:
    """If only one text is negated, how alike they are otherwise. Texts worded differently, 不难 and 容易, may agree."""
    (a, in_a), (b, in_b) = (NEGATION.subn("", NOT_NEGATION.sub("", text)) for text in (a, b))
    return Levenshtein.normalized_similarity(a, b) ** 2 if bool(in_a) != bool(in_b) else 0.0
