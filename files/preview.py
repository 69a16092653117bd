"""A document's text as a check will see it, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from files import store
from files.models import Document
from files.readers.archives import Member, unpack
from files.readers.reading import FLAG_LABELS, SECTION_LABELS, Flag, Reading, Section

PAGE_CHARACTERS = 30_000
MEMBERS_SHOWN = 200


@dataclass(frozen=True)
class Spot:
    """A section or a flag, with the page of the preview on which it begins."""

    of: Section | Flag
    label: str
    anchor: str
    page: int


@dataclass(frozen=True)
class Part:
    """What a page shows of one section: pieces of text, each after the flags that stand at its start."""

    section: Spot
    pieces: list[tuple[list[Spot], str]]


class Preview:
    def __init__(self, reading: Reading) -> None:
        self._text = reading.text
        self.length = len(reading.text)
        self.pages = range(0, self.length, PAGE_CHARACTERS)
        self.sections = [self._spot(s, SECTION_LABELS, f"section-{n}") for n, s in enumerate(reading.sections, 1)]
        self.flags = [self._spot(flag, FLAG_LABELS, f"flag-{n}") for n, flag in enumerate(reading.flags, 1)]

    def parts(self, start: int) -> Iterator[Part]:
        """The page that begins at this offset."""
        end = min(start + PAGE_CHARACTERS, self.length)
        for section in self.sections:
            first, last = max(section.of.start, start), min(section.of.end, end)
            if first < last:
                cuts = sorted(
                    {first, last, *(at for flag in self.flags if first < (at := self._place(flag.of)) < last)}
                )
                yield Part(section, [(self._flags_at(left), self._text[left:right]) for left, right in pairwise(cuts)])

    def _flags_at(self, offset: int) -> list[Spot]:
        return [flag for flag in self.flags if self._place(flag.of) == offset]

    def _place(self, of: Section | Flag) -> int:
        return min(of.start, self.length - 1)

    def _spot(self, of: Section | Flag, labels: dict[str, str], anchor: str) -> Spot:
        return Spot(of, labels[of.kind], anchor, self._place(of) // PAGE_CHARACTERS + 1)


def first_members(document: Document) -> list[Member]:
    """The first files in a zip, without their bytes, and one more if there are others."""
    with store.open_file(document.file) as file:
        members = islice(unpack(document.name, file), MEMBERS_SHOWN + 1)
        return [Member(each.name, b"") if isinstance(each.data, bytes) else each for each in members]
