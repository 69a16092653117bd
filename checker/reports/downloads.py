"""The downloads. The functions that are not views serve the API and the assignment pages too; each is audited."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from checker.models import Check
from checker.permissions import get_batch, managed_checks, visible_checks
from checker.reports import wording
from checker.reports.access import Reader, finished, get_finished, official_author
from checker.reports.review import labelled_pairs, with_decisions
from checker.roles import reviewers_only
from files import audit, store
from files.errors import UserError, gettext_noop
from files.readers.archives import path_parts
from files.web import Request, explain
from files.zips import Member, attachment, zip_response

NOT_DOCX = gettext_noop("Only a document that was submitted as a .docx file can be marked up in Word.")
NO_PAIRS = gettext_noop("There are no decisions to export yet.")

_OFFICE = "application/vnd.openxmlformats-officedocument."
_WORD_SUFFIXES = (".docx", ".docm", ".dotx", ".dotm")


def pdf_response(check: Check, user: User, kind: str) -> HttpResponse:
    from checker.reports.pdf import draw

    _require_kind(kind)
    content = draw(Reader(user).edition(check), kind)
    audit.record(user, "report.download", f"check {check.pk}: {kind} PDF")
    name = f"{_path(check).stem} - {wording.PDF_KINDS[kind]}.pdf"
    return HttpResponse(content, "application/pdf", headers=attachment(name))


def word_response(check: Check, user: User) -> HttpResponse:
    """Raises UserError unless the check was of a .docx that is still stored."""
    from checker.reports.word import annotated

    edition, path = Reader(user).edition(check), _path(check)
    if edition.result.reading.format != "docx":
        raise UserError(NOT_DOCX)
    content = annotated(edition, store.read(check.file_key))
    audit.record(user, "report.download", f"check {check.pk}: Word")
    # Word refuses a template or a file with macros under any other extension.
    suffix = path.suffix if path.suffix.lower() in _WORD_SUFFIXES else ".docx"
    name = f"{path.stem} - {gettext('Similarity report')}{suffix}"
    return HttpResponse(content, _OFFICE + "wordprocessingml.document", headers=attachment(name))


def excel_response(checks: QuerySet[Check], user: User, name: str) -> HttpResponse:
    """Of these checks, those that the user may see."""
    from checker.reports.excel import workbook

    checks = _visible(checks, user).select_related("author", "batch", "assignment__reviewer")
    content = workbook(checks, Reader(user), cross=checks.filter(batch__cross=True).exists())
    audit.record(user, "report.download", f"Excel of {name}")
    return HttpResponse(content, _OFFICE + "spreadsheetml.sheet", headers=attachment(f"{name}.xlsx"))


def pdfs_response(checks: QuerySet[Check], user: User, name: str, kind: str = "full") -> StreamingHttpResponse:
    """Of these checks, those that the user may see. Any that have no report are listed, with the cause."""
    _require_kind(kind)
    audit.record(user, "report.download", f"{kind} PDFs of {name}")
    return zip_response(f"{name}.zip", _pdfs(_visible(checks, user), Reader(user), kind, translation.get_language()))


def _pdfs(checks: QuerySet[Check], reader: Reader, kind: str, language: str) -> Iterator[Member]:
    from checker.reports.pdf import draw

    # By id, so that no cursor stays open while a slow client reads, and a check deleted meanwhile is passed over.
    missing = []
    for pk in list(checks.values_list("pk", flat=True)):
        with translation.override(language):
            if check := finished(Check.objects.filter(pk=pk)).first():
                member = str(_path(check).with_suffix(".pdf")), draw(reader.edition(check), kind)
            else:
                missing += [f"{c.name}\t{c.get_state_display()}\t{explain(c.error)}" for c in checks.filter(pk=pk)]
                continue
        yield member
    if missing:
        with translation.override(language):
            name = gettext("Documents without a report")
        yield f"{name}.txt", "\r\n".join(missing).encode("utf-8-sig", "replace")


def _visible(checks: QuerySet[Check], user: User) -> QuerySet[Check]:
    return visible_checks(user).filter(pk__in=checks.values("pk")).order_by("name", "pk")


def _require_kind(kind: str) -> None:
    if kind not in wording.PDF_KINDS:
        raise Http404


def _path(check: Check) -> PurePosixPath:
    """The name of pasted text is its opening words, in which a slash or a full stop means nothing."""
    parts = [" ".join(path_parts(check.name)) + ".txt"] if check.pasted else path_parts(check.name) or ["_"]
    if author := " ".join(path_parts(official_author(check))):
        return PurePosixPath(f"{author} - {parts[-1]}")
    return PurePosixPath(*parts)


@require_safe
def pdf(request: Request, pk: int, kind: str) -> HttpResponse:
    return pdf_response(get_finished(request.user, pk), request.user, kind)


@require_safe
def word(request: Request, pk: int) -> HttpResponse:
    try:
        return word_response(get_finished(request.user, pk), request.user)
    except UserError as error:
        messages.error(request, explain(error))
        return redirect("report", pk)


@require_safe
def batch_excel(request: Request, pk: int) -> HttpResponse:
    batch = get_batch(request.user, pk)
    return excel_response(batch.checks.all(), request.user, batch.name)


@require_safe
def batch_pdfs(request: Request, pk: int) -> HttpResponseBase:
    batch = get_batch(request.user, pk)
    return pdfs_response(batch.checks.all(), request.user, batch.name, request.GET.get("kind", "full"))


@require_safe
@reviewers_only
def review_pairs(request: Request) -> HttpResponse:
    """All of the reviewer's standing decisions, as a pair file for training."""
    reader = Reader(request.user)
    lines = [
        json.dumps({"text_a": text, "text_b": excerpt, "label": label}, ensure_ascii=False) + "\n"
        for check in finished(with_decisions(managed_checks(request.user)))
        for text, excerpt, label in labelled_pairs(reader.edition(check, compare=False))
    ]
    if not lines:
        messages.info(request, gettext(NO_PAIRS))
        return redirect("checks")
    audit.record(request.user, "review.export", f"{len(lines)} pairs")
    return HttpResponse("".join(lines), "application/jsonl; charset=utf-8", headers=attachment("reviewed-pairs.jsonl"))
