"""The zip of XML parts that a .docx or an .odt is."""

import io
import zipfile
from typing import TypeAlias

from lxml import etree

from files.readers import limits, refusals

Element: TypeAlias = etree._Element

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
# Strict files differ from ordinary ones, as far as text goes, only in their namespaces.
_STRICT, _USUAL = b"http://purl.oclc.org/ooxml/", b"http://schemas.openxmlformats.org/"
_STRICT_NAMESPACES = {
    b"wordprocessingml/main": b"wordprocessingml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
    b"officeDocument/math": b"officeDocument/2006/math",
    b"drawingml/main": b"drawingml/2006/main",
    b"drawingml/wordprocessingDrawing": b"drawingml/2006/wordprocessingDrawing",
}


class Package:
    """Reads parts by name, whatever its case, up to a bound on their total size."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}
        self._unpacked = 0
        self._strict = False

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        if name not in self:
            raise refusals.damaged()
        entry = self._entries[name.lower()]
        self._unpacked += entry.file_size
        if self._unpacked > limits.MAX_MARKUP_BYTES:
            raise refusals.unpacks_too_large()
        with self._zip.open(entry) as part:
            return part.read(entry.file_size + 1)

    def xml(self, name: str) -> Element:
        data = self.read(name)
        if _STRICT in data:
            # Ordinary files may name a Strict namespace too, but do not write their text in it.
            self._strict |= b'xmlns:w="' + _STRICT in data
            for strict, usual in _STRICT_NAMESPACES.items():
                data = data.replace(_STRICT + strict, _USUAL + usual)
        return etree.fromstring(data, _PARSER)

    def serialise(self, root: Element) -> bytes:
        """A part's bytes, in the namespaces that the file came with."""
        data = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        for strict, usual in _STRICT_NAMESPACES.items() if self._strict else ():
            data = data.replace(_USUAL + usual, _STRICT + strict)
        return data
