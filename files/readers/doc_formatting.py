"""Formatting in Word's binary format: property modifiers ("sprms"), styles, and the pages that hold them.

Names of structures are those of Microsoft's specification [MS-DOC].
"""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from files.readers.draft import WHITE, Colour, Look

Properties = dict[int, bytes]

DELETED, _VANISH, _SIZE, _SCALE, _SCRIPT, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A43, 0x4852, 0x2A48, 0x4A30
_COLOUR, _OLD_COLOUR, _HIGHLIGHT, _RUN_SHADING, _OLD_RUN_SHADING = 0x6870, 0x2A42, 0x2A0C, 0xCA71, 0x4866
IN_TABLE, ROW_END, INNER_ROW_END, _OUTLINE_LEVEL = 0x2416, 0x2417, 0x244C, 0x2640
_PARAGRAPH_SHADING, _OLD_PARAGRAPH_SHADING, _TABLE_DEFINITION = 0xC64D, 0x442D, 0xD608
_CELL_SHADING, _OLD_CELL_SHADING, STORED_ELSEWHERE = 0xD612, 0xD609, 0x6646
_PICTURE, _PICTURE_HEADER = 0x6A03, 0x44
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE = 512
_OLD_WHITE = 8


@dataclass(frozen=True)
class Style:
    run: Properties = field(default_factory=dict)
    paragraph: Properties = field(default_factory=dict)


def number(data: bytes, offset: int, size: int = 2) -> int:
    return int.from_bytes(data[offset : offset + size], "little")


def positions(table: bytes, item_size: int) -> tuple[tuple[int, ...], list[bytes]]:
    """A PLC: n + 1 positions, then the n items that lie between them."""
    if len(table) < 4:
        return (), []
    count = (len(table) - 4) // (4 + item_size)
    first = 4 * (count + 1)
    items = [table[first + i * item_size : first + (i + 1) * item_size] for i in range(count)]
    return struct.unpack_from(f"<{count + 1}I", table), items


def properties(modifiers: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(modifiers):
        code = number(modifiers, at)
        at += 2
        if code == _TABLE_DEFINITION:
            size, at = max(number(modifiers, at) - 1, 0), at + 2
        elif not (size := _OPERAND_SIZES[code >> 13]):
            size, at = modifiers[at], at + 1
        found[code] = modifiers[at : at + size]
        at += size
    return found


class Runs:
    """The stretches of the file that share their character, or paragraph, modifiers."""

    def __init__(self, stream: bytes, index: bytes, *, paragraphs: bool) -> None:
        self._ends: list[int] = []
        self._modifiers: list[bytes] = []
        for item in positions(index, 4)[1]:
            start = (number(item, 0, 4) & 0x3FFFFF) * _PAGE
            page = stream[start : start + _PAGE]
            count = page[-1]
            self._ends += struct.unpack_from(f"<{count}I", page, 4)
            offsets = page[4 * (count + 1) :: 13 if paragraphs else 1][:count]
            self._modifiers += (_stored(page, 2 * offset, paragraphs=paragraphs) for offset in offsets)

    def at(self, offset: int) -> bytes:
        index = bisect_right(self._ends, offset)
        return self._modifiers[index] if index < len(self._modifiers) else b""

    def between(self, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
        index = bisect_right(self._ends, start)
        while start < end and index < len(self._ends):
            if (stop := min(self._ends[index], end)) > start:
                yield start, stop, self._modifiers[index]
                start = stop
            index += 1
        if start < end:
            yield start, end, b""


class Styles:
    def __init__(self, sheet: bytes) -> None:
        self._header_size = number(sheet, 4)
        self._definitions = []
        at = 2 + number(sheet, 0)
        for _ in range(number(sheet, 2)):
            size = number(sheet, at)
            self._definitions.append(sheet[at + 2 : at + 2 + size])
            at += 2 + size + size % 2
        self._resolved: dict[int, Style] = {}

    def paragraph(self, modifiers: bytes) -> Style:
        style = self._numbered(number(modifiers, 0))
        return Style(style.run, style.paragraph | properties(modifiers[2:]))

    def look(self, direct: Properties, paragraph: Style, background: Colour | None) -> Look:
        inherited = paragraph.run
        if _CHARACTER_STYLE in direct:
            inherited = inherited | self._numbered(number(direct[_CHARACTER_STYLE], 0)).run
        run = inherited | direct
        shaded = _is_shaded(run, _RUN_SHADING, _OLD_RUN_SHADING) or _first(run, _HIGHLIGHT) not in (0, _OLD_WHITE)
        shaded = shaded or _is_shaded(paragraph.paragraph, _PARAGRAPH_SHADING, _OLD_PARAGRAPH_SHADING)
        return Look(
            hidden=toggled(direct, _VANISH, inherited=toggled(inherited, _VANISH)),
            colour=_text_colour(run),
            background=None if shaded else background,
            points=0 if 0 < number(run.get(_SCALE, b""), 0) < 20 else (number(run.get(_SIZE, b""), 0) or 20) / 2,
            superscript=_first(run, _SCRIPT) == 1,
        )

    def _numbered(self, index: int) -> Style:
        if index not in self._resolved:
            self._resolved[index] = Style()  # ends a loop of styles based on each other
            if index < len(self._definitions) and self._definitions[index]:
                self._resolved[index] = self._resolve(self._definitions[index])
        return self._resolved[index]

    def _resolve(self, definition: bytes) -> Style:
        built_in, kind = number(definition, 0) & 0xFFF, number(definition, 2) & 0xF
        base = self._numbered(number(definition, 2) >> 4)
        at = self._header_size + 2 * number(definition, self._header_size) + 4  # past the name
        paragraph = {_OUTLINE_LEVEL: bytes([built_in - 1])} if 1 <= built_in <= 9 else {}
        if kind == 1:
            size = number(definition, at)
            paragraph |= properties(definition[at + 4 : at + 2 + size])
            at += 2 + size + size % 2
        run = properties(definition[at + 2 : at + 2 + number(definition, at)])
        return Style(base.run | run, base.paragraph | paragraph)


def toggled(run: Properties, code: int, *, inherited: bool = False) -> bool:
    return {0: False, 1: True, 0x81: not inherited}.get(_first(run, code), inherited) if code in run else inherited


def outline_level(style: Style) -> int | None:
    level = style.paragraph.get(_OUTLINE_LEVEL, b"\x09")
    return level[0] + 1 if level and level[0] < 9 else None


def picture_size(run: Properties, pictures: bytes) -> tuple[float, float]:
    """In points. A PICF gives the natural size in twentieths of a point, and the scale in thousandths."""
    at = number(run.get(_PICTURE, b""), 0, 4)
    if _PICTURE not in run or number(pictures, at + 4) != _PICTURE_HEADER:
        return 0, 0
    width, height, across, down = (number(pictures, at + offset) for offset in (28, 30, 32, 34))
    return width * across / 20_000, height * down / 20_000


def row_may_be_shaded(row: Properties) -> bool:
    return STORED_ELSEWHERE in row or _is_shaded(row, _CELL_SHADING, _OLD_CELL_SHADING)


def _stored(page: bytes, at: int, *, paragraphs: bool) -> bytes:
    if not at:
        return b""
    if not paragraphs:
        return page[at + 1 : at + 1 + page[at]]
    return page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]


def _first(found: Properties, code: int) -> int:
    return number(found.get(code, b""), 0, 1)


def _colour(reference: bytes) -> Colour | None:
    """A COLORREF: red, green, blue, and a byte that marks the automatic colour."""
    return (reference[0], reference[1], reference[2]) if len(reference) == 4 and reference[3] != 0xFF else None


def _text_colour(run: Properties) -> Colour | None:
    if _COLOUR in run:
        return _colour(run[_COLOUR])
    return WHITE if _first(run, _OLD_COLOUR) == _OLD_WHITE else None


def _is_shaded(found: Properties, code: int, old_code: int) -> bool:
    """Whether any shade in the list, of ten bytes each or of two in the old form, is other than white."""
    if shades := found.get(code):
        return any(
            _colour(shades[at + 4 : at + 8]) not in (None, WHITE) or number(shades, at + 8) not in (0, 0xFFFF)
            for at in range(0, len(shades), 10)
        )
    old = [number(found[old_code], at) for at in range(0, len(found.get(old_code, b"")), 2)]
    return any(shade != 0xFFFF and shade >> 5 not in (0, _OLD_WHITE) for shade in old)
