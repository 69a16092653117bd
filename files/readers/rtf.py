"""Rich Text Format, as Word, WPS, WordPad, TextEdit and LibreOffice write it."""

import codecs
import re
from copy import copy
from dataclasses import dataclass, field

from files.readers import refusals
from files.readers.draft import PLAIN, WHITE, Colour, Draft, Look, join_surrogates
from files.readers.fields import shown_by_code

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_BRACES = re.compile(rb"\\bin(\d{1,10}) ?|\\.|[{}]", re.DOTALL)
_HEADING_STYLE = re.compile(rb"\{\\s(\d{1,5})\\[^{};]{0,2000}?[Hh]eading ([1-9]);")
_PICTURE_SIZE = re.compile(rb"\\pic([wh]goal|scale[xy])(\d{1,9})")
_SKIPPED = {"info", "pict", "objdata", "annotation", "atnid", "atnauthor", "stylesheet", "listtable", "template", "sp"}
_SKIPPED |= {"listtext", "pntext", "pn", "shprslt", "nonshppict", "xe", "tc", "nonesttables"}
_SKIPPED |= {part + pages for part in ("header", "footer") for pages in ("", "l", "r", "f")}
# Of the groups marked as optional, only these hold text that is shown.
_WANTED = frozenset({"shppict", "shpinst", "do", "footnote", "fldinst", "nesttableprops", "moMath", "moMathPara"})
_CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "bullet": "•",
    "emspace": " ",
    "enspace": " ",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
_PARAGRAPH_ENDS = frozenset({"par", "cell", "nestcell", "row", "sect", "page"})
_CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256}
_CODE_PAGES |= {186: 1257, 204: 1251, 222: 874, 238: 1250}
_NUMBERED = frozenset({"fs", "cf", "highlight", "chcbpat", "cb", "charscalex", "f"})
_TOGGLES = frozenset({"v", "deleted", "super"})


@dataclass(frozen=True)
class _Picture:
    width: float
    height: float


@dataclass
class _Story:
    """Runs of text, and the outline level (0 for none) at the end of each paragraph. None marks a note's place."""

    events: list[tuple[str, Look] | _Picture | int | None] = field(default_factory=list)
    boxes: list["_Story"] = field(default_factory=list)  # they wait for the end of their paragraph

    def end_paragraph(self, level: int) -> None:
        self.events.append(level)
        for box in self.boxes:
            box.end_paragraph(0)
            self.events += box.events
        self.boxes.clear()


@dataclass
class _Group:
    story: _Story
    run: dict[str, int] = field(default_factory=dict)  # replaced, never changed, since groups share it
    destination: str = ""
    fallback: int = 1  # how many characters follow each \u for readers that know no Unicode
    level: int = 0
    shade: int = 0
    in_table: bool = False
    in_box: bool = False


def read(data: bytes, draft: Draft) -> None:
    parser = _Parser(data)
    parser.parse()
    _replay(parser.main, draft)
    if parser.notes.events:
        draft.begin_notes()
        _replay(parser.notes, draft)


def _replay(story: _Story, draft: Draft) -> None:
    story.end_paragraph(0)
    for event in story.events:
        if event is None:
            draft.mark_note()
        elif isinstance(event, int):
            draft.end_paragraph(event)
        elif isinstance(event, _Picture):
            draft.add_picture(event.width, event.height)
        else:
            draft.add(*event)


def _picture(opening: bytes) -> _Picture:
    """Its natural size is given in twentieths of a point, and its scale in percent."""
    given = {name: int(value) for name, value in _PICTURE_SIZE.findall(opening)}
    sides = ((b"wgoal", b"scalex"), (b"hgoal", b"scaley"))
    return _Picture(*(given.get(side, 0) * given.get(scale, 100) / 2000 for side, scale in sides))


class _Parser:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, data.index(b"{")
        self.main, self.notes = _Story(), _Story()
        self.group = _Group(self.main)
        self.outer: list[_Group] = []
        self.code_page = 1252
        self.default_font = 0
        self.font_pages: dict[int, int] = {}
        self.colours: list[Colour | None] = []
        self.channels: dict[str, int] = {}
        self.levels: dict[int, int] = {}  # of the heading styles
        self.last_word = ""
        self.row_shaded = False
        self.to_skip = 0
        self.optional = False
        # Text is decoded a run at a time, since one character may be written as several tokens.
        self.undecoded = bytearray()
        self.pending: list[str] = []
        self.code: list[str] = []

    def parse(self) -> None:
        while token := _TOKEN.search(self.data, self.at):
            self.at = token.end()
            if token["word"]:
                self._word(token["word"].decode(), int(token["number"]) if token["number"] else None)
            elif token["hex"]:
                self._bytes(bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
            elif token["text"]:
                self._bytes(token["text"])
            elif token["symbol"]:
                self._symbol(token["symbol"])
            else:
                self._brace(opening=token["brace"] == b"{")
                if not self.outer:
                    return
        raise refusals.damaged()

    def _brace(self, *, opening: bool) -> None:
        self._flush()
        self.to_skip = 0
        if opening:
            self.outer.append(self.group)
            self.group = copy(self.group)
            return
        closed, self.group = self.group, self.outer.pop()
        if closed.destination == "fldinst" != self.group.destination:
            self.pending.append(shown_by_code("".join(self.code)))
            self.code.clear()
        elif closed.story is not self.group.story:
            closed.story.end_paragraph(0)

    def _bytes(self, data: bytes) -> None:
        skipped = min(self.to_skip, len(data))
        self.to_skip -= skipped
        if self.group.destination != "colortbl":
            self.undecoded += data[skipped:]
            return
        for _ in range(data.count(b";")):
            red, green, blue = (self.channels.get(name, 0) for name in ("red", "green", "blue"))
            self.colours.append((red, green, blue) if self.channels else None)
            self.channels = {}

    def _symbol(self, symbol: bytes) -> None:
        if symbol == b"*":
            self.optional = True
        elif symbol in b"\r\n":
            self._word("par", None)
        elif symbol in b"\\{}~_":
            self._bytes(symbol.replace(b"~", b" ").replace(b"_", b"-"))

    def _word(self, word: str, number: int | None) -> None:
        optional, self.optional = self.optional, False
        if word == "u" or word in _CHARACTERS:
            self._decode()
            self.pending.append(_CHARACTERS.get(word) or chr((number or 0) & 0xFFFF))
            self.to_skip = self.group.fallback if word == "u" else 0
        elif word == "uc":
            self.group.fallback = max(number or 0, 0)
        elif word in _SKIPPED or (optional and word not in _WANTED):
            start = self.at
            self._skip_group()
            if word == "pict":
                self.group.story.events.append(_picture(self.data[start : min(start + 20_000, self.at)]))
            elif word == "stylesheet":
                self.levels = {
                    int(style): int(level) for style, level in _HEADING_STYLE.findall(self.data, start, self.at)
                }
        else:
            self._flush()
            # LibreOffice gives the size of Chinese text as one "associated" with the double-byte font.
            self._format("fs" if (self.last_word, word) == ("dbch", "afs") else word, 1 if number is None else number)
            self.last_word = word

    def _format(self, word: str, number: int) -> None:
        group = self.group
        if word in _NUMBERED or word in _TOGGLES:
            group.run = group.run | {word: number}
        elif word in ("nosupersub", "sub"):
            group.run = group.run | {"super": 0}
        elif word == "plain":
            group.run = {}
        elif word in _PARAGRAPH_ENDS:
            if word != "par" or not group.run.get("deleted"):
                group.story.end_paragraph(group.level)
        elif word == "pard":
            group.level, group.shade, group.in_table = 0, 0, False
        elif word == "outlinelevel":
            group.level = number + 1 if 0 <= number < 9 else 0
        elif word == "s":
            group.level = self.levels.get(number, 0)
        elif word == "cbpat":
            group.shade = number
        elif word == "intbl":
            group.in_table = True
        elif word == "trowd":
            self.row_shaded = False
        elif word == "clcbpat":
            self.row_shaded |= self._colour(number) not in (None, WHITE)
        else:
            self._declare(word, number)

    def _declare(self, word: str, number: int) -> None:
        group = self.group
        if word in ("fonttbl", "colortbl", "fldinst"):
            group.destination = word
        elif word == "footnote":
            group.story.events.append(None)
            group.story, group.run, group.level = self.notes, {}, 0
        elif word in ("shptxt", "dptxbxtext"):
            group.story.boxes.append(box := _Story())
            group.story, group.level, group.in_box = box, 0, True
        elif word in ("red", "green", "blue"):
            self.channels[word] = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self.font_pages[group.run.get("f", 0)] = _CODE_PAGES[number]
        elif word == "fcharset" and number == 0:
            self.font_pages[group.run.get("f", 0)] = 1252
        elif word == "ansicpg":
            self.code_page = number
        elif word == "deff":
            self.default_font = number
        elif word == "bin":
            self.at += max(number, 0)

    def _skip_group(self) -> None:
        """Move to the brace that closes the current group. Pictures make these groups most of a large file."""
        depth = 0
        while token := _BRACES.search(self.data, self.at):
            depth += {b"{": 1, b"}": -1}.get(token[0], 0)
            if depth < 0:
                self.at = token.start()
                return
            self.at = token.end() + int(token[1] or 0)
        raise refusals.damaged()

    def _decode(self) -> None:
        if self.undecoded:
            page = self.font_pages.get(self.group.run.get("f", self.default_font), self.code_page)
            self.pending.append(self.undecoded.decode(_codec(page), errors="replace"))
            self.undecoded.clear()

    def _flush(self) -> None:
        self._decode()
        if not self.pending:
            return
        text = join_surrogates("".join(self.pending))
        self.pending.clear()
        if self.group.destination == "fldinst":
            self.code.append(text)
        elif not self.group.destination and not self.group.run.get("deleted"):
            self.group.story.events.append((text, self._look()))

    def _look(self) -> Look:
        group, run = self.group, self.group.run
        if not run:
            return PLAIN
        shade = run.get("highlight") or run.get("chcbpat") or run.get("cb") or group.shade
        unknown = group.in_box or (group.in_table and self.row_shaded)
        return Look(
            hidden=bool(run.get("v")),
            colour=self._colour(run.get("cf", 0)),
            background=self._colour(shade) or (None if unknown else WHITE),
            points=0 if 0 < run.get("charscalex", 100) < 20 else (run.get("fs") or 24) / 2,
            superscript=bool(run.get("super")),
        )

    def _colour(self, index: int) -> Colour | None:
        return self.colours[index] if 0 < index < len(self.colours) else None


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("gb18030" if code_page == 936 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
