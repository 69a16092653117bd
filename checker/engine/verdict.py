"""From exact runs and reworded pieces to the findings: whole passages, each with its kind and its best source."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz.distance import Indel

from checker.engine import copies, resolve
from checker.engine.findings import Findings, Kind, Match, Overlap, Span
from checker.engine.intervals import subtract, union
from checker.engine.meaning import Embed
from checker.engine.normalise import normalise
from checker.engine.prose import Prose
from checker.engine.single import Corpus
from checker.engine.trimming import shared_words
from models_ml.distances import similarity

VERBATIM = 0.985  # The share of letters in the same order.
EDITED = 0.62  # The share of words that lie in a pair of words, or of Han characters, that the source has too.
_LONGEST_ALIGNED = 20_000  # Alignment takes quadratic time.


class Verdict:
    """`document` is the text with all but `spans` blanked out, and `whole` the text as it came."""

    def __init__(self, document: Prose, whole: Prose, spans: list[Span], corpus: Corpus, exact: list[Overlap]) -> None:
        self.document = document
        self.whole = whole
        self.spans = spans
        self.corpus = corpus
        self.exact = exact
        self._source = lru_cache(maxsize=256)(self._read_source)

    def findings(self, reworded: list[Overlap], embed: Embed) -> Findings:
        stock = copies.stock_spans(self.document, self.exact, self.corpus.text)
        copied = [copy for copy in self.exact if not _within(stock, copy.start, copy.end)]
        reworded = [piece for piece in reworded if self._has_substance(piece, stock)]
        joined = resolve.join(self.whole, copied + reworded)
        self._copied = union((copy.start, copy.end) for copy in copied)
        settled = self._settle([self._with_marks(passage) for passage in joined])

        matched = [(passage.start, passage.end) for passage, _ in settled]
        apart = subtract(stock, matched)
        set_phrases = [copy for copy in self.exact if _within(stock, copy.start, copy.end)]
        pieces = [piece for copy in set_phrases for piece in self._clip(copy, apart)]
        pieces.sort(key=lambda piece: (piece.start - piece.end, piece.source))
        kept = resolve.settle(pieces, self._part, lambda *_: True)
        return Findings(self._measure(settled, embed), tuple(piece for piece, _ in kept))

    def _has_substance(self, piece: Overlap, stock: list[Span]) -> bool:
        """The more of a reworded piece is a set phrase, the surer it must be. From a half on it never counts."""
        set_size = sum(self.document.size(*span) for span in _overlapping(stock, piece.start, piece.end))
        return 2 * set_size < piece.confidence * self.document.size(piece.start, piece.end)

    def _with_marks(self, passage: Overlap) -> Overlap:
        """A run ends at a letter. Take in the punctuation that closes it."""
        after = self.corpus.text(passage.source, passage.source_end, passage.source_end + 3)
        return replace(
            passage,
            end=passage.end + _closing_marks(self.document.text[passage.end : passage.end + 3]),
            source_end=passage.source_end + _closing_marks(after),
        )

    def _settle(self, passages: list[Overlap]) -> list[tuple[Overlap, list[Overlap]]]:
        graded = [self._grade(piece) for passage in passages for piece in self._clip(passage, self.spans)]
        graded.sort(key=lambda each: (-each[0], each[1].start, each[1].source))
        return resolve.settle([passage for _, passage in graded], self._part, self._stands_alone)

    def _clip(self, passage: Overlap, spans: list[Span]) -> list[Overlap]:
        parts = _overlapping(spans, passage.start, passage.end)
        return [self._part(passage, span) for span in parts if self.document.size(*span)]

    def _stands_alone(self, passage: Overlap, span: Span) -> bool:
        """What a better source leaves of a passage is kept if it is of some size, or part of an exact run."""
        copied = any(self.document.size(*part) for part in _overlapping(self._copied, *span))
        return copied or self.document.size(*span) >= resolve.SHORTEST_REST

    def _part(self, passage: Overlap, span: Span) -> Overlap:
        """A stretch of a passage, with the stretch of its source that has the same place among the letters."""
        if span == (passage.start, passage.end):
            return passage
        source = self._source(passage.source, passage.source_start, passage.source_end).normal
        low, high = self.whole.normal.letters(passage.start, passage.end)
        first, last = (round((at - low) * len(source) / (high - low)) for at in self.whole.normal.letters(*span))
        first = min(first, len(source) - 1)
        start, end = (passage.source_start + at for at in source.span(first, max(last, first + 1)))
        return replace(passage, start=span[0], end=span[1], source_start=start, source_end=end)

    def _read_source(self, source: int, start: int, end: int) -> Prose:
        return Prose(self.corpus.text(source, start, end), self.document.vocabulary)

    def _grade(self, passage: Overlap) -> tuple[float, Overlap]:
        """The passage with its kind, and how much of the document it accounts for."""
        source = self._source(passage.source, passage.source_start, passage.source_end)
        kind, closeness = _kind(self.document, (passage.start, passage.end), source)
        worth = self.document.size(passage.start, passage.end) * (0.5 + closeness) * passage.confidence
        return worth, replace(passage, kind=kind)

    def _measure(self, settled: Sequence[tuple[Overlap, list[Overlap]]], embed: Embed) -> tuple[Match, ...]:
        pairs = [
            (
                self.document.text[best.start : best.end],
                self.corpus.text(best.source, best.source_start, best.source_end),
            )
            for best, _ in settled
        ]
        differing = [pair for pair in pairs if normalise(pair[0]).text != normalise(pair[1]).text]
        vectors = embed([text for pair in differing for text in pair])
        distances = {pair: similarity(*vectors[2 * at : 2 * at + 2]) for at, pair in enumerate(differing)}
        matches = []
        for (best, others), pair in zip(settled, pairs, strict=True):
            apart = distances.get(pair)
            cosine, euclidean, manhattan = (
                (apart.cosine, apart.euclidean, apart.manhattan) if apart else (1.0, 0.0, 0.0)
            )
            listed = tuple(other for other in others if self.document.size(other.start, other.end))
            matches.append(Match(**vars(best), cosine=cosine, euclidean=euclidean, manhattan=manhattan, others=listed))
        return tuple(matches)


def _kind(document: Prose, span: Span, source: Prose) -> tuple[Kind, float]:
    ours, theirs, han = document.letters(*span), source.normal.text, document.han(*span)
    words = document.words(*span)
    if ours == theirs:
        return "verbatim", 1.0
    if abs(han - source.han(0, len(source.text))) > 0.5:
        return "translation", 0.3
    share = float(shared_words(document, span, source, (0, len(source.text))).sum()) / max(words.stop - words.start, 1)
    order = Indel.normalized_similarity(ours, theirs) if len(ours) <= _LONGEST_ALIGNED else share
    return "verbatim" if order >= VERBATIM else "edited" if share >= EDITED else "paraphrase", 0.99 * share


def _closing_marks(text: str) -> int:
    return len(text) - len(text.lstrip("。！？；.!?;”’」』）)》…"))


def _overlapping(spans: list[Span], start: int, end: int) -> list[Span]:
    """The parts of sorted, separate spans that lie in `start:end`."""
    parts, at = [], bisect_right(spans, start, key=lambda span: span[1])
    while at < len(spans) and spans[at][0] < end:
        parts.append((max(spans[at][0], start), min(spans[at][1], end)))
        at += 1
    return parts


def _within(spans: list[Span], start: int, end: int) -> bool:
    return _overlapping(spans, start, end) == [(start, end)]
