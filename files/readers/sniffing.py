"""Tells a file's format from its content. Parses nothing, so the web process may use it."""

import io
import zipfile
from collections.abc import Iterable

from files.readers import refusals

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_FOREIGN_SIGNATURES = {
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
    b"II*\x00": "TIFF",
    b"MM\x00*": "TIFF",
    b"Rar!\x1a": "RAR",
    b"7z\xbc\xaf": "7z",
    b"\x1f\x8b\x08": "gzip",
    b"CAJ\x00": "CAJ",
    b"KDH 2.0": "CAJ",
    b"HN\x00\x00": "CAJ",
    b"%!PS": "PostScript",
    b"\xffWPC": "WordPerfect",
}
_FOREIGN_PARTS = {
    "xl/workbook.xml": "Excel",
    "xl/workbook.bin": "Excel",
    "ppt/presentation.xml": "PowerPoint",
    "meta-inf/container.xml": "EPUB",
    "index/document.iwa": "Apple iWork",
    "ofd.xml": "OFD",
}


def sniff(data: bytes) -> str:
    """One of docx, odt, doc, pdf, rtf, html, mhtml, zip and text. Formats known to be foreign are refused by name."""
    if data.startswith(ZIP_SIGNATURES):
        return _sniff_zip(data)
    if data.startswith(_OLE_SIGNATURE):
        return "doc"
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith(b"{\\rtf"):
        return "rtf"
    # Viewers allow junk before a PDF's header, and some web servers put it there.
    if start.startswith(b"%pdf-") or (b"%pdf-1." in start and b"%%EOF" in data[-1024:]):
        return "pdf"
    if start.startswith((b"<!doctype html", b"<html")) or (start.startswith(b"<?xml") and b"<html" in start):
        return "html"
    if start.startswith(b"mime-version:") and b"multipart/related" in start:
        return "mhtml"
    if start.startswith(b"<?xml") and (b"<?mso-application" in start or b"<office:document" in start):
        raise refusals.unsupported("Office XML")
    for signature, name in _FOREIGN_SIGNATURES.items():
        if data.startswith(signature):
            raise refusals.unsupported(name)
    return "text"


def is_package(names: Iterable[str]) -> bool:
    """Whether a zip with these entries is one document, of any kind, and not a folder of them."""
    entries = _entries(names)
    return bool(entries & {"[content_types].xml", "word/document.xml", "content.xml", *_FOREIGN_PARTS})


def _sniff_zip(data: bytes) -> str:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise refusals.damaged() from error
    entries = _entries(names)
    for part in entries.intersection(_FOREIGN_PARTS):
        raise refusals.unsupported(_FOREIGN_PARTS[part])
    if not is_package(entries):
        return "zip"
    return "odt" if "content.xml" in entries else "docx"


def _entries(names: Iterable[str]) -> set[str]:
    return {name.replace("\\", "/").lower() for name in names}
