"""Flags characters that change a text for a program and not for the eye. They stay: matching sees through them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from files.readers import garbling
from files.readers.lines import HAN
from files.readers.reading import Flag

_INVISIBLE = re.compile(
    "[\xad\u034f\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\U000e0000-\U000e007f]+"
)
# Beside emoji and in Arabic or Indic script, joiners and selectors have work to do.
_NEEDS_NO_JOINER = re.compile(f"[A-Za-z{HAN}，。、；： ,.]")
_TWINS = "аеорсухіјѕԁһԛԝАВЕКМНОРСТУХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_TWIN_RUN = re.compile(f"[{_TWINS}]+")
_FOREIGN_LETTER = re.compile("[\u0370-\u052f]")
_RADICALS = re.compile("[\u2e80-\u2fd5]+")
_BLOCK = 3000
_NEARBY = 200
_MOST_FLAGS_OF_A_KIND = 200


def find_disguises(text: str, *, typeset: bool) -> Iterator[Flag]:
    """`typeset` text comes from a PDF, whose writers put radicals for characters by themselves."""
    invisible = (found for found in _INVISIBLE.finditer(text) if _is_needless(text, found))
    yield from _flags("invisible-characters", invisible)
    twins = [found for found in _TWIN_RUN.finditer(text) if _is_in_latin_word(text, found)]
    radicals = [] if typeset else list(_RADICALS.finditer(text))
    yield from _flags("look-alike-letters", sorted(twins + radicals, key=re.Match.start))
    if not typeset:  # a PDF has been judged page by page
        yield from _garbled(text)


def condense(flags: Iterable[Flag]) -> tuple[Flag, ...]:
    """In order of place. Where one kind has too many to list, neighbours are put together."""
    by_kind: dict[str, list[Flag]] = {}
    for flag in sorted(flags, key=lambda flag: flag.start):
        by_kind.setdefault(flag.kind, []).append(flag)
    kept = []
    for found in by_kind.values():
        size = -(-len(found) // _MOST_FLAGS_OF_A_KIND)
        for group in (found[first : first + size] for first in range(0, len(found), size)):
            end = group[-1].end if group[0].end > group[0].start else group[0].end
            kept.append(replace(group[0], characters=sum(flag.characters for flag in group), end=end))
    return tuple(sorted(kept, key=lambda flag: flag.start))


def _is_needless(text: str, found: re.Match[str]) -> bool:
    before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
    return bool(_NEEDS_NO_JOINER.match(before) and _NEEDS_NO_JOINER.match(after))


def _is_in_latin_word(text: str, found: re.Match[str]) -> bool:
    beside = text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1]
    return any(letter.isascii() and letter.isalpha() for letter in beside) and not _FOREIGN_LETTER.search(beside)


def _flags(kind: str, matches: Iterable[re.Match[str]]) -> Iterator[Flag]:
    start = end = count = 0
    for found in matches:
        if count and found.start() - end > _NEARBY:
            yield Flag(kind, count, start, end)
            count = 0
        start, end, count = start if count else found.start(), found.end(), count + len(found[0])
    if count:
        yield Flag(kind, count, start, end)


def _garbled(text: str) -> Iterator[Flag]:
    for start in range(0, len(text), _BLOCK):
        if garbling.diagnose(block := text[start : start + _BLOCK]):
            yield Flag("garbled-text", len(block), start, start + len(block))
