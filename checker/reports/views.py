"""The report's page, its review, and the public page that verifies it."""

import re
import unicodedata
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from checker.models import Check
from checker.permissions import get_check
from checker.reports import viewer, wording
from checker.reports.access import Reader, finished, get_finished, may_review
from checker.reports.review import LONGEST_REASON, decide
from files.errors import UserError
from files.web import Request, explain

# The number's alphabet has no O, I or L, so a reader who typed one saw a digit.
_MISREAD = str.maketrans("OIL", "011")


@require_safe
@never_cache
def report(request: Request, pk: int) -> HttpResponse:
    if (check := get_check(request.user, pk)).state != Check.State.DONE:
        return redirect(check)
    reader = Reader(request.user)
    edition = reader.edition(check)
    chosen = edition.listings.get(request.GET.get("origin", ""))
    runs = edition.runs(chosen.origin.key if chosen else "")
    asked = viewer.find(edition, request.GET.get("match", ""))
    pairing = asked or next((run.pairing for run in runs if run.look in wording.KINDS), None)
    context = _shared(request, check) | viewer.page_context(edition, runs)
    context |= {
        "chosen": chosen,
        "asked": asked,
        "match": pairing and viewer.match_context(reader, edition, pairing),
        "has_word": edition.result.reading.format == "docx" and bool(check.file_key),
    }
    return render(request, "reports/report.html", context)


@require_safe
@never_cache
def match(request: Request, pk: int, wanted: str) -> HttpResponse:
    check, reader = get_finished(request.user, pk), Reader(request.user)
    edition = reader.edition(check)
    if not (pairing := viewer.find(edition, wanted)):
        raise Http404
    context = _shared(request, check) | {"match": viewer.match_context(reader, edition, pairing)}
    return render(request, "reports/match.html", context)


def _shared(request: Request, check: Check) -> dict[str, Any]:
    return {
        "check": check,
        "wording": wording,
        "may_review": may_review(request.user, check),
        "longest_reason": LONGEST_REASON,
    }


@require_POST
def review(request: Request, pk: int) -> HttpResponse:
    """Returns to the report with the same query, so that the viewer is as it was left."""
    check, posted = get_finished(request.user, pk), request.POST
    number = posted.get("match", "")
    back = reverse("report", args=[pk], query=request.GET)
    try:
        decide(
            check,
            by=request.user,
            verdict=posted.get("verdict", ""),
            match=(int(number) if re.fullmatch(r"[0-9]{1,9}", number) else 0) if number else None,
            origin="" if posted.get("everywhere") else posted.get("origin", ""),
            ground=posted.get("ground", ""),
            reason=posted.get("reason", ""),
        )
    except UserError as error:
        messages.error(request, explain(error))
        return redirect(back)
    return redirect(f"{back}#viewer")


@login_not_required
@require_safe
@never_cache
def verify(request: HttpRequest, number: str = "") -> HttpResponse:
    """For anyone who holds the number. It gives figures and settings, and no text or name of any kind."""
    typed = number or request.GET.get("number", "")[:100]
    letters = re.sub(r"[^0-9A-Z]", "", unicodedata.normalize("NFKC", typed).upper()).translate(_MISREAD)
    wanted = "-".join(re.findall(".{1,5}", letters))
    if not (check := finished(Check.objects.filter(report__number=wanted)).first()):
        return render(request, "reports/verify.html", {"typed": typed}, status=404 if typed else 200)
    edition = Reader(None).edition(check)
    total, *figures = wording.figures(edition)
    context = {
        "wording": wording,
        "edition": edition,
        "total": total,
        "figures": figures,
        "kinds": wording.kinds(edition),
        "ring": viewer.ring(edition),
        "flag_totals": wording.flag_totals(edition),
        "record": wording.public_record(edition),
    }
    return render(request, "reports/verified.html", context)
