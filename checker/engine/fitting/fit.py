"""Fit the three stages in turn. Each learns from what the one before said of documents that it had not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checker.engine import blocks, detector, stages
from checker.engine.decision import Decision
from checker.engine.evidence import REACH, Range
from checker.engine.findings import Overlap
from checker.engine.fitting.labelled import Case, Example
from checker.engine.fitting.regression import Shape, train
from checker.engine.grids import Floats
from checker.engine.meaning import Meaning
from checker.engine.prose import Vocabulary
from checker.engine.scorer import Scorer
from checker.engine.stages import Candidate
from checker.engine.verdict import Verdict

FOLDS = 6
GATE = PASSAGE = Shape(units=0, penalty=0.7, sharing=2)
EDGES = Shape(units=20, penalty=5, sharing=10)


@dataclass(frozen=True)
class Trial:
    """An example with the pieces found in it by models that never saw its fold."""

    example: Example
    fold: int
    verdict: Verdict
    pieces: list[Overlap]


Work = list[tuple[Trial, Candidate]]


def search(examples: Sequence[Example], vocabulary: Vocabulary) -> tuple[list[Trial], Work]:
    folds = {group: number % FOLDS for number, group in enumerate(sorted({example.group for example in examples}))}
    trials: list[Trial] = []
    work: Work = []
    for example in examples:
        verdict, found = detector.begin(example.text, example.corpus, vocabulary, scope=example.scope)
        trials.append(Trial(example, folds[example.group], verdict, []))
        proposed = stages.propose(verdict.document, blocks.gather(verdict.document, found, example.corpus))
        work += [(trials[-1], candidate) for candidate in proposed]
    return trials, work


def fit(
    examples: Sequence[Example], vocabulary: Vocabulary, meaning: Meaning, say: Callable[[str], None]
) -> tuple[Decision, list[Trial]]:
    say(f"Searching {len(examples)} documents")
    trials, work = search(examples, vocabulary)
    say(f"Fitting the gate to {len(work)} passages")
    gate, chances = _fit_passages(work, GATE)
    work = [each for each, chance in zip(work, chances, strict=True) if chance >= stages.GATE]
    say(f"Fitting the edges of {len(work)} passages")
    edges, work = _fit_edges(work, meaning)
    say("Encoding them")
    stages.read([candidate for _, candidate in work], meaning)
    passage, confidences = _fit_passages(work, PASSAGE)
    for (trial, candidate), confidence in zip(work, confidences.tolist(), strict=True):
        trial.pieces.append(candidate.overlap(confidence))
    return Decision(vocabulary.rarities, gate, edges, passage), trials


def _fit_passages(work: Work, shape: Shape) -> tuple[Scorer, Floats]:
    labels = np.array([is_true(candidate.overlap(0), trial.example.cases) for trial, candidate in work], np.float32)
    weights = np.array([trial.example.weight for trial, _ in work], np.float32)
    evidence = stages.table([candidate for _, candidate in work])
    return _cross_fit(evidence, labels, weights, np.array([trial.fold for trial, _ in work]), shape)


def _fit_edges(work: Work, meaning: Meaning) -> tuple[Scorer, Work]:
    """Only passages that touch a case can show where passages end."""
    parts = stages.members([candidate for _, candidate in work], meaning)
    cases = [_cases_of(candidate.overlap(0), trial.example.cases) for trial, candidate in work]
    labels = [_member_labels(candidate, own) for (_, candidate), own in zip(work, cases, strict=True)]
    sizes = [len(each) for each in labels]
    scorer, chances = _cross_fit(
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]},
        np.concatenate(labels),
        np.repeat(
            np.array(
                [trial.example.weight * bool(own) for (trial, _), own in zip(work, cases, strict=True)], np.float32
            ),
            sizes,
        ),
        np.repeat([trial.fold for trial, _ in work], sizes),
        EDGES,
    )
    split = np.split(chances, np.cumsum(sizes)[:-1])
    return scorer, [
        (trial, new) for (trial, old), own in zip(work, split, strict=True) for new in stages.redraw(old, own)
    ]


def _cross_fit(
    evidence: dict[str, Floats], labels: Floats, weights: Floats, folds: NDArray[np.intp], shape: Shape
) -> tuple[Scorer, Floats]:
    """The model fitted to everything, and each row's probability from one fitted to the other folds."""

    def select(chosen: NDArray[np.bool_]) -> dict[str, Floats]:
        return {name: values[chosen] for name, values in evidence.items()}

    def fitted(chosen: NDArray[np.bool_]) -> Scorer:
        return train(select(chosen), labels[chosen], weights[chosen], shape)

    unseen = np.zeros(len(labels), np.float32)
    for fold in range(FOLDS):
        unseen[folds == fold] = fitted((folds != fold) & (weights > 0)).probability(select(folds == fold))
    return fitted(weights > 0), unseen


def _member_labels(candidate: Candidate, cases: list[Case]) -> Floats:
    """How much of each sentence lies in these cases."""
    pairing, offset = candidate.pairing, candidate.pairing.grid.block.excerpt.offset
    ours = _shares(pairing.ours.widened(REACH), [(case.start, case.end) for case in cases])
    spans = [(case.source_start - offset, case.source_end - offset) for case in cases]
    return np.concatenate([ours, _shares(pairing.theirs.widened(REACH), spans)])


def _shares(sentences: Range, spans: list[tuple[int, int]]) -> Floats:
    side = sentences.side
    starts, ends = side.prose.sentences[side.first + sentences.low : side.first + sentences.high].T
    inside = sum(np.maximum(np.minimum(ends, end) - np.maximum(starts, start), 0) for start, end in spans)
    return np.asarray(np.minimum(inside / (ends - starts), 1), np.float32)


def _cases_of(piece: Overlap, cases: list[Case]) -> list[Case]:
    return [
        case
        for case in cases
        if case.source == piece.source
        and max(case.start, piece.start) < min(case.end, piece.end)
        and max(case.source_start, piece.source_start) < min(case.source_end, piece.source_end)
    ]


def is_true(piece: Overlap, cases: list[Case]) -> bool:
    """Whether much of a piece lies in cases that have its place in the source."""
    inside = sum(min(case.end, piece.end) - max(case.start, piece.start) for case in _cases_of(piece, cases))
    return inside >= 0.4 * (piece.end - piece.start)
