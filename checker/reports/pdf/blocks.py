"""Headings, paragraphs, tables and marked text, which flow down the pages."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from checker.engine.findings import Span
from checker.reports.edition import Run
from checker.reports.palette import ACCENT, INK, LINE, LOOKS, MUTED, PAPER
from checker.reports.pdf.font import UNSEEN
from checker.reports.pdf.lines import Line, Text
from checker.reports.pdf.paper import LEFT, RIGHT, WIDTH, Paper
from checker.reports.wording import LOOKS as LOOK_LABELS

SMALL = 8.5
_ROW, _PAD = 12.5, 5


@dataclass(frozen=True)
class Bar:
    """A table cell that shows a share."""

    share: float
    colour: str = ACCENT


@dataclass(frozen=True)
class Column:
    head: str
    share: float
    right: bool = False
    colour: str = INK


class Marked:
    """Text whose runs, which tile it, are tinted and underlined."""

    def __init__(self, text: str, size: float, runs: Sequence[Run] = ()) -> None:
        self.text = Text(text, size)
        self.runs = runs or [Run(0, len(text))]
        self._ends = [run.end for run in self.runs]

    @classmethod
    def differing(cls, text: str, size: float, spans: Iterable[Span]) -> "Marked":
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        return cls(text, size, [Run(edges[n], edges[n + 1], "different" * (n % 2)) for n in range(len(edges) - 1)])

    def runs_in(self, line: Line) -> Sequence[Run]:
        return self.runs[bisect_right(self._ends, line.start) : bisect_right(self._ends, line.end - 1) + 1]

    def draw(self, paper: Paper, line: Line, x: float, y: float, *, bold: bool = False) -> None:
        size, pieces = self.text.size, list[tuple[float, str, str]]()
        for run in self.runs_in(line):
            start, end, look = max(run.start, line.start), min(run.end, line.end), LOOKS[run.look]
            drawn = self.text.drawn[start:end]
            width = self.text.width(start, end) + line.spacing * (len(drawn) - drawn.count(UNSEEN))
            if look.tint:
                paper.box(x, y - 0.98 * size, width, 1.3 * size, look.tint)
            if look.rule:
                paper.rule(x, x + width, y + 0.3 * size, look.strong, look.rule)
            if pieces and pieces[-1][1] == look.ink:
                pieces[-1] = pieces[-1][0], look.ink, pieces[-1][2] + drawn
            else:
                pieces.append((x, look.ink, drawn))
            x += width
        for left, ink, drawn in pieces:
            paper.glyphs(left, y, drawn, size, ink, spacing=line.spacing, bold=bold)


def heading(paper: Paper, title: str) -> None:
    paper.y += 16
    paper.need(80)
    paper.bookmark(title)
    paper.box(LEFT, paper.y + 1, 3, 12, ACCENT)
    paper.write(LEFT + 9, paper.y + 11, title, 11.5, bold=True)
    paper.y += 21


def paragraph(
    paper: Paper, words: object, size: float = SMALL, colour: str = MUTED, *, width: float = WIDTH, bold: bool = False
) -> None:
    text = Text(str(words), size)
    for line in text.lines(width):
        paper.need(1.5 * size)
        paper.glyphs(LEFT, paper.y + size, text.drawn[line.start : line.end], size, colour, bold=bold)
        paper.y += 1.5 * size


def notice(paper: Paper, words: str, colour: str, tint: str) -> None:
    text = Text(words, SMALL)
    lines = list(text.lines(WIDTH - 20))
    height = len(lines) * _ROW + 10
    paper.need(height)
    paper.box(LEFT, paper.y, WIDTH, height, tint)
    paper.box(LEFT, paper.y, 2, height, colour)
    for at, line in enumerate(lines):
        paper.glyphs(LEFT + 10, paper.y + 14.2 + at * _ROW, text.drawn[line.start : line.end], SMALL, colour)
    paper.y += height + 6


def sample(paper: Paper, x: float, y: float, look: str, label: object = "") -> float:
    """A label in a look of the marked text. Gives its width."""
    words = str(label or LOOK_LABELS[look])
    marked = Marked(words, SMALL, [Run(0, len(words), look)])
    marked.draw(paper, Line(0, len(words), 0, True), x, y)
    return marked.text.width()


def legend(paper: Paper, looks: Iterable[str]) -> None:
    x = LEFT
    for look in looks:
        x += sample(paper, x, paper.y + 10, look) + 12
    paper.y += 20


def table(paper: Paper, columns: Sequence[Column], rows: Iterable[Sequence[str | Bar]]) -> None:
    """Rows break across pages, and the heads, if there are any, are repeated."""
    lefts = [LEFT + WIDTH * sum(column.share for column in columns[:at]) for at in range(len(columns))]

    def heads() -> None:
        if any(column.head for column in columns):
            paper.box(LEFT, paper.y, WIDTH, 18, PAPER)
            for left, column in zip(lefts, columns, strict=True):
                room = WIDTH * column.share - 2 * _PAD
                x = left + _PAD + room * column.right
                paper.write(x, paper.y + 12, column.head, 8, MUTED, align=column.right, room=room + _PAD)
            paper.y += 18

    heads()
    for row in rows:
        cells = [_cell_lines(cell, WIDTH * column.share - 2 * _PAD) for cell, column in zip(row, columns, strict=True)]
        if paper.need(min(max(map(len, cells)), 6) * _ROW + 6):
            heads()
        paper.y += 3
        for parts in zip_longest(*cells):
            if paper.need(_ROW):
                heads()
            for left, column, part in zip(lefts, columns, parts, strict=True):
                _cell(paper, left + _PAD, column, part)
            paper.y += _ROW
        paper.y += 3
        paper.rule(LEFT, RIGHT, paper.y, LINE, weight=0.4)


def facts(paper: Paper, rows: Iterable[tuple[str, str]], share: float = 0.28) -> None:
    table(paper, [Column("", share, colour=MUTED), Column("", 1 - share)], rows)


def _cell_lines(cell: str | Bar, width: float) -> list[tuple[str, float] | Bar]:
    if isinstance(cell, Bar):
        return [cell]
    text = Text(cell, SMALL)
    return [(text.drawn[line.start : line.end], text.width(line.start, line.end)) for line in text.lines(width)]


def _cell(paper: Paper, x: float, column: Column, part: tuple[str, float] | Bar | None) -> None:
    room = WIDTH * column.share - 2 * _PAD
    if isinstance(part, Bar):
        paper.box(x, paper.y + 4, room, 4.5, "eceff2")
        paper.box(x, paper.y + 4, part.share and max(room * part.share, 0.6), 4.5, part.colour)
    elif part:
        paper.glyphs(x + (room - part[1]) * column.right, paper.y + 9.3, part[0], SMALL, column.colour)
