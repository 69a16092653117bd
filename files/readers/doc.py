"""Word 97-2003's binary format, which Kingsoft's .wps shares. Read as shown, with all changes accepted.

The libraries that read it drop hidden text without a word and know nothing of shading, so they cannot give the flags.
"""

import io
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import olefile

from files.readers import doc_formatting as formatting
from files.readers import limits, refusals
from files.readers.doc_formatting import number, positions
from files.readers.draft import WHITE, Colour, Draft, Look, join_surrogates
from files.readers.fields import Fields

_FOREIGN_STREAMS = {
    "Workbook": "Excel",
    "Book": "Excel",
    "PowerPoint Document": "PowerPoint",
    "CONTENTS": "Microsoft Works",
    "MN0": "Microsoft Works",
    "MatOST": "Microsoft Works",
    "__properties_version1.0": "Outlook",
}
_ENCRYPTED, _SECOND_TABLE, _WORD_97 = 0x0100, 0x0200, 0xC0
# Places in the header's list of tables.
_STYLES, _RUN_PAGES, _PARAGRAPH_PAGES, _PIECES, _ANCHORS, _BOXES = 1, 12, 13, 33, 40, 56
_CONTROL = re.compile(r"([\x00-\x08\x0a-\x1f])")
_PARAGRAPH_END = re.compile(r"[\r\x07\x0c]")
_SHOWN = {"\x0b": "\n", "\x0e": "\n", "\x1e": "-"}


@dataclass
class _Paragraph:
    runs: list[tuple[int, str, bytes]]  # position in the text, text, modifiers
    style: formatting.Style
    background: Colour | None


def read(data: bytes, draft: Draft) -> None:
    container = olefile.OleFileIO(io.BytesIO(data))
    if container.exists("EncryptedPackage"):
        raise refusals.password_protected()
    if not container.exists("WordDocument"):
        known = (name for stream, name in _FOREIGN_STREAMS.items() if container.exists(stream))
        raise refusals.unsupported(next(known, "OLE"))
    stream = container.openstream("WordDocument").read()
    if number(stream, 10) & _ENCRYPTED:
        raise refusals.password_protected()
    if 0 < number(stream, 2) < _WORD_97:
        raise refusals.unsupported("Word 6/95")
    tables = container.openstream("1Table" if number(stream, 10) & _SECOND_TABLE else "0Table").read()
    pictures = container.openstream("Data").read() if container.exists("Data") else b""
    _Walk(stream, tables, pictures, draft).document()


class _Walk:
    def __init__(self, stream: bytes, tables: bytes, pictures: bytes, draft: Draft) -> None:
        self.stream, self.tables, self.pictures, self.draft = stream, tables, pictures, draft
        self.styles = formatting.Styles(self._table(_STYLES))
        self.runs = formatting.Runs(stream, self._table(_RUN_PAGES), paragraphs=False)
        self.paragraph_runs = formatting.Runs(stream, self._table(_PARAGRAPH_PAGES), paragraphs=True)
        self.piece_starts, self.pieces = self._pieces()
        self.fields = Fields(draft)
        # The text is stored as one story after another.
        lengths = [number(stream, 76 + 4 * index, 4) for index in range(7)]
        self.main, self.footnotes, _, _, _, self.endnotes, self.box_text = pairwise(accumulate(lengths, initial=0))
        if sum(lengths) > 10 * limits.MAX_CHARACTERS:
            raise refusals.too_long()
        if not self.pieces or self.piece_starts[-1] < lengths[0]:
            raise refusals.damaged()
        self.boxes = self._boxes_by_anchor()

    def document(self) -> None:
        self._story(*self.main, WHITE)
        while self.boxes:
            self._read_boxes(next(iter(self.boxes)))
        if notes := [story for story in (self.footnotes, self.endnotes) if story[0] < story[1]]:
            marks = len(self.draft.note_marks)
            self.draft.begin_notes()
            for story in notes:
                self._story(*story, WHITE)
            del self.draft.note_marks[marks:]  # each note repeats its own mark

    def _story(self, start: int, end: int, background: Colour | None) -> None:
        paragraphs = list(self._paragraphs(start, end, background))
        _shade_tables(paragraphs)
        for paragraph in paragraphs:
            anchors = []
            deleted = False
            for position, text, modifiers in paragraph.runs:
                direct = formatting.properties(modifiers)
                if not (deleted := formatting.toggled(direct, formatting.DELETED)):
                    self._run(text, self.styles.look(direct, paragraph.style, paragraph.background))
                    if text.startswith("\x01") and not self.fields.in_code:
                        self.draft.add_picture(*formatting.picture_size(direct, self.pictures))
                    anchors += [position + mark.start() for mark in re.finditer("\x08", text)]
            self.fields.end_paragraph()
            if anchors or not deleted:
                self.draft.end_paragraph(formatting.outline_level(paragraph.style))
            for anchor in anchors:
                self._read_boxes(anchor)
        self.draft.end_paragraph()

    def _read_boxes(self, anchor: int) -> None:
        for start, end in self.boxes.pop(anchor, ()):
            self._story(start, end, None)

    def _run(self, text: str, look: Look) -> None:
        for part in _CONTROL.split(text):
            if part == "\x13":
                self.fields.begin()
            elif part == "\x14":
                self.fields.separate()
            elif part == "\x15":
                self.fields.end(look)
            elif self.fields.in_code:
                self.fields.add_code(part)
            elif part == "\x02":
                self.draft.mark_note()
            else:
                self.draft.add(_SHOWN.get(part, "") if _CONTROL.match(part) else part, look)

    def _paragraphs(self, start: int, end: int, background: Colour | None) -> Iterator[_Paragraph]:
        runs = []
        for position, offset, width, text, modifiers in self._stretches(start, end):
            taken = 0
            for mark in _PARAGRAPH_END.finditer(text):
                runs.append((position + taken, join_surrogates(text[taken : mark.end()]), modifiers))
                style = self.styles.paragraph(self.paragraph_runs.at(offset + width * mark.start()))
                yield _Paragraph(runs, style, background)
                runs, taken = [], mark.end()
            runs.append((position + taken, join_surrogates(text[taken:]), modifiers))
        yield _Paragraph(runs, formatting.Style(), background)

    def _stretches(self, start: int, end: int) -> Iterator[tuple[int, int, int, str, bytes]]:
        """Position in the text, offset in the stream, bytes per character, text and modifiers of each run."""
        for index in range(max(bisect_right(self.piece_starts, start) - 1, 0), len(self.pieces)):
            if self.piece_starts[index] >= end:
                return
            stored = number(self.pieces[index], 2, 4)
            width, base = (1, (stored & 0x3FFFFFFF) // 2) if stored & 0x40000000 else (2, stored)
            origin = base - width * self.piece_starts[index]
            first, last = max(start, self.piece_starts[index]), min(end, self.piece_starts[index + 1])
            if origin + width * last > len(self.stream):
                raise refusals.damaged()
            for left, right, modifiers in self.runs.between(origin + width * first, origin + width * last):
                yield (left - origin) // width, left, width, _characters(self.stream[left:right], width), modifiers

    def _table(self, index: int) -> bytes:
        start = number(self.stream, 154 + 8 * index, 4)
        return self.tables[start : start + number(self.stream, 158 + 8 * index, 4)]

    def _pieces(self) -> tuple[tuple[int, ...], list[bytes]]:
        table, at = self._table(_PIECES), 0
        while table[at] == 1:  # modifiers of fast saves come first
            at += 3 + number(table, at + 1)
        return positions(table[at + 5 : at + 5 + number(table, at + 1, 4)], 8)

    def _boxes_by_anchor(self) -> dict[int, list[tuple[int, int]]]:
        """A box inside a group has no anchor of its own, and takes that of the nearest shape numbered before it."""
        places, shapes = positions(self._table(_ANCHORS), 26)
        anchors = sorted((number(shape, 0, 4), place) for shape, place in zip(shapes, places, strict=False))
        starts, boxes = positions(self._table(_BOXES), 22)
        found = defaultdict(list)
        for (start, end), box in zip(pairwise(starts), boxes[:-1], strict=False):
            nearest = bisect_right(anchors, number(box, 14, 4), key=lambda anchor: anchor[0]) - 1
            offset, limit = self.box_text
            found[anchors[nearest][1] if nearest >= 0 else -1].append((offset + start, min(offset + end, limit)))
        return found


def _characters(stored: bytes, width: int) -> str:
    """One character for each stored unit, so that positions hold: a surrogate pair stays two."""
    if width == 1:
        return stored.decode("cp1252", errors="replace")
    text = stored.decode("utf-16-le", errors="replace")
    return text if 2 * len(text) == len(stored) else "".join(map(chr, memoryview(stored[: len(stored) & ~1]).cast("H")))


def _shade_tables(paragraphs: list[_Paragraph]) -> None:
    """The shades of a row's cells are stored with the mark that ends the row."""
    shaded = False
    for paragraph in reversed(paragraphs):
        found = paragraph.style.paragraph
        if formatting.ROW_END in found:
            shaded = formatting.row_may_be_shaded(found)
        elif formatting.INNER_ROW_END in found or formatting.STORED_ELSEWHERE in found:
            shaded = shaded or formatting.row_may_be_shaded(found)
        if shaded and formatting.IN_TABLE in found:
            paragraph.background = None
