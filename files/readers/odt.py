"""OpenDocument text, read as shown with all changes accepted."""

import re
from dataclasses import replace

from files.readers import refusals
from files.readers.draft import PLAIN, Draft, Look, parse_colour
from files.readers.packages import Element, Package

_OFFICE, _TEXT, _TABLE, _STYLE, _DRAW, _FO, _SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "style", "drawing", "xsl-fo-compatible", "svg-compatible")
)
_SKIPPED = {
    _OFFICE + "annotation",
    _OFFICE + "forms",
    _TABLE + "covered-table-cell",
    *(_SVG + name for name in ("title", "desc")),
    *(_TEXT + name for name in ("tracked-changes", "ruby-text", "note-citation", "number", "script")),
}
_STYLE_NAMES = (_TEXT + "style-name", _TABLE + "style-name", _DRAW + "style-name")
_CHARACTERS = {_TEXT + "tab": "\t", _TEXT + "line-break": "\n", _TEXT + "s": " "}
_SPACES = re.compile(r"[ \t\r\n]+")


def read(data: bytes, draft: Draft) -> None:
    package = Package(data)
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise refusals.password_protected()
    content = package.xml("content.xml")
    if (body := content.find(f"{_OFFICE}body/{_OFFICE}text")) is None:
        raise refusals.unsupported("ODS/ODP")
    walk = _Walk(draft, [package.xml("styles.xml"), content] if "styles.xml" in package else [content])
    walk.blocks(body, PLAIN)
    if notes := walk.notes[:]:
        draft.begin_notes()
        for note in notes:
            walk.blocks(note, PLAIN)


class _Walk:
    def __init__(self, draft: Draft, roots: list[Element]) -> None:
        self.draft = draft
        self.styles = {style.get(_STYLE + "name"): style for root in roots for style in root.iter(_STYLE + "style")}
        self.notes: list[Element] = []
        self._looks: dict[tuple[str, Look], Look] = {}

    def blocks(self, parent: Element, look: Look) -> None:
        look = self._styled(parent, look)
        if parent.tag not in (_TEXT + "p", _TEXT + "h"):
            for child in parent:
                # An index keeps the template of its entries beside the entries themselves.
                if child.tag not in _SKIPPED and not child.tag.endswith("-source"):
                    self.blocks(child, look)
            return
        shapes: list[Element] = []
        self._inline(parent, look, shapes)
        level = int(parent.get(_TEXT + "outline-level") or 1) if parent.tag == _TEXT + "h" else None
        self.draft.end_paragraph(level, quoted=parent.get(_TEXT + "style-name") == "Quotations")
        for shape in shapes:
            if shape.find(_DRAW + "image") is not None:
                self.draft.add_picture(_points(shape.get(_SVG + "width")), _points(shape.get(_SVG + "height")))
            self.blocks(shape, Look(hidden=look.hidden, background=look.background))

    def _inline(self, parent: Element, look: Look, shapes: list[Element]) -> None:
        self.draft.add(_SPACES.sub(" ", parent.text or ""), look)
        for child in parent:
            if child.tag in _CHARACTERS:
                self.draft.add(_CHARACTERS[child.tag], look)
            elif child.tag == _TEXT + "note":
                self.notes.append(child)
                self.draft.mark_note()
            elif child.tag.startswith(_DRAW):
                shapes.append(child)
            elif child.tag not in _SKIPPED:
                self._inline(child, self._styled(child, look), shapes)
            self.draft.add(_SPACES.sub(" ", child.tail or ""), look)

    def _styled(self, element: Element, look: Look) -> Look:
        if element.get(_TEXT + "display") == "none" and element.tag == _TEXT + "section":
            look = replace(look, hidden=True)
        if not (name := next(filter(None, map(element.get, _STYLE_NAMES)), None)):
            return look
        if (name, look) not in self._looks:
            self._looks[name, look] = self._apply(name, look, depth=0)
        return self._looks[name, look]

    def _apply(self, name: str | None, look: Look, depth: int) -> Look:
        if (style := self.styles.get(name)) is None or depth > 20:
            return look
        look = self._apply(style.get(_STYLE + "parent-style-name"), look, depth + 1)
        for properties in style:
            look = _with_properties(look, properties)
        return look


def _points(length: str | None) -> float:
    found = re.fullmatch(r"(\d*\.?\d+)(in|cm|mm|pt)", length or "")
    return float(found[1]) * {"in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pt": 1}[found[2]] if found else 0


def _with_properties(look: Look, properties: Element) -> Look:
    get = properties.get
    fill = get(_DRAW + "fill")
    if colour := parse_colour(get(_FO + "background-color") or (get(_DRAW + "fill-color") if fill != "none" else None)):
        look = replace(look, background=colour)
    elif fill not in (None, "none"):
        look = replace(look, background=None)
    if properties.tag != _STYLE + "text-properties":
        return look
    if display := get(_TEXT + "display"):
        look = replace(look, hidden=display == "none")
    if get(_STYLE + "use-window-font-color") == "true":
        look = replace(look, colour=None)
    elif colour := parse_colour(get(_FO + "color")):
        look = replace(look, colour=colour)
    sizes = [get(_FO + "font-size", ""), get(_STYLE + "font-size-asian", "")]
    if points := list(filter(None, map(_points, sizes))):
        look = replace(look, points=min(points))
    if position := get(_STYLE + "text-position"):
        look = replace(look, superscript=position.startswith("super") or position[0] in "123456789")
    return look
