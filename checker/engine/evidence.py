"""What the decision model is told about a rectangle, and about each sentence in or beside it.

None of it depends on what else the corpus holds, so a passage is judged alike among one source or a million.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from checker.engine.findings import Span
from checker.engine.grids import CHANNELS, Floats, Grid, Rectangle, Side
from checker.engine.scorer import ALPHABETIC, CHINESE, FOREIGN

# "own" divides a term's weight by how often it occurs nearby, which leaves what is not merely the subject.
MEASURES = (*CHANNELS, "own_stem", "own_word", "own_gloss")
_CHANNEL_OF = [*range(len(CHANNELS)), 0, 1, 3]
_BLEND = np.array([0.25, 0.25, 0, 0.5, 0, 0, 0, 0, 0], np.float32)
_OWN_BLEND = np.array([0, 0, 0, 0, 0, 0, 0.25, 0.25, 0.5], np.float32)
REACH = 3  # Sentences beyond a rectangle that may still belong to it.


@dataclass(frozen=True)
class Range:
    """Sentences `low:high` of one side."""

    side: Side
    low: int
    high: int

    @cached_property
    def counts(self) -> Floats:
        return np.asarray(self.side.counts[self.low : self.high].sum(axis=0))

    @cached_property
    def totals(self) -> Floats:
        return np.asarray(self.side.totals[self.low : self.high].sum(axis=0)[_CHANNEL_OF] + 1)

    @property
    def sizes(self) -> NDArray[np.intp]:
        return self.side.sizes[self.low : self.high]

    @cached_property
    def size(self) -> int:
        return int(self.sizes.sum())

    @property
    def span(self) -> Span:
        return self.side.prose.extent(self.side.first + self.low, self.side.first + self.high)

    @cached_property
    def han(self) -> float:
        shares = self.side.prose.sentence_han[self.side.first + self.low : self.side.first + self.high]
        return float(shares @ self.sizes) / self.size

    def widened(self, by: int) -> "Range":
        return Range(self.side, max(self.low - by, 0), min(self.high + by, len(self.side.counts)))

    def sentences(self) -> list[str]:
        return [self.side.prose.sentence(self.side.first + at) for at in range(self.low, self.high)]


class Pairing:
    """A stretch of the document beside a stretch of a source."""

    def __init__(self, grid: Grid, rectangle: Rectangle) -> None:
        self.grid = grid
        self.ours = Range(grid.ours, rectangle.top, rectangle.bottom)
        self.theirs = Range(grid.theirs, rectangle.left, rectangle.right)
        self.foreign = abs(self.ours.han - self.theirs.han) > 0.5
        self.languages = FOREIGN if self.foreign else CHINESE if self.ours.han + self.theirs.han > 1 else ALPHABETIC

    @cached_property
    def _weights(self) -> Floats:
        """(shared term, measure)"""
        grid = self.grid
        weights = (grid.channels[:, None] == _CHANNEL_OF) * grid.weights[:, None]
        weights[:, len(CHANNELS) :] /= (grid.ours.counts.sum(axis=0) + grid.theirs.counts.sum(axis=0) - 1)[:, None]
        return np.asarray(weights)

    @cached_property
    def wording(self) -> dict[str, float]:
        ours, theirs, weights = self.ours, self.theirs, self._weights
        both = np.minimum(ours.counts, theirs.counts)
        shared = both @ weights
        alike = shared / np.sqrt(ours.totals * theirs.totals)
        views = {"alike": alike, "shared": np.sqrt(shared / np.sqrt(ours.size + theirs.size + 120))}
        evidence = {
            f"{name}_{view}": value
            for view, row in views.items()
            for name, value in zip(MEASURES, row.tolist(), strict=True)
        }
        letters = [each.side.prose.letters(*each.span) for each in (ours, theirs)]
        sizes, numbers = sorted([ours.size, theirs.size]), CHANNELS.index("number")
        return (
            evidence
            | _standing("our", ours, theirs, weights)
            | _standing("their", theirs, ours, weights)
            | _pairs(ours, theirs)
            | {
                "held": float(shared / ours.totals @ _BLEND),
                "given": float(shared / theirs.totals @ _BLEND),
                "size": np.log(sizes[0]),
                "balance": sizes[0] / sizes[1],
                "order": Indel.normalized_similarity(*letters),
                "other_numbers": np.log1p(
                    max(min(ours.totals[numbers], theirs.totals[numbers]) - shared[numbers], 0) / 6
                ),
                "rarity": float(shared[1] / (both @ (self.grid.channels == 1) + 1)),
                "plainness": float(shared[2] / (shared[1] + 1)),
                "languages": self.languages,
            }
        )

    def members(self) -> dict[str, Floats]:
        """A row for each sentence within reach on our side, and then for each on theirs."""
        weights = self._weights
        sides = _members(self.ours, self.theirs, weights), _members(self.theirs, self.ours, weights)
        evidence = {name: np.concatenate([side[name] for side in sides]) for name in sides[0]}
        evidence["in_source"] = np.repeat(np.arange(2, dtype=np.float32), [len(side["size"]) for side in sides])
        return evidence | {"languages": np.full(len(evidence["size"]), self.languages, np.float32)}


def _covered(own: Range, counts: Floats, weights: Floats) -> Floats:
    """(sentence, measure): the share of each sentence that these counts of terms account for."""
    rows = slice(own.low, own.high)
    return np.asarray(np.minimum(own.side.counts[rows], counts) @ weights / (own.side.totals[rows][:, _CHANNEL_OF] + 1))


def _standing(name: str, own: Range, other: Range, weights: Floats) -> dict[str, float]:
    """How far the sentences inside stand out from those around them, which have the same subject."""
    covered = _covered(Range(own.side, 0, len(own.side.counts)), other.counts, weights) @ _BLEND
    inside, outside = covered[own.low : own.high], np.sort(np.delete(covered, slice(own.low, own.high)))
    mean = float(inside.mean())
    usual, rival = (float(outside[len(outside) // 2]), float(outside[-1])) if len(outside) else (mean / 2, mean / 2)
    return {f"{name}_least": float(inside.min()), f"{name}_lead": mean - usual, f"{name}_lead_rival": mean - rival}


def sentence_likeness(own: Range, other: Range) -> Floats:
    """(own sentence, other sentence)"""
    rows, columns = slice(own.low, own.high), slice(other.low, other.high)
    weights = own.side.weights * _BLEND[own.side.channels]
    shared = (np.minimum(own.side.counts[rows], 1) * weights) @ np.minimum(other.side.counts[columns], 1).T
    totals = [each.side.totals[at] @ _BLEND[: len(CHANNELS)] for each, at in ((own, rows), (other, columns))]
    return np.asarray(shared / np.sqrt(totals[0][:, None] * totals[1] + 1))


def _pairs(ours: Range, theirs: Range) -> dict[str, float]:
    """A rewording pairs its sentences off. Writing on one subject makes every sentence a little like every other."""
    alike = sentence_likeness(ours, theirs)
    rows, columns = alike.max(axis=1), alike.max(axis=0)
    return {
        "pair_best": float(rows.max()),
        "pair_mean": float(rows.mean() + columns.mean()) / 2,
        "pair_focus": float((rows.mean() + columns.mean()) / 2 - alike.mean()),
        "pairs": np.log(((alike == rows[:, None]) & (alike == columns) & (alike >= 0.5 * rows.max())).sum()),
    }


def _members(own: Range, other: Range, weights: Floats) -> dict[str, Floats]:
    near, far = own.widened(REACH), other.widened(REACH)
    places = np.arange(near.low, near.high)
    depth = np.minimum(places - own.low, own.high - 1 - places)
    counts, sizes, inside = own.side.counts[places], own.side.sizes[places], depth >= 0
    density = np.minimum(own.counts, other.counts) @ weights / np.sqrt(own.totals * other.totals)
    covered = _covered(near, other.counts, weights)
    # What the other side has that the rest of this side leaves unexplained.
    unexplained = np.maximum(other.counts - own.counts + counts * inside[:, None], 0)
    needed = _covered(near, unexplained, weights)
    beyond = _covered(near, np.maximum(other.widened(1).counts - own.counts + counts * inside[:, None], 0), weights)
    alike = sentence_likeness(near, far)
    within = alike[:, other.low - far.low : other.high - far.low]
    step = np.where(places < own.low, other.low - (own.low - places), other.high + (places - own.high)) - far.low
    diagonal = alike[np.arange(len(places)), step.clip(0, alike.shape[1] - 1)] * (step >= 0) * (step < alike.shape[1])
    level, own_level = density @ _BLEND + 0.01, density @ _OWN_BLEND + 0.01
    need = needed @ _OWN_BLEND / own_level
    padded = np.concatenate([[0], need, [0]])
    outward = np.where(2 * places < own.low + own.high - 1, padded[:-2], padded[2:])
    inward = np.where(2 * places < own.low + own.high - 1, padded[2:], padded[:-2])
    shares = {
        **{f"{name}_covered": covered[:, at] for at, name in enumerate(MEASURES)},
        **{f"{name}_needed": needed[:, at] for at, name in enumerate(MEASURES)},
        "covered": covered @ _BLEND / level,
        "own_covered": covered @ _OWN_BLEND / own_level,
        "needed": needed @ _BLEND / level,
        "own_needed": need,
        "beyond": beyond @ _OWN_BLEND / own_level,
        "outward": outward,
        "inward": inward,
        "pair": within.max(axis=1) / level,
        "pair_near": alike.max(axis=1) / level,
        "pair_diagonal": np.where(inside, within.max(axis=1), diagonal) / level,
        "pair_lead": (within / (within[inside].max(axis=0) + 1e-6)).max(axis=1),
        "level": np.full(len(places), level),
    }
    return {name: np.sqrt(values.clip(0, 2)) for name, values in shares.items()} | {
        "room": ((other.size - own.size + sizes * inside) / sizes).clip(-2, 3),
        "room_share": ((other.size - own.size + sizes * (inside - 0.5)) / other.size).clip(-1, 1),
        "size": np.log(sizes),
        "depth": depth.clip(None, 1),
        "inside": inside.astype(np.float32),
        "far": (depth < -1).astype(np.float32),
        "others": np.full(len(places), np.log(own.high - own.low)),
    }
