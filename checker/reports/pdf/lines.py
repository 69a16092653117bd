"""Breaks text into lines, in time that grows only with its length."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from checker.reports.pdf.font import UNSEEN, font

_NEVER_FIRST = frozenset("，。、；：！？）》」』】〕〉”’％…,.;:!?)]}%")
_NEVER_LAST = frozenset("（《「『【〔〈“‘([{")
_LONGEST_WORD = 24
_BLANK = " \u3000" + UNSEEN
# The font's curly quotes are as wide as a Han character, which would tear an English sentence apart.
_LATIN_QUOTE = re.compile(r"(?<=[ -~])[‘’“”](?![^\s -~])|(?<![^\s])[‘“](?=[A-Za-z])")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True, slots=True)
class Line:
    """`spacing` goes after each character to fill the width. `last` is true at the end of a paragraph."""

    start: int
    end: int
    spacing: float
    last: bool


class Text:
    """Text at a size, with one drawable character for each of the original's, so that offsets hold."""

    def __init__(self, text: str, size: float) -> None:
        self.drawn = _LATIN_QUOTE.sub(lambda quote: quote[0].translate(_STRAIGHT), text).translate(font())
        self.size = size
        self._before = list(accumulate(map(font().widths.__getitem__, self.drawn), initial=0.0))

    def width(self, start: int = 0, end: int = -1) -> float:
        return (self._before[end] - self._before[start]) * self.size

    def lines(self, width: float) -> Iterator[Line]:
        """Empty paragraphs give none."""
        for paragraph in re.finditer(r"[^\n]+", self.drawn):
            start, stop = paragraph.start(), paragraph.start() + len(paragraph[0].rstrip(_BLANK))
            while start < stop:
                end = self._break(start, stop, width)
                yield Line(start, end, 0 if end == stop else self._spacing(start, end, width), end == stop)
                start = end

    def fitting(self, width: float) -> str:
        """As much as fits on one line, with an ellipsis for the rest."""
        if self.width() <= width:
            return self.drawn
        return self.drawn[: max(bisect_right(self._before, width / self.size - 1) - 1, 0)] + "…"

    def _break(self, start: int, stop: int, width: float) -> int:
        text = self.drawn
        most = bisect_right(self._before, self._before[start] + width / self.size + 1e-6, start, stop + 1) - 1
        most = max(most, start + 1)
        if most == stop:
            return stop
        if text[most] == " ":
            return most + 1
        for at in range(most, max(start, most - _LONGEST_WORD), -1):
            before, after = text[at - 1], text[at]
            if (before in " -/" or max(before, after) >= "⺀") and not (after in _NEVER_FIRST or before in _NEVER_LAST):
                return at
        return most

    def _spacing(self, start: int, end: int, width: float) -> float:
        end -= self.drawn[end - 1] == " "
        spacing = (width - self.width(start, end)) / max(end - start - 1, 1)
        is_han = self.width(start, end) > 0.8 * self.size * (end - start)
        return spacing if is_han and 0 < spacing < 0.12 * self.size else 0
