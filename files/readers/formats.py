"""Reads one document in this process. Files from users go through `sandbox` instead."""

from files.readers import docx, limits, refusals
from files.readers import plain as plain_text
from files.readers.draft import Draft
from files.readers.reading import Reading, Section
from files.readers.sniffing import sniff


def read(data: bytes, *, plain: bool = False) -> Reading:
    if not data:
        raise refusals.empty()
    if len(data) > limits.MAX_DOCUMENT_BYTES:
        raise refusals.too_large()
    kind = sniff(data)
    if kind == "text":
        return read_text(plain_text.decode(data))
    if kind != "docx":
        raise refusals.unsupported(kind)
    draft = Draft()
    docx.read(data, draft, lambda data, draft: None)
    return read_text(draft.text)


def read_text(text: str, *, plain: bool = False) -> Reading:
    text = plain_text.unify_line_ends(text)
    if not any(map(str.isalnum, text)):
        raise refusals.no_text()
    return Reading(text, "text", (Section("body", "", 0, len(text), True),))
