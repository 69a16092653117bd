"""What the known cases say of a lead, a passage or a sentence."""

import numpy as np
from numpy.typing import NDArray

from checker.engine.evidence import REACH, Range
from checker.engine.findings import Overlap, Span
from checker.engine.fitting.labelled import Case
from checker.engine.grids import Floats
from checker.engine.index.kernels import Array
from checker.engine.stages import Candidate

ENOUGH = 0.4  # The share of a lead or a passage that must lie in a case.


def right_leads(leads: Array, case: Case) -> NDArray[np.bool_]:
    ours = np.minimum(leads["end"], case.end) - np.maximum(leads["start"], case.start)
    theirs = np.minimum(leads["source_end"], case.source_end) - np.maximum(leads["source_start"], case.source_start)
    return np.asarray(
        (leads["source"] == case.source) & (ours > ENOUGH * (leads["end"] - leads["start"])) & (theirs > 0)
    )


def cases_of(piece: Overlap, cases: list[Case]) -> list[Case]:
    """Those that the piece touches on both sides."""
    return [
        case
        for case in cases
        if case.source == piece.source
        and max(case.start, piece.start) < min(case.end, piece.end)
        and max(case.source_start, piece.source_start) < min(case.source_end, piece.source_end)
    ]


def is_true(candidate: Candidate, cases: list[Case]) -> bool:
    piece = candidate.overlap(0)
    inside = sum(min(case.end, piece.end) - max(case.start, piece.start) for case in cases_of(piece, cases))
    return inside >= ENOUGH * (piece.end - piece.start)


def members(candidate: Candidate, cases: list[Case]) -> Floats:
    """How much of each sentence in and beside a passage lies in these cases."""
    pairing, offset = candidate.pairing, candidate.pairing.grid.block.excerpt.offset
    ours = _shares(pairing.ours.widened(REACH), [(case.start, case.end) for case in cases])
    spans = [(case.source_start - offset, case.source_end - offset) for case in cases]
    return np.concatenate([ours, _shares(pairing.theirs.widened(REACH), spans)])


def _shares(sentences: Range, spans: list[Span]) -> Floats:
    side = sentences.side
    starts, ends = side.prose.sentences[side.first + sentences.low : side.first + sentences.high].T
    inside = sum(np.maximum(np.minimum(ends, end) - np.maximum(starts, start), 0) for start, end in spans)
    return np.asarray(np.minimum(inside / (ends - starts), 1), np.float32)
