"""Tells the entries of a reference list from prose that stands among them."""

import re
from collections.abc import Iterator
from itertools import groupby

from files.readers.lines import HAN, Line, count_han, weigh

_YEAR = r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)"
_NUMBERED = re.compile(
    r"[\[［【〔]\s*\d{1,4}\s*[\]］】〕]|[(（]\d{1,3}[)）]|\d{1,3}(?:[.．、)](?!\d)|\s)|[①-⑳]|[-*•]\s"
)
# What an entry has and a sentence has not: a type code, an address, or a year, volume or page as a field of its own.
_FIELDS = re.compile(
    r"[\[［]\s?[A-Z]{1,2}(?:/[A-Z]{2})?\s?[\]］]|https?://|www\.|\bdoi\b|\bDOI\b|arXiv|\bISBN\b|\bpp?\.\s?\d|\b[Vv]ol\."
    rf"|{_YEAR}[a-z]?\s*(?:[.．,，;；:：)）(（。]|$)|{_YEAR}\s*年(?:\s*\d+\s*月)?(?:\s*\d+\s*日)?\s*(?:版|第|[.．。]?$|[，,]\s*[第页頁])"
    r"|第\s*[\d\-–~～、]+\s*[期页頁卷]|\bn\.d\.|出版社|[书書]局|印[书書][馆館]|\bPress\b"
)
# A year that belongs to a sentence: （王某，2019）, or "in 2019".
_YEAR_IN_PROSE = re.compile(
    rf"[(（][^\d()（）:：]{{2,60}}{_YEAR}[a-z]?[)）](?=[。，；.,;])|\b(?:in|by|since|from|until|before|after) {_YEAR}"
)
_VOLUME_OR_PAGES = re.compile(r"\d\(\d+\)|\d[-–]\d+\)?\.?$")
_TITLE = re.compile(r"《[^《》]{1,80}》|〈[^〈〉]{1,80}〉|https?://\S+")
_QUOTED_TITLE = re.compile(r"[“\"「][^“”\"「」。]{1,250}[”\"」]")
_CLAUSE_END = re.compile(r"[，。；！？,;!?．\[\]［］()（）]|\.(?!\d)")
_PUBLISHER = re.compile(
    r"(?:出版社|[学學日时時][报報]|大[学學]|[学學]院|研究[所院]|中心|[会會][议議]|文集|委[员員][会會]|[协協学學年][会會]|公司|[杂雜][志誌]|[部局]|主?[编編]|[著译譯])$"
)
_LOWER_WORD = re.compile(r"\b[a-z]{2,}\b")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|that|which)\b")
_CLOSED = re.compile(r"[.。．！？!?)）\]］》\d/]$")
_ENDS_IN_CLAUSE = re.compile(rf"[{HAN}]{{4}}[”’）)]?(?:\[[\d,\-]+\])?[。！？][”’]?(?:\[[\d,\-]+\])?$")
# A title, perhaps with a second part, and the name of a journal or conference.
_MOST_CLAUSES = 3
_MOST_UNDATED_WEIGHT = 250


def is_numbered_entry(text: str) -> bool:
    return text[0] in "[［" and bool(_NUMBERED.match(text)) and _judge(text) == "entry"


def entries(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """The spans of these lines that are entries of a reference list."""
    items = list(_items(lines))
    runs = [(kind, list(run)) for kind, run in groupby(items, key=lambda item: _judge(item.text))]
    kinds = [None, *(kind for kind, _ in runs), None]
    for index, (kind, run) in enumerate(runs):
        # Subheadings, wrapped ends and undated works are short and say little, and so do bits of prose.
        beside = (kinds[index], kinds[index + 2])
        if kind == "entry" or (kind == "short" and "prose" not in beside and _may_be_titles(run)):
            yield run[0].start, run[-1].end


def _items(lines: list[Line]) -> Iterator[Line]:
    """Wrapped lines put together again."""
    held: list[Line] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        held.append(line)
        if following is None or _NUMBERED.match(following.text) or _CLOSED.search(line.text[-1]) or len(held) > 8:
            joint = " " if line.text[-1].isascii() else ""
            yield Line(held[0].start, line.end, joint.join(part.text for part in held))
            held = []


def _judge(text: str) -> str:
    """entry, prose, or short when there is too little to tell."""
    if len(text) > 1500:
        return "prose"
    text = _YEAR_IN_PROSE.sub("", text)
    dated = _FIELDS.search(text)
    bare = _TITLE.sub("，", text)
    if dated:
        bare = _QUOTED_TITLE.sub("，", bare, count=1)
    clauses = [clause.strip() for clause in _CLAUSE_END.split(bare)]
    long = [clause for clause in clauses if _is_long(clause)]
    last = next((clause for clause in reversed(clauses) if weigh(clause)), "")
    # An entry ends with where it was published. A sentence ends with a clause.
    sentence = bool(_ENDS_IN_CLAUSE.search(bare[-24:])) and not _PUBLISHER.search(last) and (bool(long) or not dated)
    if sentence or len(long) > _MOST_CLAUSES or sum(map(weigh, long)) > 70 or weigh(text) > 250:
        return "prose"
    if dated:
        ends_in_clause = len(long) > 1 and last in long and not count_han(last) and text.endswith(".")
        told = len(_VERB.findall(bare)) > 1 and not _VOLUME_OR_PAGES.search(text)
        return "prose" if ends_in_clause or told else "entry"
    return "short" if len(long) <= 1 and weigh(bare) <= 45 else "prose"


def _is_long(clause: str) -> bool:
    return (count_han(clause) >= 8 and not _PUBLISHER.search(clause) and clause.count("、") < 2) or len(
        _LOWER_WORD.findall(clause)
    ) >= 6


def _may_be_titles(run: list[Line]) -> bool:
    return sum(weigh(_TITLE.sub("", item.text)) for item in run) <= _MOST_UNDATED_WEIGHT
