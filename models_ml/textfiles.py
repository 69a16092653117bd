"""Reads the plain files that training takes: pair lists, dictionaries, synonyms and unlabelled text."""

import re
from pathlib import Path

import chardet

from models_ml.errors import InputError

# Left to guess freely, the detector takes short Chinese files for Korean or Japanese ones.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"]
WORKBOOK_OR_DOCUMENT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")


def read_text(path: Path) -> str:
    """The file's text, with LF line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if data.startswith(WORKBOOK_OR_DOCUMENT):
        raise InputError(f"{path} is not a text file. Save it as CSV UTF-8 or as plain text.")
    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, compat_names=False)[
        "encoding"
    ]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: the text is damaged or oddly encoded. Save it as UTF-8.") from error
    return re.sub(r"\r+\n|\r", "\n", text.removeprefix("\ufeff"))


def read_dictionary(path: Path) -> list[str]:
    """One word a line. The frequency and the tag that jieba's own dictionaries add are ignored."""
    return [line.split()[0] for line in read_text(path).split("\n") if line.strip()]
