"""Reads one document in this process. Files from users go through `sandbox` instead."""

from functools import partial

from files.errors import UserError
from files.readers import limits, refusals
from files.readers import plain as plain_text
from files.readers.disguises import condense, find_disguises
from files.readers.draft import Draft
from files.readers.marks import find_citations, find_quotations
from files.readers.reading import Reading, Section
from files.readers.sniffing import sniff
from files.readers.structure import find_sections


def read(data: bytes, *, plain: bool = False) -> Reading:
    """Read a file of any supported format, or raise UserError with the cause.

    `plain` gives the same text as one body section, without flags, quotations and citations.
    """
    if not data:
        raise refusals.empty()
    if len(data) > limits.MAX_DOCUMENT_BYTES:
        raise refusals.too_large()
    kind = sniff(data)
    if kind == "text":
        return read_text(plain_text.decode(data), plain=plain)
    draft = Draft()
    try:
        _fill(draft, kind, data)
    except (UserError, MemoryError, ImportError):
        raise
    except Exception as error:
        # Parsers meet damage with every kind of exception.
        raise refusals.damaged() from error
    return _finish(draft.text, kind, draft, plain=plain)


def read_text(text: str, *, plain: bool = False) -> Reading:
    """Read pasted text, by the rules of a text file."""
    text = plain_text.tidy(text)
    if len(text) > limits.MAX_CHARACTERS:
        raise refusals.too_long()
    return _finish(text, "text", Draft(), plain=plain)


def _fill(draft: Draft, kind: str, data: bytes, depth: int = 0) -> None:
    """Each reader is imported when its format comes up, which keeps a parser's start short."""
    if kind == "docx":
        from files.readers import docx

        docx.read(data, draft, partial(embed, depth=depth + 1))
    elif kind == "doc":
        from files.readers import doc

        doc.read(data, draft)
    elif kind == "pdf":
        from files.readers import pdf

        pdf.read(data, draft)
    elif kind == "rtf":
        from files.readers import rtf

        rtf.read(data, draft)
    elif kind == "odt":
        from files.readers import odt

        odt.read(data, draft)
    elif kind in ("html", "mhtml"):
        from files.readers import web

        (web.read if kind == "html" else web.read_archived)(data, draft)
    elif kind == "text":
        draft.add(plain_text.tidy(plain_text.decode(data)).rstrip("\n"))
        draft.end_paragraph()
    else:
        raise refusals.is_archive()


def embed(data: bytes, draft: Draft, depth: int = 1) -> None:
    """Read a document that a .docx includes whole. Its notes stay where it stands."""
    if depth > limits.MAX_NESTING:
        raise refusals.nested_too_deep()
    fragment = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
    _fill(draft, "html" if fragment else sniff(data), data, depth)
    draft.notes_start = None


def _finish(text: str, kind: str, draft: Draft, *, plain: bool) -> Reading:
    _refuse_if_unreadable(text, draft)
    if plain:
        return Reading(text, kind, (Section("body", "", 0, len(text), checked=True),))
    flags = condense([*draft.flags, *find_disguises(text, typeset=kind == "pdf")])
    sections = find_sections(text, draft.headings, draft.notes_start)
    return Reading(text, kind, sections, flags, find_quotations(text, draft), find_citations(text, draft))


def _refuse_if_unreadable(text: str, draft: Draft) -> None:
    kinds = [flag.kind for flag in draft.flags]
    # Photographed pages in a Word file, under a title and a name.
    if len(text) < 50 * kinds.count("picture-page") and draft.page is None:
        raise refusals.scanned()
    if not any(map(str.isalnum, text)):
        raise refusals.only_concealed_text() if set(kinds) - {"picture-page"} else refusals.no_text()
