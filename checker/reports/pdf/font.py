"""The embedded font.

reportlab cuts a TrueType font into sets of 256 glyphs and switches between them, which in Chinese is at nearly
every character. Embedding one CID-keyed subset instead lets a whole line be written as its UTF-16 code units.
"""

import struct
import threading
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFDocument, PDFName, PDFStream, PDFString
from reportlab.pdfbase.ttfonts import TTFontFace

from checker.engine.normalise import fold
from files.assets import ASSETS

NAME = "Text"
MISSING = "□"
UNSEEN = "\u200b"

_BASE_NAME = PDFName("DUIZHA+WenQuanYiMicroHei")
# Subsetting moves the one read position of the shared face.
_subsetting = threading.Lock()


class Font(dict[int, str]):
    """As a table for `str.translate`, gives for each character exactly one that can be drawn."""

    def __init__(self) -> None:
        self.face = TTFontFace(str(ASSETS / "static" / "fonts" / "wqy-microhei.ttc"))
        self.widths: dict[str, float] = {UNSEEN: 0, "\n": 0}
        self.update({ord("\n"): "\n"})

    def __missing__(self, code: int) -> str:
        drawn = self._substitute(chr(code))
        self.widths.setdefault(drawn, self.face.getCharWidth(ord(drawn)) / 1000)
        self[code] = drawn
        return drawn

    def _substitute(self, character: str) -> str:
        if character.isspace() and character not in "\u3000\r":
            return " "
        if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Me"):
            return UNSEEN
        plain = unicodedata.normalize("NFKC", character), unicodedata.normalize("NFKD", character)[0], fold(character)
        return next(filter(self._has, (character, *plain)), MISSING)

    def _has(self, text: str) -> bool:
        return len(text) == 1 and ord(text) <= 0xFFFF and bool(self.face.charToGlyph.get(ord(text)))

    def embed(self, document: PDFDocument, characters: Iterable[str]) -> None:
        codes = sorted(map(ord, characters))
        described = {"Type": PDFName("Font"), "BaseFont": _BASE_NAME}
        glyphs = described | {
            "Subtype": PDFName("CIDFontType2"),
            "CIDSystemInfo": PDFDictionary(
                {"Registry": PDFString("Adobe"), "Ordering": PDFString("Identity"), "Supplement": 0}
            ),
            "FontDescriptor": document.Reference(self._descriptor(codes)),
            "CIDToGIDMap": _stream(self._glyph_map(codes)),
            "DW": 1000,
            "W": "[" + " ".join(f"{c} [{w * 1000:.1f}]" for c in codes if (w := self.widths[chr(c)]) != 1) + "]",
        }
        font = described | {
            "Subtype": PDFName("Type0"),
            "Encoding": PDFName("Identity-H"),
            "DescendantFonts": PDFArray([document.Reference(PDFDictionary(glyphs))]),
            "ToUnicode": _stream(_to_unicode(codes)),
        }
        fonts: Any = document.idToObject["BasicFonts"]
        fonts.dict = {NAME: document.Reference(PDFDictionary(font))}

    def _descriptor(self, codes: list[int]) -> PDFDictionary:
        face = self.face
        with _subsetting:
            # The subset's own character map, which a CID font does not use, cannot be longer than this.
            subset = face.makeSubset(codes[:32_000])
        return PDFDictionary(
            {
                "Type": PDFName("FontDescriptor"),
                "FontName": _BASE_NAME,
                "Flags": 4,
                "FontBBox": PDFArray(face.bbox),
                "ItalicAngle": 0,
                "Ascent": face.ascent,
                "Descent": face.descent,
                "CapHeight": face.capHeight,
                "StemV": face.stemV,
                "FontFile2": _stream(subset, Length1=len(subset)),
            }
        )

    def _glyph_map(self, codes: list[int]) -> bytes:
        """A subset numbers its glyphs in the order of first use."""
        table, numbers = bytearray(2 * codes[-1] + 2), {0: 0}
        for code in codes[:32_000]:
            struct.pack_into(">H", table, 2 * code, numbers.setdefault(self.face.charToGlyph[code], len(numbers)))
        return bytes(table)


@cache
def font() -> Font:
    return Font()


def _stream(content: bytes, **entries: int) -> PDFStream:
    return PDFStream(PDFDictionary({"Filter": PDFName("FlateDecode"), **entries}), zlib.compress(content, 1))


def _to_unicode(codes: list[int]) -> bytes:
    """What makes the text searchable and fit to copy. A range may span only its last byte, and a block holds 100."""
    ranges = [f"<{high:02x}00> <{high:02x}ff> <{high:02x}00>" for high in sorted({code >> 8 for code in codes})]
    blocks = (ranges[at : at + 100] for at in range(0, len(ranges), 100))
    return "\n".join(
        [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <ffff> endcodespacerange",
            *("\n".join([f"{len(block)} beginbfrange", *block, "endbfrange"]) for block in blocks),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
    ).encode()
