"""What of a stored report a user may see and do. The page, every download and the API get their edition here."""

from dataclasses import replace
from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse

from checker.corpus.sources import source_texts
from checker.models import Check, CheckText, Library, Policy, Report, Source
from checker.permissions import readable_libraries, visible_checks
from checker.reports.changes import changes
from checker.reports.edition import Edition, Particulars
from checker.reports.evidence import Ruling
from checker.reports.result import Origin, Result
from checker.roles import is_reviewer


def finished(checks: QuerySet[Check]) -> QuerySet[Check]:
    return checks.filter(state=Check.State.DONE).select_related("author", "batch", "assignment__reviewer")


def get_finished(user: User, pk: int) -> Check:
    return get_object_or_404(finished(visible_checks(user)), pk=pk)


def name_of(user: User) -> str:
    return user.first_name or user.username


def official_author(check: Check) -> str:
    """With the username, since two pupils can share a name. Nobody vouches for the author of a self-check."""
    if not check.assignment_id:
        return ""
    return (
        f"{check.author_label} ({check.author.username})"
        if check.author and check.author.first_name
        else check.author_label
    )


def may_review(user: User, check: Check) -> bool:
    """An official check is its assignment's reviewer's to review, unless it is their own work.

    A reviewer may also review the self-checks that they ran.
    """
    if check.assignment:
        return check.assignment.reviewer_id == user.pk and check.author_id != user.pk
    return check.owner_id == user.pk and is_reviewer(user)


def history_of(report: Report) -> tuple[Ruling, ...]:
    return tuple(
        Ruling(row.verdict, row.match, row.origin, row.ground, row.reason, row.reviewer_name, row.created, row.ratio)
        for row in report.decisions.all()
    )


class Reader:
    """A user who reads reports, or with None the public. The caller has made sure that they may see the check."""

    def __init__(self, user: User | None) -> None:
        self.user = user

    def edition(self, check: Check, *, compare: bool = True) -> Edition:
        """`compare` adds what has changed since the earlier draft."""
        report = Report.objects.get(pk=check.pk)
        result, history = Result.from_json(report.data), history_of(report)
        withheld = frozenset(key for key, origin in result.origins.items() if self._withholds(check, origin))
        particulars = Particulars(
            number=report.number,
            url=settings.SITE_URL + reverse("verify_report", args=[report.number]),
            sha256=check.sha256,
            author=official_author(check),
            assignment=check.assignment.title if check.assignment else None,
            reviewer=name_of(check.assignment.reviewer) if check.assignment else "",
            checked=check.finished,
            marks=self._marks,
            history=_without_reasons(history, result, withheld),
            withheld=withheld,
        )
        edition = Edition(result, particulars)
        if compare and (earlier := self._earlier(check)):
            now, before = Edition(result) if withheld else edition, whole_edition(earlier)
            edition.changes = changes(now.original, before.original, earlier.pk, before.figures.ratio)
        return edition

    def source_text(self, edition: Edition, key: str) -> str | None:
        """The whole of an origin, if the user may read it and it is still there."""
        origin = edition.result.origins[key]
        if self.user is None or key in edition.particulars.withheld or not origin.title:
            return None
        if origin.kind == "corpus":
            readable = Source.objects.filter(pk=origin.id, library__in=readable_libraries(self.user))
            return source_texts(readable.values_list("pk", flat=True)).get(origin.id)
        if origin.kind == "batch":
            return _peer_text(origin.id) if visible_checks(self.user).filter(pk=origin.id).exists() else None
        return origin.text or None

    def _withholds(self, check: Check, origin: Origin) -> bool:
        if self.user is None:
            return True
        if origin.kind == "batch":
            return self.user.pk not in (
                check.batch and check.batch.owner_id,
                check.assignment and check.assignment.reviewer_id,
            )
        confidential = origin.confidential or origin.library in self._confidential
        return confidential and not is_reviewer(self.user) and origin.library not in self._owned

    def _earlier(self, check: Check) -> Check | None:
        if self.user is None or check.previous_id is None:
            return None
        return visible_checks(self.user).filter(pk=check.previous_id, state=Check.State.DONE).first()

    @cached_property
    def _confidential(self) -> set[int]:
        return set(Library.objects.filter(confidential=True).values_list("pk", flat=True))

    @cached_property
    def _owned(self) -> set[int]:
        return set(Library.objects.filter(owner=self.user).values_list("pk", flat=True))

    @cached_property
    def _marks(self) -> tuple[int, int]:
        policy = Policy.current()
        return policy.pass_mark, policy.high_mark


def whole_edition(check: Check) -> Edition:
    """With nothing withheld, and so never to be shown."""
    report = Report.objects.get(pk=check.pk)
    return Edition(Result.from_json(report.data), Particulars(history=history_of(report)))


def _without_reasons(history: tuple[Ruling, ...], result: Result, withheld: frozenset[str]) -> tuple[Ruling, ...]:
    """A reviewer's own words may well name the source that they are about."""

    def concerns_withheld(ruling: Ruling) -> bool:
        match = result.matches[ruling.match - 1] if ruling.match else None
        origins = {each.origin for each in (match, *match.others)} if match else {ruling.origin}
        return not withheld.isdisjoint(origins)

    return tuple(replace(ruling, reason="") if concerns_withheld(ruling) else ruling for ruling in history)


def _peer_text(check: int) -> str | None:
    if stored := CheckText.objects.filter(pk=check).first():
        return str(stored.reading["text"])
    report = Report.objects.filter(pk=check).first()
    return str(report.data["reading"]["text"]) if report else None
