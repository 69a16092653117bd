"""Word's XML formats (.docx, .dotx, .docm, Strict), read as shown with all changes accepted."""

import posixpath
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from files.readers import refusals
from files.readers.docx_styles import Style, Styles, W, shade, value
from files.readers.draft import WHITE, Colour, Draft, Look, indistinct, parse_colour
from files.readers.fields import Fields, shown_by_code
from files.readers.packages import Element, Package

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_EXTENT = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}extent"
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

_PARAGRAPH, _RUN, _TEXT, _RUN_PROPERTIES, _TEXT_BOX = (W + name for name in ("p", "r", "t", "rPr", "txbxContent"))
_SKIPPED = {
    W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "tblPr", "tcPr", "sectPr", "rt")
}
_CHARACTERS = {W + "tab": "\t", W + "ptab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_NOTE_REFERENCES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_SHAPES = {W + "drawing", W + "pict", W + "object"}
_UNITS_A_POINT = 12_700
_OLD_EXTENT = re.compile(r"\bwidth:([\d.]+)pt;\s*height:([\d.]+)pt")
# Less than any legible character takes, so that only a box that holds far more than it shows is taken to hide text.
_SQUARE_POINTS_A_CHARACTER = 20


def read(data: bytes, draft: Draft, embed: Callable[[bytes, Draft], None]) -> None:
    """`embed` reads a document of any format that this one includes whole."""
    Walk(Package(data), draft, embed).document()


class Walk:
    """One pass over a document. `placed` lists each `w:t` that was kept, with the offset of its text."""

    def __init__(self, package: Package, draft: Draft, embed: Callable[[bytes, Draft], None] | None = None) -> None:
        self.package = package
        self.draft = draft
        self.embed = embed
        self.main_part = next((part for kind, part in self._relations("").values() if kind == "officeDocument"), "")
        self.root = package.xml(self.main_part or "word/document.xml")
        self.relations = self._relations(self.main_part or "word/document.xml")
        self.styles = Styles(self._related("styles"))
        self.placed: list[tuple[int, Element]] = []
        self._notes: dict[tuple[str, str | None], None] = {}
        self._fields = Fields(draft)
        self._shapes: list[Element] = []

    def document(self) -> None:
        if (body := self.root.find(W + "body")) is None:
            raise refusals.damaged()
        background = self._page_colour()
        self._blocks(body, background)
        if self._notes:
            self._read_notes(background)

    def _page_colour(self) -> Colour:
        page = self.root.find(W + "background")
        if page is None or (settings := self._related("settings")) is None:
            return WHITE
        return (
            settings.find(W + "displayBackgroundShape") is not None and parse_colour(page.get(W + "color"))
        ) or WHITE

    def _read_notes(self, background: Colour) -> None:
        """Only notes that the text refers to are shown, so only they are read."""
        self.draft.begin_notes()
        roots = {kind: self._related(kind + "s") for kind in _NOTE_REFERENCES.values()}
        notes = {(kind, note.get(W + "id")): note for kind, root in roots.items() if root is not None for note in root}
        for key in [key for key in self._notes if key in notes]:
            self._blocks(notes[key], background)

    def _blocks(self, parent: Element, background: Colour | None) -> None:
        for child in parent:
            tag = child.tag
            if tag == _PARAGRAPH:
                self._paragraph(child, background)
            elif tag == W + "tbl":
                shaded = self.styles.named(value(child.find(W + "tblPr"), "tblStyle")).shaded
                self._blocks(child, shade(child.find(f"{W}tblPr/{W}shd")) or (None if shaded else background))
            elif tag == W + "tc":
                self._blocks(child, shade(child.find(f"{W}tcPr/{W}shd")) or background)
                self.draft.end_paragraph()
            elif tag == W + "altChunk":
                self._chunk(child)
            elif tag == _ALTERNATIVES:
                self._blocks(_chosen(child), background)
            elif tag not in _SKIPPED and not (tag == W + "tr" and child.find(f"{W}trPr/{W}del") is not None):
                self._blocks(child, background)

    def _paragraph(self, paragraph: Element, background: Colour | None) -> None:
        properties = paragraph.find(W + "pPr")
        style = self.styles.paragraph(properties)
        self._inline(paragraph, style, background)
        self._fields.end_paragraph()
        shapes, self._shapes = self._shapes, []
        joins_next = properties is not None and properties.find(f"{W}rPr/{W}del") is not None
        if shapes or not joins_next:
            self.draft.end_paragraph(style.level, quoted=style.quoted)
        # Boxes follow the paragraph they are anchored in, so that they split none of its sentences.
        if shapes:
            behind = None if any(map(_is_painted, shapes)) else background
            for shape in shapes:
                self._shape(shape, behind)

    def _inline(self, parent: Element, style: Style, background: Colour | None) -> None:
        for child in parent:
            tag = child.tag
            if tag == _RUN or tag == _MATH + "r":
                look = self.styles.look(child.find(_RUN_PROPERTIES), style, background)
                self._run(child, look, style, background)
            elif tag == _ALTERNATIVES:
                self._inline(_chosen(child), style, background)
            elif tag == W + "fldSimple" and not len(child):
                self.draft.add(shown_by_code(child.get(W + "instr", "")))
            elif tag not in _SKIPPED:
                self._inline(child, style, background)

    def _run(self, run: Element, look: Look, style: Style, background: Colour | None) -> None:
        for child in run:
            tag = child.tag
            if tag == W + "fldChar":
                self._field(child.get(W + "fldCharType"), look)
            elif self._fields.in_code:
                self._fields.add_code(child.text or "")
            elif tag == _TEXT or tag == _MATH + "t":
                self._text(child, look)
            elif tag in _CHARACTERS:
                self.draft.add("" if look.hidden else _CHARACTERS[tag])
            elif tag in _NOTE_REFERENCES and not look.hidden:
                self._notes[_NOTE_REFERENCES[tag], child.get(W + "id")] = None
                self.draft.mark_note()
            elif tag in _SHAPES:
                self._shapes.append(child)
            elif tag == _ALTERNATIVES:
                self._run(_chosen(child), look, style, background)
            elif tag == W + "ruby":
                self._inline(child, style, background)

    def _text(self, element: Element, look: Look) -> None:
        text, before = element.text or "", self.draft.length
        self.draft.add(text, look)
        if self.draft.length > before:
            self.placed.append((self.draft.length - len(text), element))

    def _field(self, mark: str | None, look: Look) -> None:
        if mark == "begin":
            self._fields.begin()
        elif mark == "separate":
            self._fields.separate()
        else:
            self._fields.end(look)

    def _shape(self, shape: Element, background: Colour | None) -> None:
        size, boxes = _size(shape), list(_boxes(shape))
        if size and shape.tag != W + "object" and _holds(shape, "blip", "imagedata"):
            self.draft.add_picture(*size)
        text = "".join(run.text or "" for box in boxes for run in box.iter(_TEXT))
        if size and len(text) > max(100, size[0] * size[1] / _SQUARE_POINTS_A_CHARACTER) and not _grows(shape):
            self.draft.add(text, Look(hidden=True))
            return
        for box in boxes:
            self._blocks(box, background)
            self.draft.end_paragraph()

    def _chunk(self, chunk: Element) -> None:
        if self.embed and (relation := self.relations.get(chunk.get(_RELATION_ID, ""))):
            self.embed(self.package.read(relation[1]), self.draft)

    def _related(self, kind: str) -> Element | None:
        parts = (part for relation, part in self.relations.values() if relation == kind and part in self.package)
        return next(map(self.package.xml, parts), None)

    def _relations(self, part: str) -> dict[str, tuple[str, str]]:
        """Id -> the kind of relation and the part it leads to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", name + ".rels")
        return {
            relation.get("Id", ""): (
                relation.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(relation.get("Target", "")))).lstrip("/"),
            )
            for relation in (self.package.xml(listing) if listing in self.package else ())
            if relation.get("TargetMode") != "External"
        }


def _chosen(alternatives: Element) -> Element:
    """Word writes the same content for new and for old readers. One of them is read."""
    return alternatives[0] if len(alternatives) else alternatives


def _is_painted(shape: Element) -> bool:
    """Whether the shape puts colour on the page, against which white text could be seen."""
    for element in shape.iter():
        name = str(element.tag).rpartition("}")[2]
        if name in ("blip", "imagedata", "gradFill"):
            return True
        if name == "spPr" and (fill := element.find(_DRAWING + "solidFill/*")) is not None and not _is_white(fill):
            return True
        if name == "fillRef" and element.get("idx") != "0":
            return True
        if (legacy := element.get("fillcolor")) and not legacy.lower().startswith(("white", "#fff")):
            return True
    return False


def _is_white(fill: Element) -> bool:
    name = fill.get("val")
    colour = WHITE if name in ("bg1", "lt1", "white", "window") else parse_colour(name)
    return len(fill) == 0 and colour is not None and indistinct(colour, WHITE)


def _boxes(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == _TEXT_BOX:
            yield child
        else:
            yield from _boxes(_chosen(child) if child.tag == _ALTERNATIVES else child)


def _size(shape: Element) -> tuple[float, float] | None:
    """Width and height in points."""
    if (extent := shape.find("*/" + _EXTENT)) is not None:
        return float(extent.get("cx", 0)) / _UNITS_A_POINT, float(extent.get("cy", 0)) / _UNITS_A_POINT
    old = _OLD_EXTENT.search(";".join(child.get("style", "") for child in shape))
    return (float(old[1]), float(old[2])) if old else None


def _grows(shape: Element) -> bool:
    """Whether its boxes make room for their text."""
    return _holds(shape, "spAutoFit") or any("fit-shape-to-text:t" in each.get("style", "") for each in shape.iter())


def _holds(shape: Element, *names: str) -> bool:
    return next(shape.iter(*("{*}" + name for name in names)), None) is not None
