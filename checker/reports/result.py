"""The result of a check: everything that a report shows, and nothing that needs the corpus again."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from checker.engine.findings import Kind, Sensitivity, Span
from files.readers.reading import Reading

FORMAT = 1


@dataclass(frozen=True)
class Origin:
    """Where passages were found, as it stood at the time of the check.

    `id` is that of a source (corpus) or of a check (batch). `own` means the document's author wrote it.
    Only the other document of a direct comparison, which no library holds, has its whole `text` here.
    """

    kind: Literal["corpus", "batch", "document"]
    id: int
    name: str
    title: str
    author: str = ""
    year: int | None = None
    library: int | None = None
    library_name: str = ""
    confidential: bool = False
    own: bool = False
    text: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(frozen=True)
class Passage:
    """A span of the document, and the excerpt of an origin that it resembles.

    Only a match has distances and `others`, the further origins of all or part of it.
    """

    start: int
    end: int
    origin: str
    source_start: int
    source_end: int
    excerpt: str
    kind: Kind
    confidence: float
    cosine: float | None = None
    euclidean: float | None = None
    manhattan: float | None = None
    others: tuple["Passage", ...] = ()

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"others": [other.as_json() for other in self.others]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        fields: dict[str, Any] = data | {"others": tuple(map(cls.from_json, data["others"]))}
        return cls(**fields)


@dataclass(frozen=True)
class Setup:
    """The record of how a check was run. `libraries` holds each one's name and number of sources."""

    model: str
    sensitivity: Sensitivity
    sections: tuple[str, ...]
    libraries: tuple[tuple[str, int], ...] = ()
    cross: bool = False
    peers: int = 0


@dataclass(frozen=True)
class Result:
    """`checked` is what every figure counts: the checked sections less the template.

    Matches are in document order. One from the corpus and one from the batch may overlap in part.
    """

    name: str
    reading: Reading
    checked: tuple[Span, ...]
    template: tuple[Span, ...]
    matches: tuple[Passage, ...]
    stock: tuple[Passage, ...]
    origins: dict[str, Origin]
    setup: Setup

    def blanking(self, origins: Collection[str]) -> Self:
        """The same figures, with nothing left of these origins' text or identity."""
        if not origins:
            return self

        def blank(passage: Passage) -> Passage:
            if passage.others:
                passage = replace(passage, others=tuple(map(blank, passage.others)))
            return replace(passage, excerpt="", source_start=0, source_end=0) if passage.origin in origins else passage

        return replace(
            self,
            matches=tuple(map(blank, self.matches)),
            stock=tuple(map(blank, self.stock)),
            origins={
                key: replace(origin, name="", title="", author="", year=None, text="") if key in origins else origin
                for key, origin in self.origins.items()
            },
        )

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "format": FORMAT,
            "reading": self.reading.as_json(),
            "matches": [match.as_json() for match in self.matches],
            "stock": [passage.as_json() for passage in self.stock],
            "origins": [vars(origin) for origin in self.origins.values()],
            "setup": vars(self.setup),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        setup = data["setup"]
        libraries = tuple(map(tuple, setup["libraries"]))
        return cls(
            name=data["name"],
            reading=Reading.from_json(data["reading"]),
            checked=tuple(map(tuple, data["checked"])),
            template=tuple(map(tuple, data["template"])),
            matches=tuple(map(Passage.from_json, data["matches"])),
            stock=tuple(map(Passage.from_json, data["stock"])),
            origins={origin.key: origin for origin in (Origin(**row) for row in data["origins"])},
            setup=Setup(**setup | {"sections": tuple(setup["sections"]), "libraries": libraries}),
        )
