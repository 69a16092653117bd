"""Starts an assignment's official checks. Their settings always come from the assignment."""

from collections.abc import Iterable
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from checker.assignments.roster import Author, eligible
from checker.assignments.standing import author_key, hand_ins, latest_checks, standings
from checker.checks.submit import NO_WORK, ONE_DOCUMENT, Options, Work, submit
from checker.models import Assignment, Batch, Check, Source
from checker.permissions import checkable_libraries
from files import audit, store
from files.errors import UserError, gettext_noop

CLOSED = gettext_noop("This assignment is closed, and takes no more work.")
NOT_ELIGIBLE = gettext_noop("You are not among those who may hand in to this assignment.")
LIBRARY_GONE = gettext_noop(
    "One of this assignment's libraries has been deleted, or its reviewer may no longer use it. "
    "No work can be checked until the reviewer has saved the assignment's settings again."
)
LIBRARIES_EMPTY = gettext_noop(
    "This assignment's libraries hold no sources. "
    "No work can be checked until they do, or until the reviewer has chosen others."
)
STILL_CHECKING = gettext_noop("Some of this work is still being checked. Try again when it has finished.")
TOO_FEW = gettext_noop("A cross-check needs readable work by at least two authors.")


def library_problem(assignment: Assignment) -> UserError | None:
    """Checking against fewer libraries than were fixed would give falsely low figures."""
    usable = checkable_libraries(assignment.reviewer).filter(pk__in=assignment.libraries)
    if usable.count() < len(set(assignment.libraries)):
        return UserError(LIBRARY_GONE)
    sources = Source.objects.filter(library__in=assignment.libraries).exclude(state=Source.State.FAILED)
    return UserError(LIBRARIES_EMPTY) if assignment.libraries and not sources.exists() else None


def hand_in(assignment: Assignment, member: User, works: Iterable[Work]) -> Check:
    """A member's own work, which must be one document. Whatever author it names, it is theirs."""
    if not eligible(assignment).filter(pk=member.pk).exists():
        raise UserError(NOT_ELIGIBLE)
    if not assignment.is_open:
        raise UserError(CLOSED)
    given = iter(works)
    if (work := next(given, None)) is None:
        raise UserError(NO_WORK)
    if next(given, None):
        raise UserError(ONE_DOCUMENT)
    if isinstance(work.data, UserError):
        raise work.data.about(work.name)
    return _submit_drafts(assignment, member, [(member, work)], hand_ins(assignment).filter(author=member))[0]


def upload_for(assignment: Assignment, works: Iterable[tuple[Author, Work]]) -> list[Check]:
    """Work that the reviewer hands in for its authors, whether the assignment is open or not."""
    checks = _submit_drafts(assignment, assignment.reviewer, works, hand_ins(assignment))
    audit.record(assignment.reviewer, "assignment.upload", f"{len(checks)} to assignment {assignment.pk}")
    return checks


def cross_check(assignment: Assignment) -> Batch:
    """Check the latest hand-ins against each other as well. Only the reviewer sees these reports."""
    latest = latest_checks(assignment)
    if assignment.checks.filter(state__in=Check.UNFINISHED).exists():
        raise UserError(STILL_CHECKING)
    checks = list(latest.filter(state__in=(Check.State.DONE, Check.State.RECEIVED)).select_related("author"))
    if len({author_key(check) for check in checks}) < 2:
        raise UserError(TOO_FEW)
    batch = _submit(assignment, assignment.reviewer, map(_copy, checks), cross=True)[0].batch
    assert batch is not None
    return batch


def check_again(assignment: Assignment) -> int:
    """Check the latest hand-ins under the present settings. The earlier reports stay."""
    checks = list(latest_checks(assignment).exclude(file="").select_related("author", "previous"))
    if not checks:
        return 0
    again = _submit(assignment, assignment.reviewer, (replace(_copy(c), previous=c.previous) for c in checks))
    for old, new in zip(checks, again, strict=True):
        new.created = old.created
    return Check.objects.bulk_update(again, ["created"], batch_size=200)


def _submit_drafts(
    assignment: Assignment, owner: User, works: Iterable[tuple[Author, Work]], earlier: QuerySet[Check]
) -> list[Check]:
    latest = {who: row.pk for who, standing in standings(earlier).items() for row in standing.counting if row.usable}
    drafts = Check.objects.in_bulk(latest.values())

    def signed(author: Author, work: Work) -> Work:
        account, name = (None, author) if isinstance(author, str) else (author, "")
        previous = drafts.get(latest.get((account.pk if account else None, name), 0))
        return replace(work, author=account, author_name=name, previous=previous)

    return _submit(assignment, owner, (signed(author, work) for author, work in works))


def _submit(assignment: Assignment, owner: User, works: Iterable[Work], *, cross: bool = False) -> list[Check]:
    if problem := library_problem(assignment):
        raise problem
    # Named for the assignment: a batch otherwise takes the name of its first file, which is some member's.
    return submit(owner=owner, works=works, options=Options.of(assignment, cross=cross), name=assignment.title)


def _copy(check: Check) -> Work:
    data = store.read_or_error(check.file)
    return Work(check.name, data, pasted=check.pasted, author=check.author, author_name=check.author_name)
