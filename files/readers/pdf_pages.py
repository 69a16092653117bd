"""What PDFium sees on a page: lines of text with their place and look, and how much of the page is picture."""

import ctypes
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from files.readers.draft import PICTURE_SHARE, PLAIN, TINY_POINTS, WHITE, Look, join_surrogates

HIDDEN, SUPERSCRIPT = Look(hidden=True), Look(superscript=True)
_TINY, _WHITE = Look(points=0), Look(colour=WHITE)
_LOOKS = (PLAIN, SUPERSCRIPT, HIDDEN, _TINY, _WHITE)
# PDFium's stand-ins for a hyphen that ends a line.
_HYPHENS = re.compile("[\x02\ufffe]")
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE,)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_POINTER, _INT = ctypes.c_void_p, ctypes.c_int


@dataclass
class Line:
    """Measured in points along the writing direction (`left`, `right`) and across it, upwards (`height`)."""

    runs: list[tuple[str, Look]]
    left: float
    right: float
    height: float
    size: float
    upright: bool = True
    slanted: bool = False
    text: str = field(init=False)  # what can be seen of it

    def __post_init__(self) -> None:
        self.text = "".join(text for text, look in self.runs if look is PLAIN or look is SUPERSCRIPT).strip()


@dataclass
class Page:
    number: int
    bottom: float
    top: float
    lines: list[Line]
    picture_share: float
    picture_on_top: bool  # painted after the text, which it may hide
    recognised: bool  # a scan with the output of text recognition behind it


def read_page(document: pypdfium2.PdfDocument, index: int) -> Page:
    page = document[index]
    try:
        left, bottom, right, top = page.get_bbox()
        area, on_top = _pictures(page)
        share = min(area / max((right - left) * (top - bottom), 1), 1)
        text = _PageText(page, scanned=share > PICTURE_SHARE)
        return Page(index + 1, bottom, top, text.lines(), share, on_top, text.recognised)
    finally:
        page.close()


class _PageText:
    """Works on arrays with one row for each of the page's text objects, which may be as short as one character."""

    def __init__(self, page: pypdfium2.PdfPage, *, scanned: bool) -> None:
        self.page, self.scanned, self.recognised = page, scanned, False
        self.textpage = page.get_textpage()
        self.handle = _address(self.textpage.raw)
        self.characters = self._characters()

    def lines(self) -> list[Line]:
        objects = np.array(_each("FPDFText_GetTextObject", ctypes.c_size_t, self.handle, range(len(self.characters))))
        drawn = np.flatnonzero(objects)  # PDFium adds spaces and line ends of its own
        if not len(drawn):
            return []
        starts = drawn[np.flatnonzero(np.diff(objects[drawn], prepend=0))]
        bounds = [*starts.tolist(), len(self.characters)]
        a, b, c, d, x, y = _filled("FPDFText_GetMatrix", self.handle, bounds[:-1], np.float32, 6, struct=True).T
        scale = np.maximum(np.hypot(a, b), 1e-9)
        cos, sin = a / scale, b / scale
        sizes = np.abs(_each("FPDFText_GetFontSize", ctypes.c_double, self.handle, bounds[:-1]) * (cos * d - sin * c))
        along, across = cos * x + sin * y, cos * y - sin * x
        looks = self._looks(bounds, objects[starts], sizes, x, y)
        # A superscript sits less than two thirds of a line away.
        moved = np.abs(np.diff(across)) > 0.65 * np.maximum(np.maximum(sizes[1:], sizes[:-1]), TINY_POINTS)
        firsts = np.flatnonzero(np.concatenate([[True], moved | (np.abs(np.diff(cos)) > 0.1)]))
        line_of = np.searchsorted(firsts, np.arange(len(starts)), side="right") - 1
        # A line is measured by its longest visible run among those of its largest size, or nearly.
        weight = np.round(sizes * (looks == 0)) + np.minimum(np.diff(bounds), 4) * 0.5
        main = np.lexsort((-weight, line_of))[firsts]
        raised = (sizes < 0.86 * sizes[main][line_of]) & (across - across[main][line_of] > 0.15 * sizes[main][line_of])
        looks[raised & (looks == 0)] = _LOOKS.index(SUPERSCRIPT)
        runs = self._runs(bounds, looks, line_of)
        lasts = drawn[np.searchsorted(drawn, np.append(starts[firsts[1:]], len(objects))) - 1]
        box = _filled("FPDFText_GetCharBox", self.handle, lasts.tolist(), np.float64, 4)
        cos, sin = cos[main], sin[main]
        rights = np.maximum(cos * box[:, 0], cos * box[:, 1]) + np.maximum(sin * box[:, 2], sin * box[:, 3])
        columns = (
            np.minimum.reduceat(along, firsts),
            rights,
            across[main],
            sizes[main],
            cos > 0.99,
            abs(cos * sin) > 0.1,
        )
        return [Line(*values) for values in zip(runs, *(column.tolist() for column in columns), strict=True)]

    def _characters(self) -> str:
        """One for each of PDFium's character indexes."""
        count = self.textpage.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self.textpage, 0, count, buffer) - 1 if count else 0
        text = bytes(buffer)[: 2 * written].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
        codes = _each("FPDFText_GetUnicode", ctypes.c_uint, self.handle, range(count))
        return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def _runs(self, bounds: list[int], looks: NDArray[Any], line_of: NDArray[Any]) -> list[list[tuple[str, Look]]]:
        changes = np.flatnonzero(np.diff(line_of * len(_LOOKS) + looks, prepend=-1)).tolist()
        runs: list[list[tuple[str, Look]]] = [[] for _ in range(line_of[-1] + 1)]
        for first, last in pairwise([*changes, len(looks)]):
            text = self.characters[bounds[first] : bounds[last]].replace("\r\n", " ")
            runs[line_of[first]].append((join_surrogates(_HYPHENS.sub("-", text)), _LOOKS[looks[first]]))
        return runs

    def _looks(
        self, bounds: list[int], objects: NDArray[Any], sizes: NDArray[Any], x: NDArray[Any], y: NDArray[Any]
    ) -> NDArray[Any]:
        """Indexes into `_LOOKS`. Corrects `sizes` where the font's own unit made them small."""
        looks = np.zeros(len(sizes), dtype=np.intp)
        modes = np.array(list(map(_function("FPDFTextObj_GetTextRenderMode", _INT, _POINTER), objects.tolist())))
        colours = _filled("FPDFText_GetFillColor", self.handle, bounds[:-1], np.uint32, 4)
        filled = ~np.isin(modes, _OUTLINED)
        pale = np.flatnonzero(filled & (colours[:, :3].min(axis=1) >= 231)).tolist()
        if inked := [run for run in pale if self.characters[bounds[run] : bounds[run + 1]].strip()]:
            looks[self._on_pale_ground(inked, bounds)] = _LOOKS.index(_WHITE)
        for run in np.flatnonzero(sizes < TINY_POINTS).tolist():
            box = self._boxes(bounds, run)
            sizes[run] = max(sizes[run], 1.1 * np.minimum(box[:, 1] - box[:, 0], box[:, 3] - box[:, 2]).max())
        looks[sizes < TINY_POINTS] = _LOOKS.index(_TINY)
        unpainted = np.isin(modes, _UNPAINTED) | (filled & (colours[:, 3] < 16))
        self.recognised = self.scanned and bool(np.diff(bounds)[unpainted].sum() > bounds[-1] / 2)
        if self.recognised:
            looks[unpainted] = 0
        else:
            looks[unpainted] = _LOOKS.index(HIDDEN)
        left, bottom, right, top = self.page.get_bbox()
        looks[(x < left - 50) | (x > right) | (y < bottom - 10) | (y > top)] = _LOOKS.index(HIDDEN)
        return looks

    def _boxes(self, bounds: list[int], run: int) -> NDArray[Any]:
        """Left, right, bottom and top of the run's first characters."""
        indexes = range(bounds[run], min(bounds[run + 1], bounds[run] + 20))
        return _filled("FPDFText_GetCharBox", self.handle, indexes, np.float64, 4)

    def _on_pale_ground(self, runs: list[int], bounds: list[int]) -> list[int]:
        """White on a dark cell or a photograph can be read, and only drawing the page tells what lies behind."""
        self.page.set_rotation(0)
        left, bottom, right, top = self.page.get_bbox()
        scale = 600 / max(right - left, top - bottom, 1)
        bitmap = self.page.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        pixels = bitmap.to_numpy()
        unseen = []
        for run in runs:
            box = self._boxes(bounds, run)
            box = box[box[:, 1] > box[:, 0]] if (box[:, 1] > box[:, 0]).any() else box
            x0, x1 = (max(int((edge - left) * scale), 0) for edge in (box[:, 0].min(), box[:, 1].max()))
            y0, y1 = (max(int((top - edge) * scale), 0) for edge in (box[:, 3].max(), box[:, 2].min()))
            ground = pixels[y0 : y1 + 1, x0 : x1 + 1]
            if not ground.size or (ground < 225).mean() < 0.6:
                unseen.append(run)
        return unseen


def _pictures(page: pypdfium2.PdfPage) -> tuple[float, bool]:
    """The area under pictures, and whether they are painted last. Text drawn as outlines is a picture too."""
    handle = _address(page.raw)
    objects = _each("FPDFPage_GetObject", ctypes.c_size_t, handle, range(raw.FPDFPage_CountObjects(page)))
    kinds = np.array(list(map(_function("FPDFPageObj_GetType", _INT, _POINTER), objects)))
    texts, paths = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_TEXT), np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_PATH)
    if len(texts) < 10 and _segments(objects, paths) > 3000:
        return float("inf"), False
    area = covering = 0.0
    for index in np.flatnonzero(np.isin(kinds, (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM))).tolist():
        size = _image_area(raw.FPDFPage_GetObject(page, index), depth=0)
        area += size
        covering += size if len(texts) and index > texts[-1] else 0
    return area, covering > area / 2


def _segments(objects: list[int], paths: NDArray[Any]) -> int:
    return sum(map(_function("FPDFPath_CountSegments", _INT, _POINTER), (objects[index] for index in paths)))


def _image_area(item: Any, depth: int) -> float:
    kind = raw.FPDFPageObj_GetType(item)
    if kind not in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM) or depth > 8:
        return 0
    raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
    scale = float(abs(matrix.a * matrix.d - matrix.b * matrix.c))
    if kind == raw.FPDF_PAGEOBJ_IMAGE:  # an image is a unit square
        return scale
    inner = (raw.FPDFFormObj_GetObject(item, index) for index in range(raw.FPDFFormObj_CountObjects(item)))
    return scale * sum(_image_area(child, depth + 1) for child in inner)


# A thesis takes a million calls into PDFium. Passing plain addresses through `map` makes each several times cheaper.
@cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.cast(getattr(raw, name), ctypes.CFUNCTYPE(result, *arguments))


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, _POINTER).value or 0


def _each(name: str, result: Any, handle: int, indexes: Iterable[int]) -> list[Any]:
    """`name(handle, index)` for each index."""
    return list(map(_function(name, result, _POINTER, _INT), repeat(handle), indexes))


def _filled(
    name: str, handle: int, indexes: list[int] | range, kind: type, width: int, *, struct: bool = False
) -> NDArray[Any]:
    """A row for each index, which `name` fills in through one pointer to a struct or one for each column."""
    rows: NDArray[Any] = np.zeros((len(indexes), width), dtype=kind)
    start, end = rows.ctypes.data, rows.ctypes.data + rows.nbytes
    outputs = [range(start + i * rows.itemsize, end, width * rows.itemsize) for i in range(1 if struct else width)]
    list(map(_function(name, _INT, _POINTER, _INT, *[_POINTER] * len(outputs)), repeat(handle), indexes, *outputs))
    return rows
