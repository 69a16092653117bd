"""What a reader gives back. Offsets count code points in `Reading.text`, end exclusive."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

SECTION_KINDS = (
    "cover",
    "declaration",
    "abstract",
    "contents",
    "body",
    "notes",
    "references",
    "acknowledgements",
    "appendix",
)
CHECKED_BY_DEFAULT = ("abstract", "body", "notes", "appendix")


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
        return asdict(self)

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
