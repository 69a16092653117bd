"""Which of the index's leads are worth following. Most are only the nearest text on the same subject."""

import numpy as np
from numpy.typing import NDArray

from checker.engine.grids import Floats
from checker.engine.index import Found
from checker.engine.index.kernels import Array
from checker.engine.prose import Prose
from checker.engine.scorer import ALPHABETIC, CHINESE, FOREIGN, Scorer

WORTH_FOLLOWING = 0.05
_NOISE = (0.12, 0.03)  # The strength that any lead has: within a language, and between two.
_NEARBY = 3  # Sentences
_NEIGHBOURS = 12  # Leads to the same source that are looked at on each side


def sift(document: Prose, found: Found, scorer: Scorer) -> Found:
    """`document` is the text that was searched."""
    likely = scorer.probability(evidence(document, found.leads)) >= WORTH_FOLLOWING
    return Found(found.runs, found.leads[likely & ~_inside_runs(found.leads, found.runs)])


def evidence(document: Prose, leads: Array) -> dict[str, Floats]:
    support, overlap = _agreement(leads)
    language = np.where(document.sentence_han[leads["first"]] > 0.5, CHINESE, ALPHABETIC)
    signals = {
        "lexical": np.sqrt(leads["lexical"]),
        "semantic": leads["semantic"],
        "lexical_rest": -np.sqrt(leads["lexical_rest"]),
        "semantic_rest": -leads["semantic_rest"],
        "best": leads["rank"] == 0,
        "single": leads["first"] == leads["last"],
        "size": np.log(np.minimum(leads["end"] - leads["start"], leads["source_end"] - leads["source_start"])),
        "support": np.sqrt(support),
        "overlap": np.sqrt(overlap),
        "languages": np.where(leads["foreign"], FOREIGN, language),
    }
    return {name: np.asarray(values, np.float32) for name, values in signals.items()}


def _agreement(leads: Array) -> Array:
    """The strength of the other leads to the same place: from sentences nearby, and from windows that overlap."""
    order = np.lexsort((leads["first"], leads["source"]))
    leads = leads[order]
    strength = leads["lexical"] + leads["semantic"] - 0.6 * (leads["lexical_rest"] + leads["semantic_rest"])
    strength = np.maximum(strength - np.take(_NOISE, leads["foreign"]), 0)
    sums = np.zeros((2, len(leads)))
    for step in range(1, _NEIGHBOURS + 1):
        a, b = leads[:-step], leads[step:]
        apart = np.maximum(a["source_start"] - b["source_end"], b["source_start"] - a["source_end"])
        agree = (a["source"] == b["source"]) & (b["first"] - a["last"] <= _NEARBY)
        agree &= (apart <= _NEARBY * (a["source_end"] - a["source_start"])) & (a["source_start"] != b["source_start"])
        kinds = np.stack([agree & (a["last"] < b["first"]), agree & (a["last"] >= b["first"])])
        sums[:, order[:-step]] += kinds * strength[step:]
        sums[:, order[step:]] += kinds * strength[:-step]
    return sums


def _inside_runs(leads: Array, runs: Array) -> NDArray[np.bool_]:
    """The leads that only repeat an exact run. A sentence's span also takes in a few marks of punctuation."""
    if not len(runs):
        return np.zeros(len(leads), np.bool_)
    runs = runs[np.lexsort((runs["start"], runs["source"]))]
    at = (runs["source"] << 24 | runs["start"]).searchsorted(leads["source"] << 24 | leads["start"] + 1, "right") - 1
    run = runs[np.maximum(at, 0)]
    return np.asarray((at >= 0) & (run["source"] == leads["source"]) & (run["end"] + 3 >= leads["end"]))
