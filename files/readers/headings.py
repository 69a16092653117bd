"""Recognises the headings of a document's parts and chapters, from styles or from their wording."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from files.readers.lines import Line, squeeze, weigh

# Matched against the whole line, in lower case and without spaces.
_NAMES = {
    "declaration": (
        r".{0,24}?(?:原[创創]性?|[独獨][创創]性?|[创創]新性|[诚誠]信|[郑鄭]重|授[权權]|版[权權]|[学學]位[论論]文|作者)"
        r".{0,12}?(?:[声聲]明|[申说說]明|承[诺諾]|授[权權]|保[证證])[书書页頁]?|[声聲]明|承[诺諾][书書]|授[权權][书書]"
        r"|(?:author'?s|candidate'?s|statutory|student|originality|copyright|academicintegrity)(?:declaration|statement)"
        r"|declaration|(?:declaration|statement|certificate)of(?:originality|authorship|academicintegrity|originalwork)"
    ),
    "abstract": r"(?:中文|英文|外文|[内內]容|[论論]文)?(?:摘要|提要)|(?:english|chinese)?abstract|executivesummary",
    "contents": (
        r"(?:[总總图圖表]|插[图圖]|表格|[图圖]表|中文|英文)?目[录錄次]|(?:插[图圖]|表格|[图圖]表|附表|[图圖表])(?:索引|清[单單])"
        r"|(?:tableof)?contents|(?:list|table|index)of(?:figures|tables|illustrations)(?:and(?:figures|tables))?"
    ),
    "notes": r"[注註][释釋]|[尾脚腳][注註]|(?:end|foot)?notes",
    "references": (
        r"(?:主要|中文|英文|外文)?(?:[参參]考|引用|徵引)(?:文[献獻]|[书書]目|[资資]料)(?:列?表|目[录錄])?(?:references?)?"
        r"|references?(?:list|cited)?|(?:selected)?bibliography|(?:works|literature)cited"
        r"|listofreferences"
        r"|(?:作者|本人)?[在攻硕碩博研读讀][^里裡]{1,7}期[间間].{0,12}(?:[论論]文|成果).{0,10}"
        r"|(?:listof)?publications"
    ),
    "acknowledgements": (
        r"致[谢謝][辞辭词詞]?|[谢謝][辞辭词詞誌]|[鸣鳴誌志][谢謝]|[后後][记記](?:[与及和]?致谢)?"
        r"|acknowledge?ments?"
    ),
    "appendix": (
        r"附[录錄件](?:[a-z\d一二三四五六七八九十ⅰ-ⅹ].{0,30}|[:：].{1,30})?"
        r"|appendi(?:x(?:[a-z\d].{0,60})?|ces)"
    ),
}
_NAMED = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _NAMES.items()))
_NUMERALS = "一二三四五六七八九十"
_NUMBER = re.compile(
    rf"^(?:第[{_NUMERALS}\d]+(?:章|部分)|[{_NUMERALS}]{{1,3}}[、.．]?|\d{{1,2}}[、.．]?|[ivx]{{1,4}}[.．])"
)
_DECORATION = "#*_=-—[]［］【】〔〕()（）<>《》:：.。、 \t\u3000"
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\xad\x0c\x1a\x00"))
# A label that shares its line with the text: 摘要：本文…, 【参考文献】[1]…, Abstract—This paper…
_INLINE = re.compile(
    r"[*\[［【〔]{0,2}\s*(?:(?P<abstract>(?:[内內]容)?[摘提]\s{0,4}要|abstract)|(?P<references>[参參]考文[献獻]|references)"
    r"|(?P<acknowledgements>致\s{0,4}[谢謝]|acknowledge?ments?))\s*[*\]］】〕:：—]+",
    re.IGNORECASE,
)
_PAGE_NUMBER = r"[(（]?(?:\d{1,4}|[ivxIVX]{1,6}|[Ⅰ-ⅿ]{1,3})[)）]?"
_LEADS_TO_PAGE = re.compile(rf"(?:\t|[.…·．_-] ?[.…·．_-]|…)\s*-? ?{_PAGE_NUMBER} ?-?$")
_ENDS_IN_NUMBER = re.compile(rf"(?:\s{_PAGE_NUMBER}|[^\x00-\x7f]\d{{1,3}})$")
_SENTENCE_MARK = re.compile(r"[。；;]|[，,:：]$|[a-z]{3}\.$")
_ENGLISH_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ROMAN_NUMBERS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# Ways to number chapters, the surest first.
_CHAPTER_FORMS = (
    re.compile(rf"第\s*([{_NUMERALS}]{{1,3}}|\d{{1,2}})\s*(?:章|部分)|(?i:chapter)\s+(\w{{1,6}})\b(?![,;]| [a-z])"),
    re.compile(rf"([{_NUMERALS}]{{1,3}})\s*[、．.\s]\s*\S"),
    re.compile(r"(\d{1,2})\s+[A-Z\u3400-\u9fff]"),
    re.compile(r"(\d{1,2}|[IVX]{1,4})[.．、]\s*[A-Z\u3400-\u9fff]"),
)
_UNNUMBERED = re.compile(
    r"[绪緒导導引][论論言]|前言|序言|[结結][论論语語]|[结結]束[语語]|(?:[总總][结結]|[结結][论論])[与與和及]展望"
    r"|introduction|preface|conclusions?|discussion|results|(?:materialsand)?methods|methodology|literaturereview"
)
_MARKDOWN = re.compile(r"(#{1,6})\s")


@dataclass(frozen=True)
class Heading:
    kind: str
    title: str
    inline: bool = False  # the section's text begins on the heading's own line


def leads_to_page(text: str) -> bool:
    """Whether the line ends as one in a table of contents does, with a tab or dots and a page number."""
    return bool(_LEADS_TO_PAGE.search(text[-16:]))


def ends_in_number(text: str) -> bool:
    return bool(_ENDS_IN_NUMBER.search(text[-10:]))


def could_be_heading(text: str) -> bool:
    return len(text) <= 120 and not _SENTENCE_MARK.search(text) and weigh(text) <= 40


def named_heading(text: str) -> Heading | None:
    """The heading of a part other than a chapter, if this line is one."""
    if len(text) <= 90 and not leads_to_page(text):
        key = _key(text)
        found = _NAMED.fullmatch(key) or _NAMED.fullmatch(_NUMBER.sub("", key))
        # Only the short, fixed names are headings whatever punctuation they carry.
        if found and found.lastgroup and (len(key) <= 6 or not re.search("[。，,;；]", text)):
            return Heading(found.lastgroup, _title(text))
    if (found := _INLINE.match(text)) and found.lastgroup and not leads_to_page(text):
        return Heading(found.lastgroup, _title(found[found.lastgroup]), inline=True)
    return None


def chapter_headings(lines: list[Line], candidates: list[int], levels: Mapping[int, int]) -> dict[int, Heading]:
    """The chapters' headings among the candidate lines, by index. `levels` gives outline levels by offset."""
    short = [i for i in candidates if could_be_heading(lines[i].text) and not leads_to_page(lines[i].text)]
    chosen = _styled(lines, short, levels)
    if len(chosen) < 2:
        numbered = (_numbered(lines, short, form) for form in _CHAPTER_FORMS)
        chosen = next(
            (found for found in numbered if len(found) >= 2), chosen or _numbered(lines, short, _CHAPTER_FORMS[0])
        )
        chosen += _unnumbered(lines, short, chosen)
    return {index: Heading("body", _chapter_title(lines, index)) for index in chosen}


def _styled(lines: list[Line], short: list[int], levels: Mapping[int, int]) -> list[int]:
    """The headings of the highest level that has several: a lone one above them is the document's title."""
    by_level: dict[int, list[int]] = {}
    for index in short:
        marks = _MARKDOWN.match(lines[index].text)
        if level := levels.get(lines[index].start) or (len(marks[1]) if marks else 0):
            by_level.setdefault(level, []).append(index)
    ranked = [by_level[level] for level in sorted(by_level)]
    if ranked and len(ranked[0]) == 1 and _CHAPTER_FORMS[0].search(lines[ranked[0][0]].text):
        return ranked[0]
    return next((found for found in ranked[:2] if len(found) > 1), ranked[0] if ranked else [])


def _numbered(lines: list[Line], short: list[int], form: re.Pattern[str]) -> list[int]:
    """Headings that count up. Of those with one number, the one with most text under it is the chapter itself,
    and not its mention in an outline or an item of a list."""
    found = [
        (index, _value(number[number.lastindex or 1])) for index in short if (number := form.match(lines[index].text))
    ]
    best: dict[int, tuple[int, int]] = {}
    for (index, value), (following, _) in pairwise([*found, (len(lines), 0)]):
        extent = lines[following - 1].end - lines[index].end
        if value >= 0 and extent > best.get(value, (0, 0))[0]:
            best[value] = extent, index
    chosen: list[int] = []
    for value in sorted(best):
        in_sequence = form is _CHAPTER_FORMS[0] or value <= 1 or (value - 1 in best and chosen)
        if in_sequence and (not chosen or best[value][1] > chosen[-1]):
            chosen.append(best[value][1])
    return chosen


def _unnumbered(lines: list[Line], short: list[int], numbered: list[int]) -> list[int]:
    """An introduction or conclusion without a number, outside the numbered chapters."""
    found = [index for index in short if _UNNUMBERED.fullmatch(_key(lines[index].text))]
    return [index for index in found if not numbered or not numbered[0] <= index <= numbered[-1]]


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    for names in (_ENGLISH_NUMBERS, _ROMAN_NUMBERS, tuple(_NUMERALS)):
        if number.lower() in names:
            return names.index(number.lower()) + 1
    tens, ten, units = number.partition("十")
    return (_NUMERALS.find(tens) + 1 if tens else 1) * 10 + (_NUMERALS.find(units) + 1 if units else 0) if ten else -1


def _chapter_title(lines: list[Line], index: int) -> str:
    """The number may have a line to itself."""
    text = lines[index].text
    if _CHAPTER_FORMS[0].fullmatch(text) and index + 1 < len(lines) and could_be_heading(lines[index + 1].text):
        text += " " + lines[index + 1].text
    return _title(text)


def _key(text: str) -> str:
    return squeeze(text.translate(_INVISIBLE)).lower().strip(_DECORATION).replace("’", "'")


def _title(text: str) -> str:
    words = text.translate(_INVISIBLE).strip("#*_=[]［］【】〔〕:： \t\u3000").split()
    # 摘　　要 is one word, spaced out.
    return ("" if all(len(word) == 1 and not word.isascii() for word in words) else " ").join(words)
