"""Finds the near-duplicate sources of a library, and merges them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from checker.corpus.sources import changing_corpus, delete_sources, source_texts
from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue, withdraw
from checker.models import Duplicate, DuplicateScan, Library, Sketch, Source
from files import audit
from files.errors import UserError, gettext_noop

T = TypeVar("T")

LEAST_SHARE = 0.8
STEP_CHARACTERS = 4_000_000
STEP_ROWS = 500

GONE = gettext_noop("One of these sources has already been merged or deleted.")


@transaction.atomic
def start_scan(library: Library) -> None:
    withdraw("duplicates", [library.pk])
    _pairs(library.pk).delete()
    DuplicateScan.objects.update_or_create(library=library, defaults={"paired": False, "finished": None, "error": None})
    enqueue("duplicates", [library.pk], lane=f"duplicates:{library.pk}")


def duplicates_of(library: Library) -> QuerySet[Duplicate]:
    found = _pairs(library.pk).exclude(older_share=None)
    return found.select_related("older", "newer").order_by("older", "newer")


def merge(*, user: User, library: Library, pair: int, keep_newer: bool) -> Source:
    """Delete one source of the pair. The other takes over the author and year that it lacks, and is returned."""
    with changing_corpus():
        duplicate = duplicates_of(library).filter(pk=pair).first()
        if not duplicate:
            raise UserError(GONE)
        kept, dropped = (duplicate.newer, duplicate.older) if keep_newer else (duplicate.older, duplicate.newer)
        kept.author, kept.year = kept.author or dropped.author, kept.year or dropped.year
        kept.save(update_fields=["author", "year"])
        # Further copies that were paired only with the dropped source are compared with the kept one instead.
        linked = Duplicate.objects.filter(Q(older=dropped) | Q(newer=dropped)).values_list("older", "newer")
        others = {source for sources in linked for source in sources} - {kept.pk, dropped.pk}
        delete_sources(Source.objects.filter(pk=dropped.pk))
        _queue_pairs(library, kept.pk, others)
        audit.record(user, "corpus.merge", f"{library.name}: {dropped.name} → {kept.name}")
    return kept


def _queue_pairs(library: Library, kept: int, others: set[int]) -> None:
    known = set(_pairs(library.pk).values_list("older", "newer"))
    if pairs := {(min(kept, other), max(kept, other)) for other in others} - known:
        Duplicate.objects.bulk_create(Duplicate(older_id=older, newer_id=newer) for older, newer in sorted(pairs))
        DuplicateScan.objects.filter(library=library).update(finished=None)
        enqueue("duplicates", [library.pk], lane=f"duplicates:{library.pk}")


def run_scan(lease: Lease) -> bool:
    """Sketch each source once, pair those with like sketches, and then compare each pair's texts."""
    scan = DuplicateScan.objects.filter(library=lease.subject).first()
    if not scan:
        return False
    if scan.paired:
        return _verify(lease)
    if not _sketch(lease):
        _pair(lease)
    return True


def fail_scan(library: int, error: UserError) -> None:
    DuplicateScan.objects.filter(library=library).update(error=error.as_json(), finished=timezone.now())


def _sketch(lease: Lease) -> bool:
    from checker.matching.sketches import sketch

    missing = Source.objects.filter(library=lease.subject, state=Source.State.READY, sketch=None).order_by("pk")
    sources = _one_step(list(missing.values_list("pk", "characters")[:STEP_ROWS]))
    texts = source_texts(sources)
    sketches = {source: sketch(texts.get(source, "")).astype("<u8").tobytes() for source in sources}
    with _writing(lease):
        present = missing.filter(pk__in=sources).values_list("pk", flat=True)
        Sketch.objects.bulk_create(Sketch(source_id=source, hashes=sketches[source]) for source in present)
    return bool(sources)


def _pair(lease: Lease) -> None:
    import numpy as np

    from checker.matching.sketches import likely_pairs

    sketches = Sketch.objects.filter(source__library=lease.subject).order_by("pk")
    rows = list(sketches.values_list("pk", "hashes"))
    pairs = [(rows[a][0], rows[b][0]) for a, b in likely_pairs([np.frombuffer(hashes, "<u8") for _, hashes in rows])]
    with _writing(lease):
        present = set(sketches.values_list("pk", flat=True))
        Duplicate.objects.bulk_create(Duplicate(older_id=a, newer_id=b) for a, b in pairs if {a, b} <= present)
        DuplicateScan.objects.filter(library=lease.subject).update(paired=True)


def _verify(lease: Lease) -> bool:
    from checker.matching.sketches import shares

    waiting = _pairs(lease.subject).filter(older_share=None).select_related("older", "newer").order_by("pk")
    pairs = _one_step([(pair, pair.older.characters + pair.newer.characters) for pair in waiting[:STEP_ROWS]])
    texts = source_texts({source for pair in pairs for source in (pair.older_id, pair.newer_id)})
    found = {pair.pk: shares(texts.get(pair.older_id, ""), texts.get(pair.newer_id, "")) for pair in pairs}
    with _writing(lease):
        for pk, (older, newer) in found.items():
            row = Duplicate.objects.filter(pk=pk)
            if min(older, newer) >= LEAST_SHARE:
                row.update(older_share=older, newer_share=newer)
            else:
                row.delete()
        if not waiting.exists():
            DuplicateScan.objects.filter(library=lease.subject).update(finished=timezone.now())
    return bool(pairs)


def _one_step(sized: list[tuple[T, int]]) -> list[T]:
    """The first items, up to about a second's worth of characters."""
    starts = accumulate((size for _, size in sized), initial=0)
    return [item for (item, _), start in zip(sized, starts, strict=False) if start < STEP_CHARACTERS]


@contextmanager
def _writing(lease: Lease) -> Iterator[None]:
    """No source can be deleted during this transaction."""
    with changing_corpus(), lease.commit():
        yield


def _pairs(library: int) -> QuerySet[Duplicate]:
    return Duplicate.objects.filter(older__library=library, newer__library=library)
