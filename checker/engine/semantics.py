"""What the encoder adds to the evidence: how well a pairing's two sides answer to each other."""

from collections.abc import Iterator

import numpy as np

from checker.engine.evidence import REACH, Pairing, Range, sentence_likeness
from checker.engine.grids import Floats
from checker.engine.index.kernels import Array
from checker.engine.meaning import Clauses, Meaning

MARGIN = 1  # Sentences beyond a passage that are read to find its edges.
PLAINLY_COPIED = 0.6  # From this share of phrases on, wording tells more than the encoder could.


def wholes(pairings: list[Pairing], meaning: Meaning) -> Iterator[dict[str, float]]:
    """For each pairing, the evidence from comparing its sides clause by clause."""
    for pairing, read in zip(pairings, _read(pairings, meaning, 0), strict=True):
        if read:
            ours, theirs = (Clauses(*map(np.concatenate, zip(*side, strict=True))) for side in read)
            likeness = meaning.rescale(ours.vectors @ theirs.vectors.T, pairing.foreign)
            pooled = float(meaning.rescale(ours.pooled @ theirs.pooled, pairing.foreign))
            yield _whole(likeness, pooled, ours.sizes, theirs.sizes)
        else:
            yield _whole(_by_wording(pairing.ours, pairing.theirs), 1.0, pairing.ours.sizes, pairing.theirs.sizes)


def members(pairings: list[Pairing], meaning: Meaning) -> Iterator[dict[str, Floats]]:
    """For each pairing, rows as in `Pairing.members`. Sentences further out than `MARGIN` get zeros."""
    for pairing, read in zip(pairings, _read(pairings, meaning, MARGIN), strict=True):
        near, far = pairing.ours.widened(MARGIN), pairing.theirs.widened(MARGIN)
        if read:
            rows, columns = (np.array([sentence.pooled for sentence in side]) for side in read)
            likeness = meaning.rescale(rows @ columns.T, pairing.foreign)
        else:
            likeness = _by_wording(near, far)
        ours = _members(pairing.ours, near, pairing.theirs, far, likeness)
        theirs = _members(pairing.theirs, far, pairing.ours, near, likeness.T)
        names = ("meaning", "meaning_near", "meaning_needed", "meaning_lead", "meaning_level")
        yield dict(zip(names, np.hstack([ours, theirs]), strict=True))


def _read(pairings: list[Pairing], meaning: Meaning, margin: int) -> list[list[list[Clauses]]]:
    """For each pairing, each side's sentences and `margin` more, encoded in one batch. Nothing for a plain copy."""
    texts = [
        [side.widened(margin).sentences() for side in (pairing.ours, pairing.theirs)]
        if pairing.wording["phrase_alike"] < PLAINLY_COPIED
        else []
        for pairing in pairings
    ]
    read = iter(meaning.clauses([sentence for sides in texts for side in sides for sentence in side]))
    return [[[next(read) for _ in side] for side in sides] for sides in texts]


def _by_wording(ours: Range, theirs: Range) -> Floats:
    return np.asarray(np.sqrt(sentence_likeness(ours, theirs).clip(0, 1)))


def _whole(likeness: Floats, pooled: float, our_sizes: Array, their_sizes: Array) -> dict[str, float]:
    rows, columns = likeness.max(axis=1), likeness.max(axis=0)
    our_shares, their_shares = our_sizes / our_sizes.sum(), their_sizes / their_sizes.sum()
    mean = float(rows @ our_shares + columns @ their_shares) / 2
    return {
        "meaning": mean,
        "meaning_pooled": pooled,
        "meaning_least": float(min(rows.min(), columns.min())),
        "meaning_low": float(np.quantile(rows, 0.25) + np.quantile(columns, 0.25)) / 2,
        "meaning_most": float(rows.max()),
        "meaning_focus": mean - float(our_shares @ likeness @ their_shares),
    }


def _members(own: Range, own_read: Range, other: Range, other_read: Range, likeness: Floats) -> Floats:
    within = likeness[:, other.low - other_read.low : other.high - other_read.low]
    places = np.arange(own_read.low, own_read.high)
    inside = (places >= own.low) & (places < own.high)
    # For each sentence, how well the rest of its side already answers to each sentence of the other.
    rest = (within * (inside & (places[:, None] != places))[:, :, None]).max(axis=1)
    best, near = within.max(axis=1), own.widened(REACH)
    level = best[inside].mean()
    signals = np.zeros((5, near.high - near.low), np.float32)
    signals[:4, places - near.low] = best, likeness.max(axis=1), (within - rest).max(axis=1) + 0.5, best - level + 0.5
    signals[4] = level
    return signals
