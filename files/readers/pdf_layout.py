"""From a PDF's lines to its paragraphs: running heads and page numbers go, footnotes move, wrapped lines rejoin."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from files.readers.lines import count_han
from files.readers.pdf_pages import SUPERSCRIPT, Line, Page

_ROMAN = r"(?:[ivx]{1,7}|[IVX]{1,7}|[Ⅰ-ⅿ]+)"
_PAGE_NUMBER = re.compile(
    rf"[-–—·\s(（\[]*(?:第|[Pp]age)?\s*(?:\d{{1,4}}|{_ROMAN})[-–—·\s)）\]页頁/,，]*(?:(?:共|of)?\s*\d{{1,4}}\s*[页頁]?)?"
)
_VARYING = re.compile(rf"\s|\d|\b{_ROMAN}\b")
_SENTENCE_END = re.compile(r"[。！？.!?．：:；;…][”’\"')）\]\d]*$")
_CONTENTS_ENTRY = re.compile(rf"[.…·．]\s?[.…·．]\s?[.…·．]\s*(?:\d+|{_ROMAN})$")
_REFERENCE_NUMBER = re.compile(r"[\[［]\d+[\]］]\s*[^\s，。,.;；\[]")
_ITEM = re.compile(r"[•●■◆▪\uf0a7-\uf0fc①-⑳]|[(（]?[\d一二三四五六七八九十]{1,2}[)）、]|\d+[.．]\s*\D|\d+(\.\d+)+\s")
_NOTE_NUMBER = re.compile(r"[①-⑳*†‡]|\d{1,3}")
_FIRST_WORD = re.compile(r"[!-~]*")


@dataclass(frozen=True)
class Body:
    """The type of the main text: its size, and the usual distance between its lines."""

    size: float
    pitch: float


def measure_body(pages: list[Page]) -> Body:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=12) or 12
    pitches = Counter(
        round(above.height - below.height)
        for page in pages
        for above, below in pairwise(page.lines)
        if abs(below.size - size) < 0.5 and size * 0.8 < above.height - below.height < size * 4
    )
    return Body(size, max(pitches, key=pitches.__getitem__, default=size * 1.5))


def drop_furniture(pages: list[Page], body: Body) -> None:
    """Remove running heads and feet, page numbers and watermarks."""
    bands: dict[tuple[bool, int], list[tuple[Page, Line]]] = defaultdict(list)
    for page in pages:
        for line in _marginal_lines(page, body):
            near_top = page.top - line.height < line.height - page.bottom
            distance = page.top - line.height if near_top else line.height - page.bottom
            bands[near_top, round(distance / 4)].append((page, line))
    slanted = Counter(line.text for page in pages for line in page.lines if line.slanted)
    dropped = {id(line) for band in bands.values() for line in _furniture(band, len(pages), body)}
    for page in pages:
        page.lines = [
            line
            for line in page.lines
            if id(line) not in dropped and not (line.slanted and line.text and slanted[line.text] >= len(pages) / 2)
        ]


def take_footnotes(page: Page, body: Body) -> list[Line]:
    """Remove and return the small print that ends the page, from the first number that the text above refers to."""
    first = len(page.lines)
    while first and page.lines[first - 1].size < 0.93 * body.size:
        first -= 1
    if first in (0, len(page.lines)):
        return []
    marks = set()
    for line in page.lines[:first]:
        marks.update(re.findall("[①-⑳]", line.text))
        marks.update(mark for text, look in line.runs if look is SUPERSCRIPT for mark in _NOTE_NUMBER.findall(text))
    for index in range(first, len(page.lines)):
        if (mark := _NOTE_NUMBER.match(page.lines[index].text)) and mark[0] in marks:
            page.lines, notes = page.lines[:index], page.lines[index:]
            return notes
    return []


def opens_note(line: Line) -> bool:
    return line.runs[0][1] is SUPERSCRIPT or "①" <= line.text[:1] <= "⑳"


def paragraph_starts(lines: list[Line], body: Body) -> Iterator[bool]:
    """For each line, whether it begins a paragraph. Concealed lines stay in the paragraph where they stand."""
    seen = [line for line in lines if line.text]
    starts = {}
    opening = True
    for index, line in enumerate(seen):
        neighbours = seen[max(index - 7, 0) : index + 6]
        opening = not index or not _continues(seen[index - 1], line, neighbours, body, opening=opening)
        starts[id(line)] = opening
    return (starts.get(id(line), False) for line in lines)


def _continues(above: Line, line: Line, neighbours: list[Line], body: Body, *, opening: bool) -> bool:
    """`opening` says that the line above is the first of its paragraph."""
    size = above.size
    drop = above.height - line.height
    if abs(line.size - size) > 0.12 * size or _CONTENTS_ENTRY.search(above.text[-24:]):
        return False
    ended = bool(_SENTENCE_END.search(above.text[-8:]))
    if drop > max(body.pitch, 1.2 * size) * (1.35 if ended else 2.2) or above.right - above.left < 10 * size:
        return False
    if not ended and " " in above.text and _is_table_row(above):
        return False
    # Its column's edge is that of the lines around it, leaving out those of another column or across two.
    edge = max(other.right for other in neighbours if abs(other.left - above.left) < 6 * size or other is above)
    edge = max(edge, line.right) if drop > 0 and line.left < above.left else edge
    word = _FIRST_WORD.match(line.text)
    room = edge - above.right - size * (0.55 * len(word[0] if word else "") + 1.5)
    # In another column or on another page, an indent is measured from the lines that follow.
    beside = (other.left for other in neighbours[-5:] if abs(other.left - line.left) < 4 * size)
    indent = line.left - (above.left if drop > 0 else min(beside, default=line.left))
    if _REFERENCE_NUMBER.match(line.text) and (ended or indent < -size / 2):
        return False
    if ended:
        hanging = opening and _REFERENCE_NUMBER.match(above.text)
        aligned = indent > -size / 2 if not opening else True
        indented = indent > size / 2 and not hanging
        return room <= 0 and aligned and not indented and not _ITEM.match(line.text)
    if indent > size / 2 or _ITEM.match(line.text):
        return room <= 0 and indent < 6 * size
    return room <= 0.25 * (edge - above.left)


def _is_table_row(line: Line) -> bool:
    """Cells reach the margin with far fewer characters than a full line has."""
    wide = count_han(line.text)
    return (wide + 0.6 * (len(line.text) - wide)) * line.size < 0.65 * (line.right - line.left)


def _marginal_lines(page: Page, body: Body) -> Iterator[Line]:
    """Up to three lines at the top and at the foot that stand clear of the rest."""
    lines = sorted((line for line in page.lines if line.text and line.upright), key=lambda line: line.height)
    margin = 0.16 * (page.top - page.bottom)
    for ordered, edge in ((lines, page.bottom), (lines[::-1], page.top)):
        outer = [line for line in ordered[:3] if abs(line.height - edge) < margin and line.size < 1.2 * body.size]
        for count in range(len(outer), 0, -1):
            gap = abs(ordered[count].height - ordered[count - 1].height) if count < len(ordered) else margin
            if gap > 1.25 * body.pitch or (gap > 2 and outer[count - 1].size < 0.95 * body.size):
                yield from outer[:count]
                break
        else:
            yield from (line for line in outer[:1] if _PAGE_NUMBER.fullmatch(line.text[:40]))


def _furniture(band: list[tuple[Page, Line]], page_count: int, body: Body) -> Iterator[Line]:
    """The band's repeated lines. Where they fill it, also the head of a chapter too short to repeat its own."""
    keys = ["" if _PAGE_NUMBER.fullmatch(line.text[:40]) else _VARYING.sub("", line.text) for _, line in band]
    counts = Counter(keys)
    repeated = sum(count for key, count in counts.items() if count > 1 or not key)
    running = repeated >= len(band) / 2 and repeated >= page_count / 5
    for (page, line), key in zip(band, keys, strict=True):
        outermost = min(page.top - line.height, line.height - page.bottom) < 0.075 * (page.top - page.bottom)
        lone = outermost and (line.size < 0.95 * body.size or not key) and len(key) < 60 and page_count <= 2
        if lone or (not key and outermost) or (running and (counts[key] > 1 or len(key) < 80)):
            yield line
