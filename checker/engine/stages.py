"""From blocks to passages, in three stages with a model after each. Checking and fitting both go through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from checker.engine import semantics
from checker.engine.blocks import Block
from checker.engine.evidence import REACH, Pairing, Range
from checker.engine.findings import Overlap, Span
from checker.engine.grids import Floats, Grid, Rectangle
from checker.engine.meaning import Meaning
from checker.engine.prose import Prose
from checker.engine.scorer import Evidence, Scorer
from checker.engine.trimming import trim

FLOOR = (11.0, 3.5)  # The least score of a rectangle worth describing: within a language, and between two.
GATE = 0.08  # How likely a passage must be for the encoder to read it,
SECOND_GATE = 0.15  # and then to read around it.
# Wording this close is no coincidence, however unlike its training data a model finds the surroundings.
PLAINLY_EDITED = {"word_alike": 0.55, "order": 0.75, "size": np.log(150)}
PLAIN_CHANCE = 0.95
MEMBER = 0.45  # How likely a sentence at a passage's edge must be to stay,
HOLE = 0.2  # and how unlikely one inside it to be left out.


@dataclass
class Candidate:
    pairing: Pairing
    evidence: dict[str, float]

    def overlap(self, confidence: float) -> Overlap:
        block, ours, theirs = self.pairing.grid.block, self.pairing.ours, self.pairing.theirs
        span = trim(ours.side.prose, ours.span, block.excerpt, theirs.span)
        start, end = (block.excerpt.offset + at for at in trim(block.excerpt, theirs.span, ours.side.prose, ours.span))
        return Overlap(*span, block.source, start, end, "paraphrase", confidence)


def propose(document: Prose, blocks: Iterable[Block]) -> Iterator[Candidate]:
    for block in blocks:
        grid = Grid(document, block)
        for rectangle, score in grid.rectangles(min(FLOOR)):
            pairing = Pairing(grid, rectangle)
            if score >= FLOOR[pairing.foreign]:
                yield Candidate(pairing, pairing.wording | {"score": np.log(score)})


def table(candidates: Sequence[Candidate]) -> dict[str, Floats]:
    return {name: np.array([each.evidence[name] for each in candidates], np.float32) for name in candidates[0].evidence}


def _chances(candidates: list[Candidate], scorer: Scorer) -> list[float]:
    if not candidates:
        return []
    evidence = table(candidates)
    plain = np.all([evidence[name] >= least for name, least in PLAINLY_EDITED.items()], axis=0)
    return list(np.maximum(scorer.probability(evidence), PLAIN_CHANCE * plain).tolist())


def likely(candidates: list[Candidate], scorer: Scorer, least: float = GATE) -> list[Candidate]:
    return [each for each, chance in zip(candidates, _chances(candidates, scorer), strict=True) if chance >= least]


def overlaps(candidates: list[Candidate], scorer: Scorer) -> list[Overlap]:
    return list(map(Candidate.overlap, candidates, _chances(candidates, scorer)))


def read(candidates: list[Candidate], meaning: Meaning) -> None:
    """Add the encoder's evidence to each candidate's."""
    evidence = semantics.wholes([candidate.pairing for candidate in candidates], meaning)
    for candidate, own in zip(candidates, evidence, strict=True):
        candidate.evidence |= own


def members(candidates: list[Candidate], meaning: Meaning) -> list[dict[str, Floats]]:
    """For each candidate, the evidence on the sentences in and beside it."""
    pairings = [candidate.pairing for candidate in candidates]
    return [each.members() | read for each, read in zip(pairings, semantics.members(pairings, meaning), strict=True)]


def redraw(candidates: list[Candidate], evidence: Sequence[Evidence], scorer: Scorer) -> list[Candidate]:
    """The passages that the likely sentences make. `evidence` is what `members` gave."""
    pairs = zip(candidates, evidence, strict=True)
    return [passage for candidate, own in pairs for passage in _redrawn(candidate, scorer.probability(own))]


def _redrawn(candidate: Candidate, chances: Floats) -> list[Candidate]:
    grid = candidate.pairing.grid
    near, far = candidate.pairing.ours.widened(REACH), candidate.pairing.theirs.widened(REACH)
    ours, theirs = np.split(chances, [near.high - near.low])
    top, bottom = _likeliest(near, ours)
    parts = _between_holes(ours[top - near.low : bottom - near.low], top)
    if len(parts) > 1:
        rectangles = [grid.best_for(*part) for part in parts]
    else:
        rectangles = [Rectangle(top, bottom, *_likeliest(far, theirs))]
    return [Candidate(new := Pairing(grid, each), candidate.evidence | new.wording) for each in rectangles]


def _likeliest(sentences: Range, chances: Floats) -> Span:
    """The run of sentences that is expected to have the most text right and the least wrong."""
    gains = np.concatenate([[0], np.cumsum(np.where(chances < HOLE, -0.1, chances - MEMBER) * sentences.sizes)])
    lowest = np.minimum.accumulate(gains)[:-1]
    stop = int((gains[1:] - lowest).argmax()) + 1
    return sentences.low + int(gains[:stop].argmin()), sentences.low + stop


def _between_holes(chances: Floats, first: int) -> list[Span]:
    changes = np.flatnonzero(np.diff(chances >= HOLE, prepend=False, append=False)) + first
    return list(zip(changes[::2].tolist(), changes[1::2].tolist(), strict=True))
