"""Plain text and Markdown, which are kept as they are but for their line ends."""

import codecs
import re
from contextlib import suppress

from files.readers import refusals

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252")
_CONTROLS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LONE_SURROGATES = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    # UTF-8 is promised to read unchanged whatever it holds. Zeros in every other byte mean UTF-16.
    if not data or data.count(0) < len(data) / 4:
        with suppress(UnicodeDecodeError):
            return data.decode()
    import chardet

    # A few control characters are no reason to refuse a text, but the detector would take it for binary.
    blanked, strays = _CONTROLS.subn(b" ", data.rstrip(b"\0"))
    sample = blanked if strays <= 5 + len(data) // 200 and not data.startswith(_UTF16_MARKS) else data
    encoding = chardet.detect(
        sample, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]
    if encoding is None:
        raise refusals.unrecognised()
    return data.decode("cp950" if encoding.startswith("big5") else encoding, errors="replace")


def tidy(text: str) -> str:
    """Unix line ends, no byte-order mark, and nothing that cannot be stored as UTF-8."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _LONE_SURROGATES.sub("\ufffd", text)
