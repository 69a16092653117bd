"""Removes users, and erases documents from the reports that quote them."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, StrIndex, Substr

from checker.assignments.services import release
from checker.checks.manage import delete_checks
from checker.corpus.sources import delete_library, delete_sources
from checker.models import Check, Library, Quote, Report, Source
from checker.reports.result import Result
from files import audit
from files.services import delete_all_of


@transaction.atomic
def delete_user(user: User, *, by: User) -> None:
    """Their files, checks and private libraries go with them. Their assignments pass to `by`."""
    release(user, heir=by)
    delete_checks(Check.objects.filter(owner=user))
    for library in Library.objects.filter(owner=user):
        delete_library(library)
    delete_all_of(user)
    audit.record(by, "user.delete", user.username)
    user.delete()


@transaction.atomic
def erase_source(source: Source, *, by: User) -> None:
    key = f"corpus:{source.pk}"
    delete_sources(Source.objects.filter(pk=source.pk))
    erase_excerpts([key], by=by)


@transaction.atomic
def erase_check(check: Check, *, by: User) -> None:
    """Every check of the same file by the same author goes too, such as its copy in a cross-check."""
    same = Check.objects.filter(sha256=check.sha256, author=check.author, author_name=check.author_name)
    if not check.author_label:
        same = same.filter(owner=check.owner, name=check.name)
    keys = [f"batch:{pk}" for pk in same.values_list("pk", flat=True)]
    delete_checks(same)
    erase_excerpts(keys, by=by)


@transaction.atomic
def erase_excerpts(origins: Collection[str], *, by: User) -> None:
    """Blank the text and the names of these origins in every report. Figures and places stay."""
    quotes = Quote.objects.filter(origin__in=origins)
    for pk in set(quotes.values_list("report", flat=True)):
        report = Report.objects.select_for_update().get(pk=pk)
        report.data = Result.from_json(report.data).blanking(origins).as_json()
        report.save(update_fields=["data"])
    quotes.update(erased=True)
    audit.record(by, "document.erase", ", ".join(origins))


def deleted_but_quoted() -> "QuerySet[Quote, str]":
    """The origins that no longer exist, and whose excerpts still stand in other people's reports."""
    number = Cast(Substr("origin", StrIndex("origin", Value(":")) + 1), BigIntegerField())
    quotes = Quote.objects.filter(erased=False, private=False).annotate(number=number)
    for kind, model in (("corpus", Source), ("batch", Check)):
        present = Exists(model._default_manager.filter(pk=OuterRef("number")))
        quotes = quotes.exclude(present, origin__startswith=f"{kind}:")
    return quotes.order_by("origin").values_list("origin", flat=True).distinct()
