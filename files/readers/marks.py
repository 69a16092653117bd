"""Finds quotations, attributed statements and citation marks."""

import re
from collections.abc import Iterable, Iterator

from files.readers.draft import Draft
from files.readers.lines import HAN, weigh

Span = tuple[int, int]

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_PAGES = r"(?:\s?[:：,，]\s?(?:pp?\.\s?)?\d{1,4}(?:[-–]\d{1,4})?)?"
_NUMBERS = r"[1-9]\d{0,2}(?:\s?[-–—~～,，、]\s?[1-9]\d{0,2}){0,20}"
_BRACKETED = re.compile(rf"[\[［〔【]\^?\s?{_NUMBERS}\s?[\]］〕】]")
_PARENTHESES = re.compile(r"[(（]([^()（）]{4,200})[)）]")
_AUTHOR_AND_YEAR = re.compile(
    rf"(?:\b[A-Z][\w'’-]+(?:\s+et\s+al\.?)?\s*[,，]?|[{HAN}]{{2}}\s?[,，]|[{HAN}]等人?[,，]?)\s?{_YEAR}{_PAGES}\s?(?:$|[;；,，])"
)
_MONTH = re.compile(
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber|Since|Until|In\b"
)
_YEAR_ALONE = re.compile(rf"{_YEAR}(?:[,，、]\s?{_YEAR})*{_PAGES}")
_NAME_BEFORE = re.compile(rf"(?:[A-Z][\w'’-]+|al\.?|[{HAN}]{{2}})\s?$")
_RAISED_CHARACTERS = re.compile("[①-⑳]|[¹²³⁴-⁹][⁰¹²³⁴-⁹⁻˒]*")
_RAISED_MARK = re.compile(rf"\s?[\[［(（]?(?:{_NUMBERS}|[①-⑳])[\]］)）]?\s?")
# An exponent follows a digit, a bracket or a short symbol; a citation follows a word or a punctuation mark.
_CITES_AFTER = re.compile(rf"(?:[{HAN}。，；！？”’」》.,;\"]|[A-Za-z]{{4}})$")

_QUOTED = re.compile(r"“[^“”]{1,1500}”|「[^「」]{1,1500}」|『[^『』]{1,1500}』|(?<![A-Za-z\d])\"[^\"\s][^\"]{0,1500}\"")
_MARKDOWN_QUOTE = re.compile(r"^> .+", re.MULTILINE)
_SAYS = re.compile(
    r"[认認][为為]|指出|提出|[写寫][道]|主[张張]|[强強][调調]|[发發][现現]|表明|[显顯]示|[规規]定|定[义義]|所[说說言述]|[说說曰云][过過]?[:：，]"
    r"|[Aa]ccording\sto|\b(?:argue[sd]?|state[sd]|claim(?:s|ed)|note[sd]|wr(?:ites|ote)|suggest(?:s|ed)?|found|show(?:s|ed)"
    r"|report(?:s|ed)|point(?:s|ed)?\sout|conclude[sd]?|observe[sd]|propose[sd]|sa(?:ys|id))(?:\sthat\b|[:,])"
)
_OWN_VOICE = re.compile(
    r"我(?![国國])|[笔筆]者|本(?:文|研究|章|[节節]|[论論]文|[实實][验驗]|人)|[结結]果|\b(?:I|[Ww]e|[Oo]ur|[Tt]his)\b"
)
_SENTENCE_END = re.compile(r"[。！？．!?]|(?<!\bal)(?<!\b[A-Z])(?<!\bp)(?<!\bpp)\.(?=\s|$|\[)")
_LONGEST_SENTENCE = 500


def find_citations(text: str, draft: Draft) -> tuple[Span, ...]:
    """The mark of a footnote is not in the text, so the character before it stands for it."""
    spans = [found.span() for found in _BRACKETED.finditer(text) if not _opens_line(text, found.start())]
    spans += (found.span() for found in _PARENTHESES.finditer(text) if _is_author_year(text, found))
    spans += (found.span() for found in _RAISED_CHARACTERS.finditer(text) if _is_raised_character(text, found))
    spans += (span for span in draft.superscripts if _is_raised_mark(text, span))
    spans += ((offset - 1, offset) for offset in draft.note_marks if offset)
    return _merged(span for span in spans if span[0] != draft.notes_start)


def find_quotations(text: str, draft: Draft) -> tuple[Span, ...]:
    spans = [found.span() for found in _QUOTED.finditer(text) if weigh(found[0]) >= 4]
    spans += (found.span() for found in _MARKDOWN_QUOTE.finditer(text))
    return _merged([*spans, *draft.block_quotes, *_attributed(text)])


def _attributed(text: str) -> Iterator[Span]:
    """Sentences that give someone else's view: X认为…, According to X…"""
    end = 0
    for verb in _SAYS.finditer(text):
        if verb.start() < end:
            continue
        start = max(end, verb.start() - 120)
        for boundary in _SENTENCE_END.finditer(text, start, verb.start()):
            start = boundary.end()
        subject = text[start : verb.start()]
        if _OWN_VOICE.search(subject) or not (subject.strip() or verb[0].endswith("to")):
            continue
        stop = _SENTENCE_END.search(text, verb.end(), verb.end() + _LONGEST_SENTENCE)
        end = stop.end() if stop else min(len(text), verb.end() + _LONGEST_SENTENCE)
        yield start + len(subject) - len(subject.lstrip()), end


def _opens_line(text: str, offset: int) -> bool:
    """There a number labels an entry or an item, unless the line was wrapped just before a mark."""
    before = text[max(offset - 12, 0) : offset]
    if before.rstrip(" \t\u3000")[-1:] not in ("", "\n"):
        return False
    return not re.match(r"\S{3,12}?[。，；.,;]", text[offset : offset + 5])


def _is_author_year(text: str, found: re.Match[str]) -> bool:
    if _YEAR_ALONE.fullmatch(found[1]):
        return bool(_NAME_BEFORE.search(text[max(found.start() - 30, 0) : found.start()]))
    cited = _AUTHOR_AND_YEAR.search(found[1])
    return cited is not None and not _MONTH.match(cited[0])


def _is_raised_character(text: str, found: re.Match[str]) -> bool:
    before, after = text[max(found.start() - 4, 0) : found.start()], text[found.end() : found.end() + 1]
    if found[0] < "①":
        return bool(_CITES_AFTER.search(before))
    # Circled numbers also count the items of a list, but then a word follows them.
    return (
        bool(before.strip()) and before[-1] != "\n" and (before[-1] in "”」》" or not after.isalnum()) and after != " "
    )


def _is_raised_mark(text: str, span: Span) -> bool:
    mark = text[span[0] : span[1]]
    return bool(_RAISED_MARK.fullmatch(mark) and _CITES_AFTER.search(text[max(span[0] - 5, 0) : span[0]].rstrip()))


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
