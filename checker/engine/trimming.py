"""Cut a passage back where it begins or ends in the middle of a sentence."""

import re

import numpy as np
from numpy.typing import NDArray

from checker.engine import terms
from checker.engine.findings import Span
from checker.engine.prose import Prose
from checker.engine.sentences import SHORTEST

CLOSE = 0.7  # The share of words in shared pairs from which the wording shows where a passage ends.
CHANCE = 0.15  # That share in independent prose on the same subject.
EVIDENCE = 12.0  # The log-likelihood that an end must gain by being cut off.
_LINE = re.compile(r"(?m)^.+\n\s*(?=\S)")


def shared_words(ours: Prose, span: Span, theirs: Prose, their_span: Span) -> NDArray[np.bool_]:
    """Which words of `span` lie in a pair of words, or of Han characters, that the other passage has too."""
    level = terms.WORD if ours.han(*span) > 0.5 else terms.PHRASE
    pairs = terms.among(ours.terms[level, ours.words(*span)], theirs.terms[level, theirs.words(*their_span)])
    shared = pairs.copy()
    shared[1:] |= pairs[:-1]
    return shared


def without_heading(prose: Prose, span: Span) -> Span:
    """A short heading is joined to the sentence under it, but is no part of a passage."""
    line = _LINE.match(prose.text, *span)
    return (
        (line.end(), span[1])
        if line and prose.size(*line.span()) < SHORTEST < prose.size(line.end(), span[1])
        else span
    )


def trim(ours: Prose, span: Span, theirs: Prose, their_span: Span) -> Span:
    """A close copy ends where the shared words do."""
    span = without_heading(ours, span)
    shared, words = shared_words(ours, span, theirs, their_span), ours.words(*span)
    inside = np.flatnonzero(shared)
    rate = min(float(shared[inside[0] : inside[-1] + 1].mean()), 0.97) if len(inside) >= 10 else 0
    if rate < CLOSE:
        return span
    gains = np.log([(1 - CHANCE) / (1 - rate), CHANCE / rate]).take(shared)
    head, tail = (
        int(total.argmax()) + 1 if total.max() > EVIDENCE else 0 for total in (gains.cumsum(), gains[::-1].cumsum())
    )
    if head + tail >= len(shared):
        return span
    start = int(ours.word_offsets[words.start + head]) if head else span[0]
    return start, int(ours.normal.offsets[ours.word_starts[words.stop - tail] - 1]) + 1 if tail else span[1]
