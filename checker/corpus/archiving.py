"""Adds checked work to a library, when someone asks for that."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from checker.assignments.handing_in import STILL_CHECKING
from checker.assignments.standing import STOPPED
from checker.corpus.libraries import record_added, save_library
from checker.corpus.sources import add_texts, new_source
from checker.models import Assignment, Check, Library, Report, Source
from files.errors import UserError, gettext_noop

STILL_OPEN = gettext_noop(
    "This assignment is open and checks against that library, so members would be shown their classmates' work. "
    "Close the assignment first."
)
STEP_CHARACTERS = 4_000_000


def add_checks(library: Library, checks: QuerySet[Check], *, by: User) -> tuple[int, int]:
    """Gives how many documents were new to the library, and how many it had already.

    Those that failed or were cancelled stay out. A library that has not been saved is created.
    """
    if checks.filter(state__in=Check.UNFINISHED).exists():
        raise UserError(STILL_CHECKING)
    for assignment in Assignment.objects.filter(pk__in=checks.values("assignment")):
        if assignment.is_open and library.pk in assignment.libraries and not library.confidential:
            raise UserError(STILL_OPEN)
    if library.pk is None:
        save_library(library, by=by)
    added = offered = 0
    for step in _steps(library, checks.exclude(state__in=STOPPED)):
        added += add_texts(library, step)
        offered += len(step)
    record_added(library, added, by=by)
    return added, offered - added


def _steps(library: Library, checks: QuerySet[Check]) -> Iterator[list[tuple[Source, str]]]:
    step: list[tuple[Source, str]] = []
    size = 0
    for check in checks.select_related("author").order_by("pk"):
        text = _text_of(check)
        step.append((_source_of(library, check), text))
        size += len(text)
        if size >= STEP_CHARACTERS:
            yield step
            step, size = [], 0
    yield step


def _text_of(check: Check) -> str:
    report = Report.objects.filter(pk=check.pk).first()
    if report:
        return str(report.data["reading"]["text"])
    # Handed in to an assignment that has no library. The import brings the engine, which pages do without.
    from checker.checks.run import read_check

    return read_check(check).text


def _source_of(library: Library, check: Check) -> Source:
    """The same file from two authors makes two sources, or one of them could pass the other's off as their own."""
    whose = f"account {check.author_id}" if check.author_id else f"name {check.author_name or check.name}"
    return new_source(
        library,
        check.name,
        f"{check.sha256} {whose}".encode(),
        title=check.name if check.pasted else "",
        author=check.author_label,
        account=check.author,
        year=timezone.localtime(check.created).year,
    )
