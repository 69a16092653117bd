"""What people do to libraries and sources. The caller has made sure that the user manages them."""

from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any

from django.contrib.auth.models import Group, User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet, Sum

from checker.corpus.sources import delete_library, delete_sources
from checker.corpus.uploads import add_uploads
from checker.models import Library, Source
from files import audit
from files.errors import UserError, gettext_noop
from files.quotas import usage
from files.readers.archives import Member, unpack

NAME_TAKEN = gettext_noop("There is already a library of this name.")
NO_ROOM = gettext_noop(
    "Your private libraries have no room for this upload. Upload fewer files at a time, delete some sources, "
    "or ask an administrator for a larger quota."
)
DETAILS = ["title", "author", "year", "account"]


def label(library: Library) -> str:
    """Administrators read the audit log, and a private library's name is not theirs to know."""
    return f"private library {library.pk}" if library.owner_id else f"library {library.pk} {library.name}"


def source_label(source: Source) -> str:
    title = "" if source.library.owner_id else f" {source.title[:100]}"
    return f"source {source.pk}{title} in {label(source.library)}"


def save_library(library: Library, *, by: User, groups: Collection[Group] | None = None) -> Library:
    """Create or change it. Without `groups` they stay as they are."""
    action = "corpus.settings" if library.pk else "corpus.create"
    try:
        with transaction.atomic():
            library.save()
            if groups is not None:
                library.groups.set(groups)
            audit.record(by, action, label(library))
    except IntegrityError as error:
        raise UserError(NAME_TAKEN) from error
    return library


def remove_library(library: Library, *, by: User) -> None:
    subject = label(library)
    delete_library(library)
    audit.record(by, "corpus.delete", subject)


def upload_sources(library: Library, uploads: Iterable[IO[Any]], *, by: User, **details: Any) -> tuple[int, int]:
    """Queue files and zips. Gives how many documents were new to the library, and how many it had already."""
    members = (member for upload in uploads for member in unpack(upload.name, upload))
    allowed = _within_quota(library.owner, members) if library.owner else members
    added, known = add_uploads(library, allowed, **details)
    record_added(library, added, by=by)
    return added, known


def _within_quota(owner: User, members: Iterable[Member]) -> Iterator[Member]:
    """Private libraries have as much room again as their owner's files. A character of text counts as a byte."""
    held = Source.objects.filter(library__owner=owner).aggregate(size=Sum("characters", default=0))["size"]
    room = usage(owner).quota - held
    for member in members:
        room -= len(member.data) if isinstance(member.data, bytes) else 0
        if room < 0:
            raise UserError(NO_ROOM)
        yield member


def record_added(library: Library, added: int, *, by: User) -> None:
    if added:
        audit.record(by, "corpus.add", f"{added} to {label(library)}")


def save_source(source: Source, *, by: User) -> None:
    """Only what describes it: a worker may be writing its state."""
    Source.objects.filter(pk=source.pk).update(**{name: getattr(source, name) for name in DETAILS})
    audit.record(by, "corpus.edit", source_label(source))


def remove_sources(library: Library, sources: QuerySet[Source], *, by: User) -> int:
    sources = sources.filter(library=library)
    first = sources.select_related("library").first()
    removed = delete_sources(sources)
    if first and removed:
        audit.record(by, "corpus.delete", source_label(first) if removed == 1 else f"{removed} from {label(library)}")
    return removed
