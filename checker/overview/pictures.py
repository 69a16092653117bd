"""The geometry of the overview's pictures. Coordinates are whole numbers, which no locale writes differently."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from checker.overview.pairs import Document, Pair
from files.templatetags.display import percent

Point = tuple[int, int]

BANDS = 10
RING_MOST = 10  # Lines between more documents than this cannot be followed.
RING_WIDTH = 380
RADIUS = 60
GRID_MOST = 40  # Beyond this a row stands for several documents.
CELL = 15
GRID_MARGIN = 140
LABEL_COLUMNS = 16  # In Latin letters; a Han character takes two.


@dataclass(frozen=True)
class Bar:
    """Ratios above `low` and up to `high` percent. The first bar is for exactly none."""

    low: int
    high: int
    count: int
    height: int


@dataclass(frozen=True)
class Label:
    x: int
    y: int
    text: str
    anchor: str
    title: str


class Line(NamedTuple):
    start: Point
    end: Point
    level: int
    url: str
    title: str


class Cell(NamedTuple):
    x: int
    y: int
    level: int
    url: str
    title: str


@dataclass(frozen=True)
class Picture:
    """A ring has dots and lines. A grid has cells, in a square of `side` that begins at `left`."""

    width: int
    height: int
    labels: list[Label]
    dots: Sequence[Point] = ()
    lines: Sequence[Line] = ()
    cells: Sequence[Cell] = ()
    left: int = 0
    side: int = 0


def histogram(ratios: Iterable[float]) -> list[Bar]:
    counts = Counter(math.ceil(round(ratio * BANDS, 9)) for ratio in ratios)
    tallest, step = max(counts.values(), default=1), 100 // BANDS
    return [
        Bar(max(band - 1, 0) * step, band * step, counts[band], math.ceil(100 * counts[band] / tallest))
        for band in range(BANDS + 1)
    ]


def level(share: float) -> int:
    """One of four strengths, which the key explains."""
    return sum(share >= bound for bound in (0.25, 0.5, 0.75))


def draw(group: Sequence[Document], pairs: Sequence[Pair]) -> Picture:
    """`pairs` are those within the group, the most alike first."""
    return (_ring if len(group) <= RING_MOST else _grid)(group, pairs)


def _ring(group: Sequence[Document], pairs: Sequence[Pair]) -> Picture:
    height, first = (50, math.pi) if len(group) == 2 else (2 * RADIUS + 56, -math.pi / 2)
    places, labels = {}, []
    for at, document in enumerate(group):
        angle = first + 2 * math.pi * at / len(group)
        across, down = math.cos(angle), math.sin(angle)
        x, y = places[document.pk] = round(RING_WIDTH / 2 + RADIUS * across), round(height / 2 + RADIUS * down)
        anchor = "middle" if abs(across) < 0.1 else "start" if across > 0 else "end"
        text = shorten(document.label)
        labels.append(Label(round(x + 12 * across), round(y + 17 * down), text, anchor, document.name))
    names = {document.pk: document.label for document in group}
    lines = [
        Line(places[pair.first], places[pair.second], level(pair.share), pair.url, _title(pair, names))
        for pair in reversed(pairs)
    ]
    return Picture(RING_WIDTH, height, labels, list(places.values()), lines)


def _grid(group: Sequence[Document], pairs: Sequence[Pair]) -> Picture:
    """Where a cell stands for several pairs, it shows the most alike."""
    per_row = math.ceil(len(group) / GRID_MOST)
    row_of = {document.pk: at // per_row for at, document in enumerate(group)}
    highest: dict[Point, Pair] = {}
    for pair in pairs:
        row, column = row_of[pair.first], row_of[pair.second]
        if (row, column) not in highest or pair.share > highest[row, column].share:
            highest[row, column] = pair
        if pair.back and ((column, row) not in highest or pair.back > highest[column, row].share):
            highest[column, row] = pair.reversed
    names = {document.pk: document.label for document in group}
    cells = [
        Cell(GRID_MARGIN + column * CELL, row * CELL, level(pair.share), pair.url, _title(pair, names))
        for (row, column), pair in highest.items()
    ]
    rows = [group[at : at + per_row] for at in range(0, len(group), per_row)]
    labels = [
        Label(GRID_MARGIN - 6, at * CELL + CELL // 2, _row_label(row), "end", ", ".join(each.label for each in row))
        for at, row in enumerate(rows)
    ]
    side = len(rows) * CELL
    return Picture(GRID_MARGIN + side, side, labels, cells=cells, left=GRID_MARGIN, side=side)


def _title(pair: Pair, names: Mapping[int, str]) -> str:
    return f"{names[pair.first]} {percent(pair.share)} · {names[pair.second]} {percent(pair.back)}"


def _row_label(row: Sequence[Document]) -> str:
    return shorten(row[0].label) if len(row) == 1 else f"{shorten(row[0].label, LABEL_COLUMNS - 3)} +{len(row) - 1}"


def shorten(label: str, columns: int = LABEL_COLUMNS) -> str:
    """Cut from the middle, since the names of a class's files tend to differ at one end or the other."""

    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

    if width(label) <= columns:
        return label
    cuts = (
        f"{label[: kept // 2]}…{label[-(kept - kept // 2) :]}" for kept in range(min(columns, len(label) - 1), 0, -1)
    )
    return next(cut for cut in cuts if width(cut) <= columns)
