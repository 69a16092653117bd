"""What every format's reader fills in: the visible text, and what the formatting says about it."""

from dataclasses import dataclass, replace

from files.readers import limits, refusals
from files.readers.reading import Flag

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
# The smallest named Chinese size (八号) is 5 points.
TINY_POINTS = 4.0
# A photographed page that fills the width between Word's usual margins covers this much of the sheet, or a little more.
PICTURE_SHARE = 0.4
_A4_SQUARE_POINTS = 595 * 842
# White on a background that is not known is the head of a table or a label in a diagram, if it is no longer than this.
_LONGEST_LABELS = 500


@dataclass(frozen=True, slots=True)
class Look:
    """How a run of text is shown. No `colour` means automatic, and no `background` one that is not known."""

    hidden: bool = False
    colour: Colour | None = None
    background: Colour | None = WHITE
    points: float = 12.0
    superscript: bool = False

    @property
    def concealment(self) -> str | None:
        """The kind of flag if a reader of the page would not see this text."""
        if self.hidden:
            return "hidden-text"
        if self.points < TINY_POINTS:
            return "tiny-text"
        if self.colour and self.background and indistinct(self.colour, self.background):
            return "white-text"
        return None


PLAIN = Look()


def indistinct(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) <= 24 for a, b in zip(one, other, strict=True))


def parse_colour(value: str | None) -> Colour | None:
    """`RRGGBB` or `#RRGGBB`; anything else, such as `auto`, gives None."""
    try:
        red, green, blue = bytes.fromhex((value or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue


def join_surrogates(text: str) -> str:
    """UTF-16 units to characters. Half a pair becomes the replacement character."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


class Draft:
    """Collects a document run by run, one paragraph to a line. Text once added never moves."""

    def __init__(self) -> None:
        self.length = 0
        self.flags: list[Flag] = []
        self.headings: dict[int, int] = {}  # where a paragraph starts -> its outline level, from 1
        self.superscripts: list[tuple[int, int]] = []
        self.note_marks: list[int] = []
        self.block_quotes: list[tuple[int, int]] = []
        self.notes_start: int | None = None
        self.page: int | None = None
        self._parts: list[str] = []
        self._paragraph_start = 0
        self._gap = False
        self._labels = 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def at_paragraph_start(self) -> bool:
        return self.length == self._paragraph_start

    def add(self, text: str, look: Look = PLAIN) -> None:
        """Append a run, or flag it in its place if it cannot be seen."""
        if not text:
            return
        if not text.isspace() and (kind := self._concealment(text, look)):
            self._conceal(kind, text)
            return
        if self._gap and _is_latin(self._parts[-1][-1]) and _is_latin(text[0]):
            self._append(" ")
        self._append(text)
        if look.superscript:
            start = self.length - len(text)
            if self.superscripts and self.superscripts[-1][1] == start:
                start = self.superscripts.pop()[0]
            self.superscripts.append((start, self.length))

    def end_paragraph(self, level: int | None = None, *, quoted: bool = False) -> None:
        if self.at_paragraph_start:
            return
        if level:
            self.headings[self._paragraph_start] = level
        if quoted:
            self.block_quotes.append((self._paragraph_start, self.length))
        self._append("\n")
        self._paragraph_start = self.length

    def mark_note(self) -> None:
        """A footnote or endnote is referred to here."""
        self.note_marks.append(self.length)

    def begin_notes(self) -> None:
        self.end_paragraph()
        self.notes_start = self.length

    def add_picture(self, width: float, height: float) -> None:
        """Its size on the page, in points."""
        if width * height >= PICTURE_SHARE * _A4_SQUARE_POINTS:
            self.flag("picture-page")

    def flag(self, kind: str, characters: int = 0) -> None:
        self.flags.append(Flag(kind, characters, self.length, self.length, self.page))

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._gap = False
        self.length += len(text)
        if self.length > limits.MAX_CHARACTERS:
            raise refusals.too_long()

    def _concealment(self, text: str, look: Look) -> str | None:
        doubtful = look.background is None and look.colour and indistinct(look.colour, WHITE)
        self._labels = self._labels + len(text) if doubtful else 0
        return "white-text" if self._labels > _LONGEST_LABELS else look.concealment

    def _conceal(self, kind: str, text: str) -> None:
        # A white letter between two words looks like a space, and is put there to read as one.
        self._gap = bool(self._parts) and (self._gap or kind == "white-text")
        if not (count := count_letters(text)):
            return
        last = self.flags[-1] if self.flags else None
        if last and last.kind == kind and last.page == self.page and self.length - last.end <= 1:
            self.flags[-1] = replace(last, characters=last.characters + count)
        else:
            self.flag(kind, count)


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
