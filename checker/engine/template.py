"""The parts of a text that come from an assignment sheet or a tender.

Long runs count wherever they are. A heading or a label counts only where it stands as one, so the same few words
inside an answer stay the author's.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from checker.engine.findings import Span
from checker.engine.index import shared_runs
from checker.engine.intervals import union
from checker.engine.normalise import Normalised, normalise

_LINE = re.compile(r"[^\n\r]+")
_SENTENCE = re.compile(r"(?:[^\n\r\t。！？?!.]|\.(?!\s))+")
_BLANK = re.compile(r"[_＿…]{2,}|\.{4,}|[：:]|[（(]\s*[）)]|[ \u00a0]{2,}|[\t\u3000]")
_CLOSING = re.compile(r"[^\w\s“‘「（(《]*")
_SET_OFF = re.compile(r"[）)】\]]?\s*[：:_＿]|\s{2}|[\t\u3000]")
_OVERHANG = 3  # Letters that a run may share with the sheet's next line by chance.
_SHORTEST_FORM = (
    5  # Words or Han characters that identify a line with blanks when nothing sets them off from what is filled in.
)


def template_spans(text: str, template: str) -> list[Span]:
    normal, sheet = normalise(text), normalise(template)
    found = [
        *_long_runs(text, normal, template, sheet),
        *_whole_lines(text, normal, template, sheet),
        *_filled_forms(text, normal, template),
    ]
    spans = [normal.span(first, last) for first, last in union(found)]
    return [(start, closing.end() if (closing := _CLOSING.match(text, end)) else end) for start, end in spans]


def _parts(pattern: re.Pattern[str], text: str, normal: Normalised) -> Iterator[Span]:
    """The letter ranges of a pattern's matches."""
    return (letters for part in pattern.finditer(text) if (letters := normal.letters(*part.span()))[0] < letters[1])


def _long_runs(text: str, normal: Normalised, template: str, sheet: Normalised) -> Iterator[Span]:
    breaks = [first for first, _ in _parts(_LINE, template, sheet)] + [len(sheet)]
    for run in shared_runs(text, template):
        first, last = normal.letters(run["start"], run["end"])
        low, high = sheet.letters(run["source_start"], run["source_end"])
        head, end = breaks[bisect_left(breaks, low)] - low, bisect_left(breaks, high)
        tail = 0 if breaks[end] == high else high - breaks[end - 1]
        yield first + head * (head <= _OVERHANG), last - tail * (tail <= _OVERHANG)


def _whole_lines(text: str, normal: Normalised, template: str, sheet: Normalised) -> Iterator[Span]:
    """Lines, cells and sentences that the sheet has too."""
    patterns = (_LINE, _SENTENCE)
    known = {sheet.text[first:last] for pattern in patterns for first, last in _parts(pattern, template, sheet)}
    return (
        span for pattern in patterns for span in _parts(pattern, text, normal) if normal.text[slice(*span)] in known
    )


def _filled_forms(text: str, normal: Normalised, template: str) -> Iterator[Span]:
    """The printed parts of lines such as "Name: ____ Class: ____" once they are filled in."""
    forms: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    for line in _LINE.finditer(template):
        labels = tuple(label for piece in _BLANK.split(line[0]) if (label := normalise(piece).text))
        if labels and _BLANK.search(line[0].lstrip()):
            forms[labels[0]].add(labels)
    lengths = sorted({len(label) for label in forms})
    for first, last in _parts(_LINE, text, normal):
        openings = (normal.text[first : first + length] for length in lengths if length <= last - first)
        for labels in (labels for opening in openings for labels in forms.get(opening, ())):
            spans = _in_order(normal, labels, first, last)
            if len(spans) > 1 or _is_label(text, normal, spans[0]):
                yield from spans


def _is_label(text: str, normal: Normalised, letters: Span) -> bool:
    """Whether a line's opening is set off from what follows, or is too long to be there by chance."""
    end, words = normal.span(*letters)[1], int(normal.word_starts[slice(*letters)].sum())
    spaced_han = text[end : end + 1] == " " and not text[end - 1].isascii()
    return words >= _SHORTEST_FORM or spaced_han or bool(_SET_OFF.match(text, end))


def _in_order(normal: Normalised, labels: tuple[str, ...], first: int, last: int) -> list[Span]:
    """Where the labels lie in the line: all of them in order, or else the first alone."""
    spans: list[Span] = []
    for label in labels:
        at = normal.text.find(label, first, last)
        if at < 0:
            return spans[:1]
        first = at + len(label)
        spans.append((at, first))
    return spans
