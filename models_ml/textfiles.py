"""Reads the plain files that training takes: pair lists, dictionaries, synonyms and unlabelled text."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from models_ml.errors import InputError

# Left to guess freely, the detector takes short Chinese files for Korean or Japanese ones.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
WORKBOOK_OR_DOCUMENT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")


def read_text(path: Path) -> str:
    """The file's text, with LF line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if data.startswith(WORKBOOK_OR_DOCUMENT):
        raise InputError(f"{path} is not a text file. Save it as CSV UTF-8 or as plain text.")
    # Dictionaries and tables look like noise to the detector, so only a failure to decode rules an encoding out.
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if decoded is None:
        raise InputError(f"The encoding of {path} was not recognised. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", str(decoded).removeprefix("\ufeff"))


def read_dictionary(path: Path) -> list[str]:
    """One word a line. The frequency and the tag that jieba's own dictionaries add are ignored."""
    return [line.split()[0] for line in read_text(path).split("\n") if line.strip()]
