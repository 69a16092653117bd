"""Finds and counts sources, and says how far their import has come."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Count, Min, Q, QuerySet, Sum

from checker.jobs.queue import live_workers
from checker.models import Change, Library, Source


@dataclass
class Holdings:
    """A library's sources by state. `characters` are those of the searchable ones."""

    ready: int = 0
    waiting: int = 0
    failed: int = 0
    characters: int = 0

    @property
    def total(self) -> int:
        return self.ready + self.waiting + self.failed


def holdings(libraries: Iterable[Library]) -> dict[int, Holdings]:
    held: dict[int, Holdings] = defaultdict(Holdings)
    rows = Source.objects.filter(library__in=list(libraries)).values_list("library", "state")
    for library, state, count, characters in rows.annotate(count=Count("*"), size=Sum("characters")):
        setattr(held[library], state, count)
        held[library].characters += characters
    return held


def find_sources(library: Library, query: str = "", state: str = "") -> QuerySet[Source]:
    """Newest first. Each word of the query must be in the title, the author or the file's name, or be the year."""
    sources = library.sources.order_by("-pk")
    for word in query.split()[:8]:
        found = Q(title__icontains=word) | Q(author__icontains=word) | Q(name__icontains=word)
        sources = sources.filter(found | Q(year=word) if len(word) == 4 and word.isdecimal() else found)
    return sources.filter(state=state) if state in Source.State else sources


def unindexed(library: Library) -> QuerySet[Source]:
    """Those that have been read but that some running worker has yet to index. A check would wait for them."""
    revision = live_workers().aggregate(least=Min("revision"))["least"]
    if revision is None:
        return library.sources.none()
    return library.sources.filter(pk__in=Change.objects.filter(pk__gt=revision).values("source"))


def among(sources: QuerySet[Source], shown: Collection[Source]) -> set[int]:
    return set(sources.filter(pk__in=[source.pk for source in shown]).values_list("pk", flat=True))
