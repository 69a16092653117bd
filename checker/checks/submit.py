"""Accepts work for checking. Once one of these has returned, the work is owed whatever happens next."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, Self

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext

from checker.jobs.queue import enqueue
from checker.models import Assignment, Batch, Check, Policy, Source
from files import store
from files.errors import UserError, gettext_noop
from files.models import Document
from files.readers.archives import Member, unpack
from files.readers.limits import MAX_BATCH_FILES
from files.readers.reading import Reading
from files.readers.sandbox import read_isolated

EMPTY_CORPUS = gettext_noop(
    "There is nothing to check against: the chosen libraries hold no sources. Add sources or choose other libraries."
)
TOO_MANY = gettext_noop("A batch holds at most %(most)s files. Split it into smaller ones.")
NO_WORK = gettext_noop("Choose a file or paste some text.")
ONE_DOCUMENT = gettext_noop("This must be one document, not a zip of several.")


@dataclass(frozen=True)
class Work:
    """One document to check. Its author is for the caller to vouch for; a file's name says nothing."""

    name: str
    data: bytes | UserError
    pasted: bool = False
    document: Document | None = None
    author: User | None = None
    author_name: str = ""
    previous: Check | None = None


@dataclass(frozen=True)
class Options:
    """The caller has made sure that the user may check against these libraries."""

    libraries: Sequence[int]
    sensitivity: str = "standard"
    sections: Sequence[str] = field(default_factory=lambda: Policy.current().sections)
    cross: bool = False
    template: str | None = None
    assignment: Assignment | None = None

    @classmethod
    def of(cls, assignment: Assignment, *, cross: bool = False) -> Self:
        return cls(assignment.libraries, assignment.sensitivity, assignment.sections, cross, assignment=assignment)


def pasted(text: str, name: str = "") -> Work:
    text = text.replace("\r\n", "\n")  # Browsers send every line end so.
    opening = " ".join("".join(c if c.isprintable() else " " for c in text[:200]).split())
    title = name or Truncator(opening).chars(30) or gettext("Pasted text")
    return Work(title, text.encode(errors="replace"), pasted=True)


def uploaded(uploads: Iterable[IO[Any]]) -> Iterator[Work]:
    for upload in uploads:
        yield from (Work(member.name, member.data) for member in unpack(upload.name, upload))


def kept(documents: Iterable[Document]) -> Iterator[Work]:
    """From the file manager."""
    for document in documents:
        try:
            with store.open_file(document.file) as file:
                yield from (Work(each.name, each.data, document=document) for each in unpack(document.name, file))
        except UserError as error:
            yield Work(document.name, error, document=document)


def only_one(works: Iterator[Work | Member]) -> tuple[str, bytes]:
    work = next(works)
    if next(works, None):
        raise UserError(ONE_DOCUMENT)
    if isinstance(work.data, UserError):
        raise work.data.about(work.name)
    return work.name, work.data


def read_named(name: str, data: bytes) -> Reading:
    """Read a file that is not the document being checked, so that a failure must say which it was."""
    try:
        return read_isolated(data)
    except UserError as error:
        raise error.about(name) from error


def template_text(upload: IO[Any]) -> str:
    """Read now, in a child process, so that a bad template is refused before a whole batch depends on it."""
    return read_named(*only_one(uploaded([upload]))).text


Accepted = Callable[[list[Check]], None]


def submit(
    *, owner: User, works: Iterable[Work], options: Options, name: str = "", accepted: Accepted | None = None
) -> list[Check]:
    """Queue a check for each work. Several works, a cross-check or a template make a batch.

    A lone self-check counts as its owner's own writing. `accepted` runs last inside the transaction.
    """
    usable = Source.objects.filter(library__in=options.libraries).exclude(state=Source.State.FAILED)
    only_collected = options.assignment and not options.libraries
    if not (options.cross or only_collected or usable.exists()):
        raise UserError(EMPTY_CORPUS)
    with store.saving() as save:
        checks = [_new_check(owner, work, options, save) for work in _bounded(works)]
        if not checks:
            raise UserError(NO_WORK)
        if len(checks) == 1 and not options.assignment:
            checks[0].author = owner
        with transaction.atomic():
            if len(checks) > 1 or options.cross or options.template:
                batch = _new_batch(owner, name or _name_for(checks), options)
                for check in checks:
                    check.batch = batch
            _accept(checks, accepted)
    return checks


def submit_comparison(
    *, owner: User, work: Work, other: Work, sensitivity: str = "standard", accepted: Accepted | None = None
) -> Check:
    other_name, other_data = only_one(iter([other]))
    with store.saving() as save:
        check = _new_check(owner, work, Options([], sensitivity), save)
        check.author, check.other_name, check.other_file = owner, other_name[-1000:], save(other_data)
        with transaction.atomic():
            _accept([check], accepted)
    return check


def queue_checks(checks: Sequence[Check]) -> None:
    """They are of one batch, or there is one."""
    first = checks[0]
    if first.batch and first.batch.cross:
        enqueue("batch", [first.batch.pk], lane=lane_of(first))
    else:
        enqueue("check", [check.pk for check in checks if check.state == Check.State.QUEUED], lane=lane_of(first))


def lane_of(check: Check) -> str:
    """A user's single checks do not wait behind their own batches either."""
    return f"{'batch' if check.batch_id else 'single'}:{check.owner_id}"


def _accept(checks: list[Check], accepted: Accepted | None) -> None:
    Check.objects.bulk_create(checks)
    queue_checks(checks)
    if accepted:
        accepted(checks)


def _bounded(works: Iterable[Work]) -> Iterator[Work]:
    for count, work in enumerate(works, 1):
        if count > MAX_BATCH_FILES:
            raise UserError(TOO_MANY, most=MAX_BATCH_FILES)
        yield work


def _name_for(checks: Sequence[Check]) -> str:
    if len(checks) == 1:
        return checks[0].name
    return gettext("%(first)s and %(more)s more") % {"first": checks[0].name[-150:], "more": len(checks) - 1}


def _new_batch(owner: User, name: str, options: Options) -> Batch:
    return Batch.objects.create(
        owner=owner, name=name[:200], cross=options.cross, template=options.template, assignment=options.assignment
    )


def _new_check(owner: User, work: Work, options: Options, save: store.Saver) -> Check:
    check = Check(
        owner=owner,
        assignment=options.assignment,
        author=work.author,
        author_name=work.author_name,
        previous=work.previous,
        name=work.name[-1000:],
        pasted=work.pasted,
        document=work.document,
        libraries=list(options.libraries),
        sensitivity=options.sensitivity,
        sections=list(options.sections),
    )
    if isinstance(work.data, UserError):
        check.state, check.error, check.finished = Check.State.FAILED, work.data.as_json(), timezone.now()
        return check
    check.sha256 = hashlib.sha256(work.data).hexdigest()
    # A self-check keeps no second copy, so that emptying the trash really removes the file.
    whole = work.document and work.name.endswith(work.document.name) and work.document.size == len(work.data)
    if options.assignment or not whole:
        check.file = save(work.data)
    return check
