"""Plain text and Markdown, which are kept as they are but for their line ends."""

import charset_normalizer

from files.readers import refusals

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252"]


def decode(data: bytes) -> str:
    best = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False
    ).best()
    if best is None:
        raise refusals.unrecognised()
    return str(best)


def unify_line_ends(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
