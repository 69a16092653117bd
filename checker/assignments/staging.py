"""Holds a class's files between their upload and the reviewer's word on whose each is."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet

from checker.assignments.handing_in import upload_for
from checker.assignments.roster import Author
from checker.checks.submit import TOO_MANY, Work
from checker.models import Assignment, Check, StagedFile
from files import store
from files.errors import UserError
from files.readers.archives import unpack
from files.readers.limits import MAX_BATCH_FILES


def stage(assignment: Assignment, uploads: Sequence[IO[Any]]) -> None:
    # Where each member sent a zip, its name may be all that says whose the file inside is.
    members = (member for upload in uploads for member in unpack(upload.name, upload, nested=len(uploads) > 1))
    room = MAX_BATCH_FILES - assignment.staged.count()
    rows: list[StagedFile] = []
    with store.saving() as save:
        for member in members:
            if len(rows) >= room:
                raise UserError(TOO_MANY, most=MAX_BATCH_FILES)
            rows.append(row := StagedFile(assignment=assignment, name=member.name[-1000:]))
            if isinstance(member.data, UserError):
                row.error = member.data.as_json()
            else:
                row.file = save(member.data)
        StagedFile.objects.bulk_create(rows)


def submit_staged(assignment: Assignment, authors: Mapping[int, Author | None]) -> list[Check]:
    """Check each staged file as its author's work. One whose author is None is discarded."""
    staged = assignment.staged.filter(pk__in=authors).order_by("pk")
    named = [(author, row) for row in staged if (author := authors[row.pk])]
    checks = upload_for(assignment, ((author, _work(row)) for author, row in named)) if named else []
    discard_staged(staged)
    return checks


@transaction.atomic
def discard_staged(staged: QuerySet[StagedFile]) -> None:
    store.delete(list(staged.values_list("file", flat=True)))
    staged.delete()


def _work(row: StagedFile) -> Work:
    if row.error:
        return Work(row.name, UserError(row.error["template"], **row.error["values"]))
    return Work(row.name, store.read_or_error(row.file))
