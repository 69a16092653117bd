"""What a reader gives back. Offsets count code points in `Reading.text`, end exclusive."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from files.errors import gettext_noop

SECTION_LABELS = {
    "cover": gettext_noop("Cover"),
    "declaration": gettext_noop("Declaration"),
    "abstract": gettext_noop("Abstract"),
    "contents": gettext_noop("Contents"),
    "body": gettext_noop("Body"),
    "notes": gettext_noop("Notes"),
    "references": gettext_noop("References"),
    "acknowledgements": gettext_noop("Acknowledgements"),
    "appendix": gettext_noop("Appendix"),
}
SECTION_KINDS = tuple(SECTION_LABELS)
CHECKED_BY_DEFAULT = ("abstract", "body", "notes", "appendix")

FLAG_LABELS = {
    "hidden-text": gettext_noop("Hidden text, left out of the count"),
    "white-text": gettext_noop("White text, left out of the count"),
    "tiny-text": gettext_noop("Tiny text, left out of the count"),
    "invisible-characters": gettext_noop("Invisible characters inside the text"),
    "look-alike-letters": gettext_noop("Look-alike letters from another script"),
    "picture-page": gettext_noop("A page that is mostly a picture, which is not checked"),
    "garbled-text": gettext_noop("Garbled text, in which nothing can be matched"),
}


@dataclass(frozen=True)
class Section:
    """A part of the document. Sections tile the text, and each chapter is one."""

    kind: str
    title: str
    start: int
    end: int
    checked: bool


@dataclass(frozen=True)
class Flag:
    """A sign of tampering or of text that could not be read. Removed text has `start == end`."""

    kind: str
    characters: int
    start: int
    end: int
    page: int | None = None


@dataclass(frozen=True)
class Reading:
    text: str
    format: str
    sections: tuple[Section, ...]
    flags: tuple[Flag, ...] = ()
    quotations: tuple[tuple[int, int], ...] = ()
    citations: tuple[tuple[int, int], ...] = ()

    def checking(self, kinds: Collection[str]) -> Self:
        """The same reading with exactly these kinds of section checked."""
        return replace(self, sections=tuple(replace(s, checked=s.kind in kinds) for s in self.sections))

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "sections": tuple(map(asdict, self.sections)),
            "flags": tuple(map(asdict, self.flags)),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            text=data["text"],
            format=data["format"],
            sections=tuple(Section(**section) for section in data["sections"]),
            flags=tuple(Flag(**flag) for flag in data["flags"]),
            quotations=tuple((start, end) for start, end in data["quotations"]),
            citations=tuple((start, end) for start, end in data["citations"]),
        )
