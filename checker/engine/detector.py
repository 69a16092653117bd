"""Find what a text shares with a corpus, or with one other text. docs/accuracy.md explains the method."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import islice
from pathlib import Path

from checker.engine import blocks, copies, decision, sifting, stages, template
from checker.engine.decision import Decision
from checker.engine.findings import Findings, Overlap, Scope, Sensitivity, Span
from checker.engine.index import Found, load_lexicon
from checker.engine.intervals import subtract, union
from checker.engine.meaning import Meaning
from checker.engine.prose import Prose, Vocabulary
from checker.engine.single import Corpus, SingleSource
from checker.engine.stages import Candidate
from checker.engine.verdict import Verdict
from models_ml.encoders import Encoder

Progress = Callable[[float], None]

# The confidence from which a reworded passage is reported. Exact runs are reported at every sensitivity.
THRESHOLDS: dict[Sensitivity, float] = {"loose": 0.85, "standard": 0.5, "strict": 0.2}
BLOCKS_AT_ONCE = 200
_EVERYTHING = Scope()


class Detector:
    """`cache` is a folder for calibrations. `model` replaces the decision model that ships with the product."""

    def __init__(self, encoder: Encoder, cache: Path, model: Decision | None = None) -> None:
        self.model = model or decision.shipped()
        self.vocabulary = Vocabulary(self.model.rarities, load_lexicon(cache))
        self.meaning = Meaning(encoder, cache)

    def using(self, model: Decision) -> "Detector":
        """The same encoder and vectors under another decision model."""
        other = copy(self)
        other.model, other.vocabulary = model, Vocabulary(model.rarities, self.vocabulary.lexicon)
        return other

    def check(
        self,
        text: str,
        index: Corpus,
        *,
        spans: Sequence[Span] | None = None,
        scope: Scope = _EVERYTHING,
        sensitivity: Sensitivity = "standard",
        progress: Progress | None = None,
    ) -> Findings:
        """Only `spans` are checked, and the findings stay inside them. `progress` may raise to cancel."""
        report = progress or (lambda _: None)
        report(0.0)
        verdict, found = begin(text, index, self.vocabulary, spans, scope)
        reworded: list[Overlap] = []
        waiting = blocks.gather(verdict.document, sifting.sift(verdict.whole, found, self.model.leads), index)
        while batch := list(islice(waiting, BLOCKS_AT_ONCE)):
            report(0.1 + 0.8 * batch[0].first / len(verdict.document.sentences))
            pieces = self.judge(list(stages.propose(verdict.document, batch)))
            reworded += [piece for piece in pieces if piece.confidence >= THRESHOLDS[sensitivity]]
        report(0.9)
        findings = verdict.findings(reworded, self.meaning.passages)
        report(1.0)
        return findings

    def compare(
        self,
        text: str,
        source_text: str,
        *,
        spans: Sequence[Span] | None = None,
        sensitivity: Sensitivity = "standard",
        progress: Progress | None = None,
    ) -> Findings:
        """As a check against a corpus of one source, whose number is 0."""
        source = SingleSource(source_text, self.vocabulary.lexicon)
        return self.check(text, source, spans=spans, sensitivity=sensitivity, progress=progress)

    def template_spans(self, text: str, template_text: str) -> list[Span]:
        return template.template_spans(text, template_text)

    def judge(self, candidates: list[Candidate]) -> list[Overlap]:
        """Each stage spends more on fewer candidates."""
        candidates = stages.likely(candidates, self.model.gate)
        stages.read(candidates, self.meaning)
        candidates = stages.likely(candidates, self.model.passage, stages.SECOND_GATE)
        candidates = stages.redraw(candidates, stages.members(candidates, self.meaning), self.model.edges)
        stages.read(candidates, self.meaning)
        return stages.overlaps(candidates, self.model.passage)


def begin(
    text: str, corpus: Corpus, vocabulary: Vocabulary, spans: Sequence[Span] | None = None, scope: Scope = _EVERYTHING
) -> tuple[Verdict, Found]:
    """Search, and keep the runs that count.

    The whole text is searched, so that a run carries across a template's lines. After that the rest is blanked out.
    """
    checked = union([(0, len(text))] if spans is None else spans)
    found = corpus.search(text, scope)
    whole, holes = Prose(text, vocabulary), subtract([(0, len(text))], checked)
    document = Prose(_blank(text, holes), vocabulary) if holes else whole
    runs = copies.checked_runs(document, found.runs)
    return Verdict(document, whole, checked, corpus, copies.as_overlaps(runs)), Found(runs, found.leads)


def _blank(text: str, holes: list[Span]) -> str:
    pieces, at = [], 0
    for start, end in holes:
        pieces += [text[at:start], "\n" * (end - start)]
        at = end
    return "".join([*pieces, text[at:]])
