"""A4 pages and the marks made on them. Lengths are in points, and `y` runs down from the top edge."""

import io
from collections.abc import Iterator, Sequence
from functools import cache

from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pdfgeom import bezierArc

from checker.reports.palette import INK
from checker.reports.pdf.font import NAME, UNSEEN, font
from checker.reports.pdf.lines import Text

PAGE_WIDTH, PAGE_HEIGHT = A4
LEFT, TOP, BOTTOM = 54.0, 66.0, PAGE_HEIGHT - 58
RIGHT = PAGE_WIDTH - LEFT
WIDTH = RIGHT - LEFT

# It makes pages a quarter larger, and is done in pure Python.
rl_config.useA85 = 0


@cache
def _rgb(colour: str) -> str:
    return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(colour))


@cache
def _zigzag(steps: int) -> str:
    return "0 0.5 m " + " ".join(f"{1.8 * n:.1f} {0.5 - 1.3 * (n % 2):.1f} l" for n in range(1, steps + 1))


def _printable(title: str) -> str:
    return "".join(character if character.isprintable() else " " for character in title[:200])


class Paper:
    """Keeps each page's operators until the end, when the number of pages is known. `y` is where writing goes on."""

    def __init__(self) -> None:
        self.pages: list[list[str]] = []
        self.characters = {" "}
        self._bookmarks: dict[int, list[tuple[str, int, float]]] = {}
        self._links: dict[int, list[tuple[str, tuple[float, float, float, float]]]] = {}
        self.turn()

    def turn(self) -> None:
        self.page: list[str] = []
        self.pages.append(self.page)
        self.y = TOP

    def need(self, height: float) -> bool:
        """Turn the page unless so much is left of it. True if it was turned."""
        if full := self.y + height > BOTTOM and self.y > TOP:
            self.turn()
        return full

    def each_page(self) -> Iterator[int]:
        for number, self.page in enumerate(self.pages, 1):  # noqa: B020
            yield number

    def bookmark(self, title: str, level: int = 0) -> None:
        self._bookmarks.setdefault(len(self.pages), []).append((_printable(title), level, self.y))

    def link(self, url: str, x: float, y: float, side: float) -> None:
        self._links.setdefault(len(self.pages), []).append(
            (url, (x, PAGE_HEIGHT - y - side, x + side, PAGE_HEIGHT - y))
        )

    def glyphs(
        self, x: float, y: float, drawn: str, size: float, colour: str = INK, *, spacing: float = 0, bold: bool = False
    ) -> None:
        """Write characters that the font has, on the baseline `y`."""
        drawn = drawn.replace(UNSEEN, "")
        self.characters.update(drawn)
        weight = f"2 Tr {size / 32:.2f} w {_rgb(colour)} RG" if bold else "0 Tr"
        self.page.append(
            f"BT /{NAME} {size} Tf {_rgb(colour)} rg {weight} {spacing:.3f} Tc "
            f"{x:.2f} {PAGE_HEIGHT - y:.2f} Td <{drawn.encode('utf-16-be').hex()}> Tj ET"
        )

    def write(
        self,
        x: float,
        y: float,
        words: object,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        align: float = 0,
        room: float = WIDTH,
    ) -> float:
        """Write one line, cut to `room`, and give its width. `align` is 0 for left, 0.5 for centre and 1 for right."""
        text = Text(str(words).replace("\n", " "), size)
        if text.width() > room:
            text = Text(text.fitting(room), size)
        self.glyphs(x - align * text.width(), y, text.drawn, size, colour, bold=bold)
        return text.width()

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.boxes([(x, y, width, height)], colour)

    def boxes(self, boxes: Sequence[tuple[float, float, float, float]], colour: str) -> None:
        """Filled as one shape, so that no seam shows between them."""
        shapes = " ".join(f"{x:.2f} {PAGE_HEIGHT - y - h:.2f} {w:.2f} {h:.2f} re" for x, y, w, h in boxes)
        self.page.append(f"{_rgb(colour)} rg {shapes} f")

    def pill(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._stroke(self._across(x + height / 2, x + width - height / 2, y + height / 2), colour, height, "1 J")

    def rule(self, x: float, end: float, y: float, colour: str, style: str = "solid", weight: float = 0.7) -> None:
        if style == "double":
            self._stroke(f"{self._across(x, end, y - 0.5)} {self._across(x, end, y + 0.8)}", colour, 0.45)
        elif style == "wavy":
            self._stroke(_zigzag(int((end - x) / 1.8)), colour, 0.55, f"1 j 1 0 0 1 {x:.2f} {PAGE_HEIGHT - y:.2f} cm")
        else:
            dashes = {"solid": "", "dashed": "[3.2 1.8] 0 d", "dotted": "[0.8 1.4] 0 d"}[style]
            self._stroke(self._across(x, end, y), colour, weight, dashes)

    def arc(self, x: float, y: float, radius: float, start: float, share: float, colour: str, weight: float) -> None:
        """Part of a ring, clockwise from the top, in shares of the whole."""
        y = PAGE_HEIGHT - y
        box = x - radius, y - radius, x + radius, y + radius
        curves = bezierArc(*box, 90 - 360 * start, -360 * share)  # type: ignore[arg-type]
        path = "{:.2f} {:.2f} m ".format(*curves[0][:2])
        self._stroke(path + " ".join(("{:.2f} " * 6 + "c").format(*curve[2:]) for curve in curves), colour, weight)

    def _across(self, x: float, end: float, y: float) -> str:
        return f"{x:.2f} {PAGE_HEIGHT - y:.2f} m {end:.2f} {PAGE_HEIGHT - y:.2f} l"

    def _stroke(self, path: str, colour: str, weight: float, style: str = "") -> None:
        self.page.append(f"q {_rgb(colour)} RG {weight} w {style} {path} S Q")

    def finish(self, *, title: str, author: str) -> bytes:
        canvas = Canvas(output := io.BytesIO(), A4, pageCompression=1)
        canvas._preamble = ""  # type: ignore[attr-defined]  # It would select Helvetica, which is not embedded.
        canvas.setTitle(_printable(title))
        canvas.setAuthor(author)
        canvas.setCreator(author)
        canvas.setSubject("")
        for number in self.each_page():
            canvas.addLiteral("\n".join(self.page))
            for at, (title, level, y) in enumerate(self._bookmarks.get(number, ())):
                canvas.bookmarkHorizontalAbsolute(f"{number}.{at}", PAGE_HEIGHT - y + 8)
                canvas.addOutlineEntry(title, f"{number}.{at}", level)
            for url, area in self._links.get(number, ()):
                canvas.linkURL(url, area)
            canvas.showPage()
        font().embed(canvas._doc, self.characters)  # type: ignore[attr-defined]
        canvas.showOutline()
        canvas.save()
        return output.getvalue()
