"""What people do to libraries and sources. The caller has made sure that the user manages them."""

from collections.abc import Collection, Iterable
from typing import IO, Any

from django.contrib.auth.models import Group, User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from checker.corpus.sources import delete_library, delete_sources
from checker.corpus.uploads import add_uploads
from checker.models import Library, Source
from files import audit
from files.errors import UserError, gettext_noop
from files.readers.archives import unpack

NAME_TAKEN = gettext_noop("There is already a library of this name.")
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
    added, known = add_uploads(library, members, **details)
    record_added(library, added, by=by)
    return added, known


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
