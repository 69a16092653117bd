"""Divides a text into sections. A heading leaves unchecked only what such a part plausibly holds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from files.readers import bibliography, formalities
from files.readers.headings import (
    Heading,
    chapter_headings,
    could_be_heading,
    ends_in_number,
    leads_to_page,
    named_heading,
)
from files.readers.lines import Line, split_lines, weigh
from files.readers.reading import CHECKED_BY_DEFAULT, Section

_KEYWORDS = re.compile(
    r"[*\[［【〔\s]*(?:[关關]\s*[键鍵]\s*[词詞字]|key\s?words?|index terms)\s*[*\]］】〕:：—\s]", re.IGNORECASE
)
_LETTER = re.compile(r"[^\W_]")
_ENTRY_NOISE = re.compile(r"[\W\d_]+")


@dataclass(frozen=True)
class _Start:
    offset: int
    kind: str
    title: str = ""


def find_sections(text: str, levels: Mapping[int, int], notes_start: int | None = None) -> tuple[Section, ...]:
    """Sections that tile the text. `levels` gives the outline level of the paragraphs that have one, by offset."""
    lines = split_lines(text[:notes_start])
    starts = list(_starts(text, lines, levels))
    if notes_start is not None:
        starts.append(_Start(notes_start, "notes"))
    sections = _tile(text, starts)
    # A document that is nothing but, say, a reference list was sent to have that checked.
    if not any(section.checked for section in sections):
        return (Section("body", "", 0, len(text), checked=True),)
    return sections


def _headings(lines: list[Line], levels: Mapping[int, int]) -> dict[int, Heading]:
    """By line index, in order. The line after a table of contents has an untitled one, if no other."""
    named: dict[int, Heading] = {}
    resumes: dict[int, int] = {}
    candidates = []
    last_seen: dict[str, int] = {}
    index, listing = 0, False
    while index < len(lines):
        heading = named_heading(lines[index].text) or _unheaded(lines, index, listing=listing)
        if heading and heading.kind == "contents":
            last_seen = last_seen or {_entry_key(line.text): i for i, line in enumerate(lines) if len(line.text) < 120}
            end = _contents_end(lines, index + (not heading.inline), last_seen)
            if end - index > 3 or (end - index > 1 and leads_to_page(lines[end - 1].text)):
                named[index], resumes[index], index = heading, end, end
                continue
        elif heading:
            named[index], listing = heading, heading.kind in ("references", "notes")
        else:
            candidates.append(index)
        index += 1
    chapters = chapter_headings(lines, _outside_lists(lines, candidates, named, levels), levels)
    for index in _mere_words(lines, named, sorted(chapters), levels):
        del named[index]
    resumed = {end: Heading("body", "") for start, end in resumes.items() if start in named}
    return dict(sorted((resumed | chapters | named).items()))


def _mere_words(
    lines: list[Line], named: Mapping[int, Heading], chapters: list[int], levels: Mapping[int, int]
) -> list[int]:
    """Between chapters, "摘要" or "致谢" on a line is an item of a list or a cell, unless it is styled as a chapter is.

    Reference lists and notes do end chapters, and a table of contents shows itself by its page numbers.
    """
    return [
        index
        for index, heading in named.items()
        if chapters
        and chapters[0] < index < chapters[-1]
        and heading.kind not in ("references", "notes")
        and levels.get(lines[index].start) != 1
        and not (heading.kind == "contents" and leads_to_page(lines[index + 1].text))
        and lines[index].start > lines[chapters[0]].end + 500
    ]


def _unheaded(lines: list[Line], index: int, *, listing: bool) -> Heading | None:
    """A table of contents or a numbered reference list shows what it is without a heading."""
    text = lines[index].text
    if leads_to_page(text) and not listing:
        following = lines[index : index + 5]
        if len(following) == 5 and all(_is_dotted_entry(line.text) for line in following):
            return Heading("contents", "", inline=True)
    if not listing and text.startswith(("[1]", "［1］")):
        entries = [line.text for line in lines[index : index + 9] if line.text[0] in "[［"][:3]
        if len(entries) == 3 and all(map(bibliography.is_numbered_entry, entries)):
            return Heading("references", "", inline=True)
    return None


def _is_dotted_entry(text: str) -> bool:
    return leads_to_page(text) and bool(re.search(r"…|\.\s?\.\s?\.|··", text)) and _is_title(text)


def _is_title(text: str) -> bool:
    return len(text) < 400 and "。" not in text and weigh(text) <= 60


def _contents_end(lines: list[Line], first: int, last_seen: Mapping[str, int]) -> int:
    """Entries end in a page number or, if they have none, come again as headings."""
    listed: set[str] = set()
    end = first
    paged = False
    for index in range(first, len(lines)):
        text, key = lines[index].text, _entry_key(lines[index].text)
        heading = named_heading(text)
        if not _is_title(text) or index - end > 2 or (heading and heading.kind == "contents" and paged):
            break
        if leads_to_page(text) or (ends_in_number(text) and could_be_heading(text) and "，" not in text):
            end, paged = index + 1, True
        elif key in listed or (heading and (paged or last_seen.get(key) == index)):
            break
        elif not paged and key and could_be_heading(text) and last_seen.get(key, 0) > index:
            end = index + 1
        elif not could_be_heading(text):
            break
        listed.add(key)
    return end


def _entry_key(text: str) -> str:
    return _ENTRY_NOISE.sub("", text).lower()


def _outside_lists(
    lines: list[Line], candidates: list[int], named: Mapping[int, Heading], levels: Mapping[int, int]
) -> list[int]:
    """Leave out "一、专著" and "2. Smith J" in a reference list or an appendix, which are no chapters."""
    kept, chosen, within = [], set(candidates), False
    for index, line in enumerate(lines):
        if index in named:
            within = named[index].kind in ("references", "appendix")
        elif index in chosen:
            if within and (levels.get(line.start) == 1 or re.match(r"第.{1,3}章|(?i:chapter) |##? ", line.text)):
                within = False
            if not within:
                kept.append(index)
    return kept


def _starts(text: str, lines: list[Line], levels: Mapping[int, int]) -> Iterator[_Start]:
    headings = _headings(lines, levels)
    first_part = next((index for index, heading in headings.items() if _ends_cover(heading)), len(lines))
    cover = formalities.cover_length(lines[:first_part], closed=first_part < len(lines))
    yield _Start(0, "cover" if cover else "body")
    headings = {cover: Heading("body", "")} | {index: heading for index, heading in headings.items() if index >= cover}
    current, formal = Heading("body", ""), formalities.Formalities(text)
    last_chapter = max((index for index, heading in headings.items() if heading.kind == "body"), default=0)
    for index, end in pairwise([*(index for index in headings if index < len(lines)), len(lines)]):
        heading, part = headings[index], lines[index:end]
        if heading.kind in CHECKED_BY_DEFAULT:
            current = heading
            yield from _checked_part(heading, part)
            continue
        spans = list(_plausible(heading, part, formal))
        if spans or len(part) == 1 or index > last_chapter or levels.get(part[0].start) == 1:
            yield from _unchecked_part(heading, part, spans)
        else:  # a subheading about references, say, with none under it
            yield _Start(part[0].start, "body" if current.kind == "abstract" else current.kind, current.title)


def _ends_cover(heading: Heading) -> bool:
    """A styled line on a cover may be the document's title. A numbered one is not."""
    return heading.kind != "body" or bool(
        re.match(r"第.{1,5}章|\d|[一壹][、.\s]|(?i:chapter|introduction)|[绪引前]", heading.title)
    )


def _checked_part(heading: Heading, part: list[Line]) -> Iterator[_Start]:
    yield _Start(part[0].start, heading.kind, heading.title)
    if heading.kind != "abstract":
        return
    # The abstract ends with its keywords or, lacking them, where an abstract would.
    last = next((line for line in part if _KEYWORDS.match(line.text)), None)
    if last is None and part[-1].end - part[0].start > 6000:
        last = part[0] if heading.inline else part[min(1, len(part) - 1)]
    # What little follows is the title of the abstract in the other language.
    if last and part[-1].end - last.end > 200:
        yield _Start(last.end + 1, "body")


def _plausible(heading: Heading, part: list[Line], formal: formalities.Formalities) -> Iterable[tuple[int, int]]:
    content = part if heading.inline else part[1:]
    if not content:
        return ()
    if heading.kind == "contents":
        return [(content[0].start, content[-1].end)]
    if heading.kind == "references":
        return bibliography.entries(content)
    return formal.spans(heading.kind, content)


def _unchecked_part(heading: Heading, part: list[Line], spans: list[tuple[int, int]]) -> Iterator[_Start]:
    """The heading and what belongs under it. Whatever else stands there is body."""
    if not heading.inline:
        spans = [(part[0].start, part[0].end), *spans]
    yield _Start(part[0].start, "body", heading.title)
    for start, end in spans:
        yield _Start(start, heading.kind, heading.title)
        yield _Start(end, "body", heading.title)


def _tile(text: str, starts: list[_Start]) -> tuple[Section, ...]:
    """A stretch without letters, or one that goes on as before, joins the section before it."""
    kept: list[_Start] = []
    for start, end in zip(starts, [*(start.offset for start in starts[1:]), len(text)], strict=True):
        if _LETTER.search(text, start.offset, end) and (
            not kept or (kept[-1].kind, kept[-1].title) != (start.kind, start.title)
        ):
            kept.append(start)
    offsets = [0, *(start.offset for start in kept[1:]), len(text)]
    return tuple(
        Section(start.kind, start.title, begin, end, start.kind in CHECKED_BY_DEFAULT)
        for start, (begin, end) in zip(kept, pairwise(offsets), strict=False)
    )
