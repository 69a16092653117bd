"""Adds sources to libraries and removes them. Every write here also logs a change for the indexes."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from checker.models import Change, Library, Policy, Source, SourceText
from files import store


def new_source(library: Library, name: str, content: bytes, **details: Any) -> Source:
    """An unsaved source. `content` is what makes it the same as another; `details` are further fields."""
    details["title"] = (details.get("title") or PurePosixPath(name).stem or name)[:300]
    return Source(library=library, name=name[-1000:], digest=hashlib.sha256(content).hexdigest(), **details)


@contextmanager
def changing_corpus() -> Iterator[None]:
    """A transaction that waits for every other of its kind.

    Changes thus commit in the order of their ids, and an index that has seen one has missed none before it.
    Enter it before touching a job, as everyone does, or two writers can deadlock.
    """
    with transaction.atomic():
        Policy.objects.filter(pk=Policy.current().pk).update(pass_mark=F("pass_mark"))
        yield


def unknown(library: Library, sources: Sequence[Source]) -> list[Source]:
    """Those that the library lacks, each once. One that failed before may be tried again."""
    kept = library.sources.exclude(state=Source.State.FAILED).filter(digest__in=[source.digest for source in sources])
    seen = set(kept.values_list("digest", flat=True))
    fresh = {source.digest: source for source in reversed(sources) if source.digest not in seen}
    return [source for source in sources if fresh.get(source.digest) is source]


def insert(library: Library, sources: Sequence[Source]) -> list[Source]:
    """Save those that the library lacks. Call it while `changing_corpus`."""
    fresh = unknown(library, sources)
    library.sources.filter(state=Source.State.FAILED, digest__in=[source.digest for source in fresh]).delete()
    return Source.objects.bulk_create(fresh)


def add_texts(library: Library, texts: Sequence[tuple[Source, str]]) -> int:
    """Make new sources searchable, and give the number that the library did not have."""
    for source, text in texts:
        source.state, source.characters = Source.State.READY, len(text)
    with changing_corpus():
        added = insert(library, [source for source, _ in texts])
        publish({source.pk: text for source, text in texts if source.pk})
    return len(added)


def publish(texts: dict[int, str]) -> None:
    """Store the texts of saved sources. Call it while `changing_corpus`."""
    SourceText.objects.bulk_create(SourceText(source_id=source, text=text) for source, text in texts.items())
    Change.objects.bulk_create(Change(source=source) for source in texts)


def delete_sources(sources: QuerySet[Source]) -> int:
    """They stop matching at once. Each index drops its copy of their text within seconds."""
    with changing_corpus():
        rows = list(sources.values_list("pk", "file"))
        Change.objects.bulk_create(Change(source=source) for source, _ in rows)
        store.delete(file for _, file in rows)
        sources.delete()
    return len(rows)


def delete_library(library: Library) -> None:
    with changing_corpus():
        delete_sources(library.sources.all())
        library.delete()


def source_texts(sources: Iterable[int]) -> dict[int, str]:
    return dict(SourceText.objects.filter(pk__in=sources).values_list("pk", "text"))


def corpus_texts(library: str | None) -> Iterator[str]:
    """The texts of one of the site's libraries, or of all of them. Private libraries stay out."""
    texts = SourceText.objects.filter(source__library__owner=None).order_by("pk")
    if library:
        texts = texts.filter(source__library__name=library)
    return texts.values_list("text", flat=True).iterator(chunk_size=100)
