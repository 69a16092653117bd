"""Finds what does not add up between the database, the store and the index, and mends what it can."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from checker.checks.submit import queue_checks
from checker.corpus.replica import replica
from checker.corpus.sources import delete_sources
from checker.jobs.queue import enqueue
from checker.models import Check, Job, Library, Source, SourceText
from checker.operations.stored_files import references, stored_keys

# An upload's file is stored a little before its row is committed.
YOUNGEST_ORPHAN = timedelta(hours=1)


@dataclass(frozen=True)
class Problem:
    description: str
    repair: Callable[[], object] | None = None


def problems() -> Iterator[Problem]:
    yield from _files()
    yield from _forgotten_work()
    for source in Source.objects.filter(state=Source.State.READY).exclude(pk__in=SourceText.objects.values("pk")):
        remove = partial(delete_sources, Source.objects.filter(pk=source.pk))
        yield Problem(f"Source {source.pk} ({source.name}) has lost its text and must be imported again.", remove)
    if fault := replica().fault():
        yield Problem(f"This host's index {fault}.", replica().mend)


def _files() -> Iterator[Problem]:
    stored = set(stored_keys())
    used = set()
    for reference in references():
        used.add(reference.key)
        if reference.key not in stored and not default_storage.exists(reference.key):
            yield Problem(
                f"{reference.model} {reference.pk} has lost its file {reference.key}; restore it from a backup."
            )
    for key in sorted(stored - used):
        if default_storage.exists(key) and default_storage.get_modified_time(key) < timezone.now() - YOUNGEST_ORPHAN:
            yield Problem(f"The file {key} belongs to no row.", partial(_set_aside, key))


def _set_aside(key: str) -> None:
    """Not deleted: against the wrong database, every file would look like an orphan."""
    path = settings.DATA_DIR / "orphans" / key
    path.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(key) as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    default_storage.delete(key)


def _forgotten_work() -> Iterator[Problem]:
    def owed(kind: str) -> object:
        return Job.objects.filter(kind=kind).values("subject")

    unfinished = Check.objects.filter(state__in=Check.UNFINISHED)
    for check in unfinished.exclude(Q(pk__in=owed("check")) | Q(batch__in=owed("batch"))):
        yield Problem(f"Check {check.pk} is unfinished and in no queue.", partial(_requeue, check))
    waiting = Library.objects.filter(sources__state=Source.State.WAITING).exclude(pk__in=owed("import")).distinct()
    for library in waiting:
        repair = partial(enqueue, "import", [library.pk], lane=f"import:{library.pk}")
        yield Problem(f"Library {library.pk} has uploads waiting that are in no queue.", repair)


def _requeue(check: Check) -> None:
    if Check.objects.filter(pk=check.pk, state__in=Check.UNFINISHED).update(state=Check.State.QUEUED):
        check.refresh_from_db()
        queue_checks([check])
