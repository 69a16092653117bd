"""Cross-validated accuracy on the shared development sets: python -m benchmarks.accuracy

Each document is checked by a decision model that was fitted without it.
"""

import runpy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from json import loads
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import numpy as np

from benchmarks.commands import MODEL_CACHE, SHARED, unpack
from checker.engine import stages
from checker.engine.detector import THRESHOLDS, Detector
from checker.engine.findings import Entry, Findings, Overlap, Sensitivity
from checker.engine.fitting import labelled, labels
from checker.engine.fitting.fit import Fitted, fit
from checker.engine.fitting.labelled import Example
from checker.engine.fitting.trying import found_and_marked
from checker.engine.index import Index
from models_ml.encoders import DEFAULT_MODEL, load_encoder

Checked = list[tuple[Example, Findings]]


class RunsOnly(Detector):
    def judge(self, candidates: list[stages.Candidate]) -> list[Overlap]:
        return []


class WordingOnly(Detector):
    def judge(self, candidates: list[stages.Candidate]) -> list[Overlap]:
        return stages.overlaps(candidates, self.model.gate)


class FirstEdges(Detector):
    def judge(self, candidates: list[stages.Candidate]) -> list[Overlap]:
        candidates = stages.likely(candidates, self.model.gate)
        stages.read(candidates, self.meaning)
        return stages.overlaps(candidates, self.model.passage)


def check(
    detector: Detector, fitted: Fitted, examples: Iterable[Example], sensitivity: Sensitivity = "standard"
) -> Checked:
    """A document that took no part in the fit gets the whole model."""
    models = ((each, fitted.unseen.get(each.group, fitted.model)) for each in examples)
    return [
        (each, detector.using(model).check(each.text, each.corpus, sensitivity=sensitivity)) for each, model in models
    ]


def show(title: str, truth: Path, checked: Checked) -> None:
    lines = [
        {"document": each.name, "matches": [vars(one) | {"source": each.sources[one.source]} for one in found.matches]}
        for each, found in checked
    ]
    show_scores(title, truth, lines)


def show_scores(title: str, truth: Path, lines: list[dict[str, Any]]) -> None:
    figures = runpy.run_path(str(SHARED / "score.py"))["score"](loads(truth.read_bytes()), lines)
    print(f"{title}: " + ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items()), flush=True)


def show_calibration(checked: Checked) -> None:
    matches = [(match, each.cases) for each, found in checked for match in found.matches]
    chances = np.array([match.confidence for match, _ in matches])
    right = np.array([bool(labels.cases_of(match, cases)) for match, cases in matches])
    bands = np.digitize(chances, [0.5, 0.8, 0.95])
    for own in (bands == band for band in np.unique(bands)):
        print(f"confidence {chances[own].mean():.2f} on average: {right[own].mean():.2f} of {own.sum()} are planted")


def show_own(checked: Checked) -> None:
    ratios = defaultdict(list)
    for each, found in checked:
        ratios[each.name].append(sum(match.end - match.start for match in found.matches) / len(each.text))
    for name, own in ratios.items():
        print(f"own examples, {name}: {sum(ratio >= 0.2 for ratio in own)} of {len(own)} reach 20%")


def with_distractors(examples: Sequence[Example], folder: Path) -> list[Example]:
    paths, known = labelled.texts_in(folder), examples[0].sources
    entries = [Entry(number, 0, labelled.read_text(path)) for number, path in enumerate(paths, len(known))]
    cast(Index, examples[0].corpus).update(entries, [], "")
    return [replace(each, sources=[*known, *(f"scale/{path.name}" for path in paths)]) for each in examples]


def main(folder: Path) -> None:
    unpack(folder, "zh-dev", "scale", "pan13-dev")
    encoder = load_encoder(DEFAULT_MODEL, MODEL_CACHE)
    detector, truth, pan = Detector(encoder, MODEL_CACHE), folder / "zh-dev" / "truth.json", folder / "pan13-dev"
    lexicon = detector.vocabulary.lexicon
    chinese, own = list(labelled.from_corpus(truth, folder / "index", MODEL_CACHE)), labelled.built_in(lexicon)
    english = list(labelled.from_pairs(pan / "truth-small.json", pan / "pairs-small.tsv", lexicon))
    crowded = list(labelled.among_neighbours(chinese, lexicon))
    fitted = fit([*chinese, *english, *own, *crowded], detector.vocabulary, detector.meaning, print)

    for sensitivity in THRESHOLDS:
        show(f"zh-dev, {sensitivity}", truth, checked := check(detector, fitted, chinese, sensitivity))
    show_calibration(checked)
    for kind in (RunsOnly, WordingOnly, FirstEdges):
        partial = kind(encoder, MODEL_CACHE)
        partial.meaning = detector.meaning
        show(f"zh-dev, {kind.__name__}", truth, check(partial, fitted, chinese))
    show("pan13-dev, every fifth pair", pan / "truth-small.json", check(detector, fitted, english))
    show_own(check(detector, fitted, own))
    found, marked = found_and_marked(crowded, lambda each: detector.using(fitted.unseen[each.group]))
    print(f"among text on the same subject: found {found:.3f}, neighbouring text marked {marked:.3f}")
    show("zh-dev with scale", truth, check(detector, fitted, with_distractors(chinese, folder / "scale" / "corpus")))


if __name__ == "__main__":
    with TemporaryDirectory(prefix="duizhao-bench-") as temporary:
        main(Path(temporary))
