"""Fit the three stages in turn. Each learns from what the one before said of documents that it had not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checker.engine import detector
from checker.engine.decision import Decision
from checker.engine.findings import Overlap
from checker.engine.fitting.boosting import Shape, train
from checker.engine.fitting.labelled import Case, Example
from checker.engine.links import Floats
from checker.engine.meaning import Meaning
from checker.engine.prose import Vocabulary
from checker.engine.stages import Study
from checker.engine.trees import Forest
from checker.engine.verdict import Verdict

FOLDS = 4
GATE = Shape(trees=120, depth=5, rate=0.12, smallest_leaf=40)
LINK = Shape(trees=200, depth=4, rate=0.06, smallest_leaf=30)
PASSAGE = Shape(trees=200, depth=3, rate=0.04, smallest_leaf=15)
_CLEAR = 0.12  # Unrelated links less alike than this are legion and easy, so a tenth of them stands for all.


@dataclass(frozen=True)
class Trial:
    """An example with the pieces found in it by models that never saw its group."""

    example: Example
    verdict: Verdict
    pieces: list[Overlap]


@dataclass(frozen=True)
class Rows:
    """What one study gives a stage to learn from."""

    evidence: dict[str, Floats]
    labels: Floats
    weight: float
    fold: int


def fit(
    examples: Sequence[Example], vocabulary: Vocabulary, meaning: Meaning, say: Callable[[str], None]
) -> tuple[Decision, list[Trial]]:
    groups = {group: number % FOLDS for number, group in enumerate(sorted({example.group for example in examples}))}
    trials: list[Trial] = []
    work: list[tuple[Trial, Study]] = []
    say(f"Searching {len(examples)} documents")
    for example in examples:
        verdict, found = detector.begin(example.text, example.corpus, vocabulary, scope=example.scope)
        trials.append(Trial(example, verdict, []))
        work += [(trials[-1], study) for study in detector.studies(verdict.document, found, example.corpus)]

    def rows(trial: Trial, evidence: dict[str, Floats], labels: Floats) -> Rows:
        return Rows(evidence, labels, trial.example.weight, groups[trial.example.group])

    say("Fitting the gate")
    cheap = [rows(trial, study.compare(), _link_labels(study, trial.example.cases)) for trial, study in work]
    gate, chances = _stage(cheap, GATE)
    say("Encoding the doubtful links")
    read = [
        rows(trial, study.read(passed, meaning), known.labels[study.passed])
        for (trial, study), passed, known in zip(work, chances, cheap, strict=True)
    ]
    link, chances = _stage(read, LINK)
    say("Fitting the passages")
    chained = [
        rows(trial, study.chain(linked), _passage_labels(study, trial.example.cases))
        for (trial, study), linked in zip(work, chances, strict=True)
    ]
    passage, confidences = _stage(chained, PASSAGE)
    for (trial, study), confidence in zip(work, confidences, strict=True):
        trial.pieces.extend(study.overlaps(confidence))
    return Decision(vocabulary.rarities, gate, link, passage), trials


def _stage(parts: list[Rows], shape: Shape) -> tuple[Forest, list[Floats]]:
    """The trees fitted to everything, and each part's probabilities from trees fitted to the other folds."""
    sizes, filled = [len(part.labels) for part in parts], [part for part in parts if len(part.labels)]
    evidence = {name: np.concatenate([part.evidence[name] for part in filled]) for name in filled[0].evidence}
    labels = np.concatenate([part.labels for part in filled])
    weights = np.repeat(np.array([part.weight for part in parts], np.float32), sizes)
    folds = np.repeat([part.fold for part in parts], sizes)
    if "blend" in evidence:
        easy = (labels == 0) & (evidence["blend"] < _CLEAR) & (evidence["blend_more"] < 2 * _CLEAR)
        weights[easy] *= 10 * (np.arange(easy.sum()) % 10 == 0)

    def select(chosen: NDArray[np.bool_]) -> dict[str, Floats]:
        return {name: values[chosen] for name, values in evidence.items()}

    def fitted(chosen: NDArray[np.bool_]) -> Forest:
        return train(select(chosen), labels[chosen], weights[chosen], shape)

    unseen = np.zeros(len(labels), np.float32)
    for fold in range(FOLDS):
        unseen[folds == fold] = fitted((folds != fold) & (weights > 0)).probability(select(folds == fold))
    return fitted(weights > 0), np.split(unseen, np.cumsum(sizes)[:-1])


def _link_labels(study: Study, cases: list[Case]) -> Floats:
    """1 where most of both sentences lies in one case."""
    links, labels = study.links, np.zeros(len(study.links), np.float32)
    for number, block in enumerate(study.blocks):
        for case in (case for case in cases if case.source == block.source):
            own = np.flatnonzero(links.block == number)
            ours = _share(study.document.sentences[links.row[own]], case.start, case.end)
            spans = block.excerpt.sentences[links.column[own]] + block.excerpt.offset
            labels[own[np.minimum(ours, _share(spans, case.source_start, case.source_end)) >= 0.4]] = 1
    return labels


def _share(spans: NDArray[np.int32], start: int, end: int) -> Floats:
    inside = np.minimum(spans[:, 1], end) - np.maximum(spans[:, 0], start)
    return np.asarray(np.maximum(inside, 0) / np.minimum(spans[:, 1] - spans[:, 0], end - start), np.float32)


def _passage_labels(study: Study, cases: list[Case]) -> Floats:
    return np.array(
        [is_true(piece, cases) for piece in study.overlaps(np.zeros(len(study.candidates), np.float32))], np.float32
    )


def is_true(piece: Overlap, cases: list[Case]) -> bool:
    """Whether at least half of a piece lies in cases that have its place in the source."""
    inside = sum(
        max(min(case.end, piece.end) - max(case.start, piece.start), 0)
        for case in cases
        if case.source == piece.source and case.source_start < piece.source_end and piece.source_start < case.source_end
    )
    return 2 * inside >= piece.end - piece.start
