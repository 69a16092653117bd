"""Sources that arrive through the site: stored at once, and read by a worker a few at a time."""

import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from checker.corpus.sources import changing_corpus, insert, new_source, publish
from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue
from checker.models import Library, Source
from files import store
from files.errors import UserError
from files.readers.archives import Member
from files.readers.sandbox import read_many

STEP_FILES = 200
STEP_BYTES = 2_000_000
STEP_SECONDS = 0.5


def add_uploads(library: Library, members: Iterable[Member], **details: Any) -> tuple[int, int]:
    """Queue the files. Gives how many were new to the library, and how many it had already."""
    with store.saving() as save:
        sources = [
            new_source(library, member.name, member.data, file=save(member.data), **details)
            if isinstance(member.data, bytes)
            else new_source(library, member.name, secrets.token_bytes(), **details, **_failed(member.data))
            for member in members
        ]
        with changing_corpus():
            added = sum(len(insert(library, sources[at : at + 5_000])) for at in range(0, len(sources), 5_000))
            store.delete(source.file for source in sources if source.pk is None)
            enqueue("import", [library.pk], lane=f"import:{library.pk}")
    return added, len(sources) - added


def read_waiting(lease: Lease) -> bool:
    # After a crash, one file at a time, so that only the one to blame is given up.
    waiting = list(_waiting(lease.subject)[: STEP_FILES if lease.attempt == 1 else 1])
    outcomes = list(zip(waiting, read_many(_step_of(waiting), plain=True), strict=False))
    with changing_corpus(), lease.commit():
        texts = {}
        for source, reading in outcomes:
            if isinstance(reading, UserError):
                _settle(source, _failed(reading))
            elif _settle(source, {"state": Source.State.READY, "characters": len(reading.text)}):
                texts[source.pk] = reading.text
        publish(texts)
    return _waiting(lease.subject).exists()


def fail_waiting(library: int, error: UserError) -> bool:
    for source in _waiting(library)[:1]:
        _settle(source, _failed(error))
    return _waiting(library).exists()


def _waiting(library: int) -> QuerySet[Source]:
    return Source.objects.filter(library=library, state=Source.State.WAITING).order_by("pk")


def _step_of(sources: list[Source]) -> Iterator[bytes | UserError]:
    """The files of as many sources as make a short step, so that checks get their turn."""
    deadline, size = time.monotonic() + STEP_SECONDS, 0
    for source in sources:
        data = store.read_or_error(source.file)
        yield data
        size += len(data) if isinstance(data, bytes) else 0
        if size > STEP_BYTES or time.monotonic() > deadline:
            return


def _failed(error: UserError) -> dict[str, Any]:
    return {"state": Source.State.FAILED, "error": error.as_json()}


def _settle(source: Source, fields: dict[str, Any]) -> bool:
    """False if the source has been deleted meanwhile."""
    store.delete([source.file])
    return bool(Source.objects.filter(pk=source.pk, state=Source.State.WAITING).update(file="", **fields))
