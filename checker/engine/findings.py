"""What the engine takes and gives. Offsets count code points in the original texts, end exclusive."""

from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
Kind = Literal["verbatim", "edited", "paraphrase", "translation"]
Sensitivity = Literal["loose", "standard", "strict"]  # Strict reports the most.


@dataclass(frozen=True)
class Entry:
    """A source as the index takes it."""

    source: int
    library: int
    text: str


@dataclass(frozen=True)
class Scope:
    """The sources that a search may see: those of these libraries (None for all), less the excluded."""

    libraries: frozenset[int] | None = None
    excluded: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Overlap:
    """A passage of the document and its counterpart in one source."""

    start: int
    end: int
    source: int
    source_start: int
    source_end: int
    kind: Kind
    confidence: float


@dataclass(frozen=True)
class Match(Overlap):
    """A passage with its best source. `others` are the further sources of all or part of it."""

    cosine: float
    euclidean: float
    manhattan: float
    others: tuple[Overlap, ...] = ()


@dataclass(frozen=True)
class Findings:
    """Matches and stock wording, each in document order. No two of them overlap in the document."""

    matches: tuple[Match, ...]
    stock: tuple[Overlap, ...] = ()
