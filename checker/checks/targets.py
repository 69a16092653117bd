"""What a document is checked against: libraries, the rest of its batch, or one other document."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from django.db.models import Count

from checker.checks.submit import EMPTY_CORPUS
from checker.corpus.replica import replica
from checker.corpus.sources import source_texts
from checker.engine.findings import Findings, Scope, Sensitivity, Span
from checker.models import Library, Source
from checker.reports.result import Origin
from checker.workbench import Workbench
from files.errors import UserError


@dataclass(frozen=True)
class Query:
    text: str
    spans: Sequence[Span]
    sensitivity: Sensitivity
    progress: Callable[[float], None]


class Target(Protocol):
    def find(self, bench: Workbench, query: Query) -> Findings: ...

    def describe(self, sources: Collection[int]) -> dict[int, tuple[Origin, str]]:
        """Each one's origin and text. One that has been deleted since it was found is missing."""
        ...


def library_sizes(libraries: Collection[int]) -> dict[Library, int]:
    """The number of searchable sources in each library that has any."""
    ready = Source.objects.filter(library__in=libraries, state=Source.State.READY)
    counts = dict(ready.values_list("library").annotate(Count("pk")))
    return {library: counts[library.pk] for library in Library.objects.filter(pk__in=counts)}


class Corpus:
    def __init__(self, libraries: Collection[int], author: int | None = None) -> None:
        self.sizes = library_sizes(libraries)
        self.author = author

    def require_sources(self) -> None:
        if not self.sizes:
            raise UserError(EMPTY_CORPUS)

    def find(self, bench: Workbench, query: Query) -> Findings:
        check = partial(
            bench.detector.check,
            query.text,
            scope=Scope(libraries=frozenset(library.pk for library in self.sizes)),
            spans=query.spans,
            sensitivity=query.sensitivity,
            progress=query.progress,
        )
        return replica().search(check, progress=lambda _: query.progress(0))

    def describe(self, sources: Collection[int]) -> dict[int, tuple[Origin, str]]:
        texts = source_texts(sources)
        rows = Source.objects.filter(pk__in=texts).select_related("library")
        return {source.pk: (self._origin(source), texts[source.pk]) for source in rows}

    def _origin(self, source: Source) -> Origin:
        return Origin(
            kind="corpus",
            id=source.pk,
            name=source.name,
            title=source.title,
            author=source.author,
            year=source.year,
            library=source.library_id,
            library_name=source.library.name,
            confidential=source.library.confidential,
            own=self.author is not None and source.account_id == self.author,
        )


@dataclass(frozen=True)
class OtherDocument:
    name: str
    text: str

    def find(self, bench: Workbench, query: Query) -> Findings:
        return bench.detector.compare(
            query.text, self.text, spans=query.spans, sensitivity=query.sensitivity, progress=query.progress
        )

    def describe(self, sources: Collection[int]) -> dict[int, tuple[Origin, str]]:
        return {0: (Origin(kind="document", id=0, name=self.name, title=self.name, text=self.text), self.text)}
