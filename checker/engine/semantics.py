"""What the encoder adds to the evidence: how well the sentences of a pairing's two sides answer to each other."""

from dataclasses import dataclass

import numpy as np

from checker.engine.evidence import REACH, Pairing, Range, sentence_likeness
from checker.engine.grids import Floats
from checker.engine.meaning import Meaning
from models_ml.distances import unit

PLAINLY_COPIED = 0.6  # From this share of phrases on, wording tells more than the encoder could.


@dataclass(frozen=True)
class Reading:
    """`likeness` has a row for each sentence of `ours` and a column for each of `theirs`, on the common scale."""

    ours: Range
    theirs: Range
    likeness: Floats
    pooled: float

    def whole(self) -> dict[str, float]:
        rows, columns = self.likeness.max(axis=1), self.likeness.max(axis=0)
        our_shares, their_shares = (side.sizes / side.size for side in (self.ours, self.theirs))
        mean = float(rows @ our_shares + columns @ their_shares) / 2
        return {
            "meaning": mean,
            "meaning_pooled": self.pooled,
            "meaning_least": float(min(rows.min(), columns.min())),
            "meaning_most": float(rows.max()),
            "meaning_focus": mean - float(our_shares @ self.likeness @ their_shares),
        }

    def members(self, pairing: Pairing) -> dict[str, Floats]:
        """Rows as in `Pairing.members`. Sentences that were not read get zeros."""
        ours = _members(pairing.ours, self.ours, pairing.theirs, self.theirs, self.likeness)
        theirs = _members(pairing.theirs, self.theirs, pairing.ours, self.ours, self.likeness.T)
        names = ("meaning", "meaning_near", "meaning_needed", "meaning_lead", "meaning_level")
        return dict(zip(names, np.hstack([ours, theirs]), strict=True))


def read(pairings: list[Pairing], meaning: Meaning, margin: int = 0) -> list[Reading]:
    """Encode the pairings' sentences, and `margin` more on each side, in one batch."""
    sides = [(pairing.ours.widened(margin), pairing.theirs.widened(margin)) for pairing in pairings]
    plain = [pairing.wording["phrase_alike"] >= PLAINLY_COPIED for pairing in pairings]
    texts = [
        text for pair, skip in zip(sides, plain, strict=True) if not skip for side in pair for text in side.sentences()
    ]
    vectors, readings = iter(meaning.embed(texts)), []
    for pairing, (ours, theirs), skip in zip(pairings, sides, plain, strict=True):
        if skip:
            likeness = np.sqrt(sentence_likeness(ours, theirs).clip(0, 1))
            readings.append(Reading(ours, theirs, likeness, 1.0))
            continue
        rows, columns = (np.array([next(vectors) for _ in side.sizes]) for side in (ours, theirs))
        pooled = unit(ours.sizes @ rows) @ unit(theirs.sizes @ columns)
        scaled = meaning.rescale(np.append(rows @ columns.T, pooled), pairing.foreign)
        readings.append(Reading(ours, theirs, scaled[:-1].reshape(len(rows), -1), float(scaled[-1])))
    return readings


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
