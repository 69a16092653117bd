"""Fit the four stages in turn. Each learns from what the ones before made of documents that they had not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from checker.engine import blocks, detector, sifting, stages
from checker.engine.decision import Decision
from checker.engine.fitting import labels
from checker.engine.fitting.labelled import Example
from checker.engine.fitting.regression import Rows, Shape, train
from checker.engine.index import Found
from checker.engine.meaning import Meaning
from checker.engine.prose import Vocabulary
from checker.engine.scorer import Scorer
from checker.engine.stages import Candidate
from checker.engine.verdict import Verdict

FOLDS = 6
LINEAR = Shape(units=0, penalty=0.7, sharing=2, against=2)
EDGES = Shape(units=20, penalty=12, sharing=10, against=0)
PASSAGE = Shape(units=6, penalty=1.5, sharing=1, against=1, networks=5)
_LEADS_PER_CASE = 20  # What a case's right leads weigh together. One of them is enough to find it.
_WRONG_LEADS = 4  # One in so many stands for the rest.


@dataclass(frozen=True)
class Fitted:
    model: Decision
    unseen: dict[str, Decision]  # For each group of examples, a model that was fitted without it.


@dataclass
class _Trial:
    example: Example
    fold: int
    verdict: Verdict
    found: Found
    candidates: list[Candidate] = field(default_factory=list)


def fit(examples: Sequence[Example], vocabulary: Vocabulary, meaning: Meaning, say: Callable[[str], None]) -> Fitted:
    folds = {group: number % FOLDS for number, group in enumerate(sorted({example.group for example in examples}))}
    say(f"Searching {len(examples)} documents")
    trials = [_Trial(each, folds[each.group], *detector.begin(each.text, each.corpus, vocabulary)) for each in examples]
    distinct = [trial for trial in trials if not trial.example.edges_only]
    leads = _cross_fit([(trial, _lead_rows(trial)) for trial in distinct], LINEAR)

    say("Aligning passages")
    for trial in trials:
        document, found = trial.verdict.document, sifting.sift(trial.verdict.whole, trial.found, leads[trial.fold])
        trial.candidates = list(stages.propose(document, blocks.gather(document, found, trial.example.corpus)))
    gate = _fit_passages(distinct, LINEAR)
    for trial in trials:
        trial.candidates = stages.likely(trial.candidates, gate[trial.fold])

    say(f"Encoding {sum(len(trial.candidates) for trial in trials)} passages")
    edges = _fit_edges(trials, meaning)
    passage = _fit_passages(distinct, PASSAGE)
    models = [Decision(vocabulary.rarities, *scorers) for scorers in zip(leads, gate, edges, passage, strict=True)]
    return Fitted(models[FOLDS], {group: models[fold] for group, fold in folds.items()})


def _lead_rows(trial: _Trial) -> Rows:
    leads = trial.found.leads
    right = np.zeros(len(leads), np.bool_)
    weights = (np.random.default_rng(len(leads)).random(len(leads)) < 1 / _WRONG_LEADS) * float(_WRONG_LEADS)
    for case in trial.example.cases:
        own = labels.right_leads(leads, case)
        right[own], weights[own] = True, _LEADS_PER_CASE / max(own.sum(), 1)
    return Rows(sifting.evidence(trial.verdict.whole, leads), right, weights).select(weights > 0)


def _fit_passages(trials: list[_Trial], shape: Shape) -> list[Scorer]:
    def rows(trial: _Trial) -> Rows:
        true = np.array([labels.is_true(candidate, trial.example.cases) for candidate in trial.candidates])
        return Rows(stages.table(trial.candidates), true, np.ones(len(true)))

    return _cross_fit([(trial, rows(trial)) for trial in trials if trial.candidates], shape)


def _fit_edges(trials: list[_Trial], meaning: Meaning) -> list[Scorer]:
    """Also redraws and reads every candidate. Only those that touch a case can show where passages end."""
    members = [stages.members(trial.candidates, meaning) for trial in trials]
    parts = []
    for trial, own in zip(trials, members, strict=True):
        for candidate, evidence in zip(trial.candidates, own, strict=True):
            if cases := labels.cases_of(candidate.overlap(0), trial.example.cases):
                inside = labels.members(candidate, cases)
                parts.append((trial, Rows(evidence, inside, np.ones(len(inside)))))
    scorers = _cross_fit(parts, EDGES)
    for trial, own in zip(trials, members, strict=True):
        trial.candidates = stages.redraw(trial.candidates, own, scorers[trial.fold])
        stages.read(trial.candidates, meaning)
    return scorers


def _cross_fit(parts: list[tuple[_Trial, Rows]], shape: Shape) -> list[Scorer]:
    """A model without each fold in turn, and last the one fitted to them all."""
    folds = np.concatenate([np.full(len(rows.labels), trial.fold) for trial, rows in parts])
    every = Rows(
        {name: np.concatenate([rows.evidence[name] for _, rows in parts]) for name in parts[0][1].evidence},
        np.concatenate([rows.labels for _, rows in parts]),
        np.concatenate([rows.weights * trial.example.weight for trial, rows in parts]),
    )
    return [train(every.select(folds != fold), shape) for fold in range(FOLDS + 1)]
