"""The words in which a passage and its source differ."""

from itertools import pairwise

from rapidfuzz.distance import LCSseq

from checker.engine.findings import Span
from checker.engine.normalise import FIRST_HAN, normalise
from checker.reports.result import Passage

# Alignment takes memory by the product of the two lengths, so a longer passage is aligned in pieces.
_PIECE = 8_000


def differences(text: str, passage: Passage) -> tuple[list[Span], list[Span]]:
    """Spans of the document's passage and of the excerpt, each counted from its own start.

    Script, width, case, spacing and punctuation make no difference. A translation has none to show.
    """
    own = text[passage.start : passage.end]
    if passage.kind == "translation" or not passage.excerpt or own == passage.excerpt:
        return [], []
    (words, spans), (source_words, source_spans) = _words(own), _words(passage.excerpt)
    shared = _shared(words, source_words)
    return (
        _rest(spans, [(at, size) for at, _, size in shared]),
        _rest(source_spans, [(at, size) for _, at, size in shared]),
    )


def _words(text: str) -> tuple[list[str], list[Span]]:
    """Each Han character is one."""
    normal = normalise(text)
    han = normal.codes >= FIRST_HAN
    starts = normal.word_starts | han
    starts[1:] |= han[:-1]
    starts[:1] = True
    bounds = list(pairwise([*starts.nonzero()[0].tolist(), len(han)]))
    letters, offsets = normal.text, normal.offsets.tolist()
    return [letters[a:b] for a, b in bounds], [(offsets[a], offsets[b - 1] + 1) for a, b in bounds]


def _shared(first: list[str], second: list[str]) -> list[tuple[int, int, int]]:
    """Where each shared run starts in either list, and its length."""
    runs: list[tuple[int, int, int]] = []
    a = b = 0
    while a < len(first) and b < len(second):
        found = LCSseq.editops(first[a : a + _PIECE], second[b : b + _PIECE]).as_matching_blocks()
        blocks = [(a + block.a, b + block.b, block.size) for block in found if block.size]
        if a + _PIECE >= len(first) and b + _PIECE >= len(second):
            runs += blocks
            break
        # The end of a piece is aligned for want of what follows, so it is done again with the next.
        blocks = [block for block in blocks if block[0] < a + _PIECE // 2]
        runs += blocks
        at, to, size = blocks[-1] if blocks else (a, b, 0)
        a, b = max(at + size, a + _PIECE // 4), to + size if blocks else b + _PIECE // 4
    # One character that two rewritten clauses have in common is chance.
    return [(at, to, size) for at, to, size in runs if size > 1 or len(first[at]) > 3]


def _rest(spans: list[Span], shared: list[tuple[int, int]]) -> list[Span]:
    edges = [0, *(edge for at, size in shared for edge in (at, at + size)), len(spans)]
    return [(spans[a][0], spans[b - 1][1]) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]
