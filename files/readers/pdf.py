"""PDF, with the pages that cannot be read flagged, and the whole refused if they are most of it."""

import re
import unicodedata

import pypdfium2
from pypdfium2 import raw

from files.readers import garbling, limits, refusals
from files.readers import pdf_layout as layout
from files.readers.draft import PICTURE_SHARE, Draft, count_letters
from files.readers.pdf_pages import Line, Page, read_page

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef“”‘’\U00020000-\U0003ffff"
_IS_WIDE = re.compile(f"[{_WIDE}]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{_WIDE}]) (?=[{_WIDE}])")
# Fonts share one glyph between a character and its radical, or several letters, and PDF writers name the wrong one.
_SHARED_GLYPHS = re.compile("[\u2f00-\u2fd5\uf900-\ufaff\ufb00-\ufb06]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f]")
_FEW_LETTERS = 50


def read(data: bytes, draft: Draft) -> None:
    pages = _pages(data)
    body = layout.measure_body(pages)
    layout.drop_furniture(pages, body)
    texts = [" ".join(line.text for line in page.lines) for page in pages]
    unread = _unread_pages(pages, texts)
    for page in pages:
        if unread.get(page.number) == "broken":
            page.lines = []
    notes = [(page.number, line) for page in pages for line in layout.take_footnotes(page, body)]
    starts = layout.paragraph_starts([line for page in pages for line in page.lines], body)
    writer = _Writer(draft)
    for page, text in zip(pages, texts, strict=True):
        draft.page = page.number
        if cause := unread.get(page.number):
            draft.flag("picture-page" if cause == "picture" else "garbled-text", count_letters(text))
        for line in page.lines:
            writer.add(line, opening=next(starts))
    writer.finish()
    if notes:
        draft.begin_notes()
        for (number, line), opening in zip(notes, layout.paragraph_starts([n for _, n in notes], body), strict=True):
            draft.page = number
            writer.add(line, opening=opening or layout.opens_note(line))
        writer.finish()


def _pages(data: bytes) -> list[Page]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (refusals.password_protected() if locked else refusals.damaged()) from error
    try:
        if len(document) > limits.MAX_PAGES:
            raise refusals.too_many_pages()
        pages, characters = [], 0
        for index in range(len(document)):
            pages.append(read_page(document, index))
            characters += sum(len(line.text) for line in pages[-1].lines)
            if characters > 1.1 * limits.MAX_CHARACTERS:  # running heads are still to go
                raise refusals.too_long()
        return pages
    finally:
        document.close()


def _unread_pages(pages: list[Page], texts: list[str]) -> dict[int, str]:
    """Page number -> picture, broken or scrambled. Refuses a document that is mostly such pages."""
    causes, scans, garbled = {}, 0, 0
    for page, text in zip(pages, texts, strict=True):
        if cause := garbling.diagnose(text):
            causes[page.number] = cause
            garbled += len(text)
        elif _is_picture(page, text):
            causes[page.number] = "picture"
            scans += count_letters(text) < _FEW_LETTERS
    length = sum(map(len, texts))
    if garbled > length * 2 / 3:
        raise refusals.garbled()
    if scans and (length < _FEW_LETTERS or (scans > len(pages) * 2 / 3 and length < 150 * len(pages))):
        raise refusals.scanned()
    return causes


def _is_picture(page: Page, text: str) -> bool:
    """A picture behind a full page of text is only stationery."""
    if page.picture_share > PICTURE_SHARE:
        return page.recognised or (page.picture_on_top and page.picture_share > 0.5) or len(text) < 300
    return page.picture_share > 0.15 and count_letters(text) < 10


class _Writer:
    """Holds each line back until the next shows how the two join."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.last = ""  # the end of the line before
        self.hyphen = False

    def add(self, line: Line, *, opening: bool) -> None:
        if opening:
            self.finish()
        elif line.text and self.last:
            self.draft.add(self._joint(line.text[0]))
        runs = [(_clean(text), look) for text, look in line.runs]
        runs[-1] = (runs[-1][0].rstrip(), runs[-1][1])
        if line.text:
            runs[0] = (runs[0][0].lstrip(), runs[0][1])
            self.last = line.text[-1]
            self.hyphen = runs[-1][0].endswith("-") and runs[-1][0][-2:-1].isalpha()
            runs[-1] = (runs[-1][0][:-1], runs[-1][1]) if self.hyphen else runs[-1]
        for text, look in runs:
            self.draft.add(text, look)

    def finish(self) -> None:
        self.draft.add("-" if self.hyphen else "")
        self.draft.end_paragraph()
        self.last, self.hyphen = "", False

    def _joint(self, first: str) -> str:
        if self.hyphen:
            return "" if first.islower() else "-"
        return "" if self.last in "-/" or _IS_WIDE.match(self.last) or _IS_WIDE.match(first) else " "


def _clean(text: str) -> str:
    text = _SHARED_GLYPHS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _CONTROLS.sub("", text))
    # PDFium takes wide letter-spacing for spaces. A few, as in a heading or between cells, are real.
    if " " not in text:
        return text
    closed, spaces = _SPACE_IN_CHINESE.subn("", text)
    return closed if spaces > max(4, len(closed) / 3) else text
