"""Following checks and batches, and cancelling, retrying or deleting them."""

from django.contrib import messages
from django.db.models import Avg, Count, Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from checker.checks.manage import cancel_checks, remove, retry_check
from checker.jobs.queue import place_in_queue
from checker.models import Batch, Check
from checker.permissions import get_batch, get_check, managed_checks, visible_checks
from files.web import Request, page_of, query_of

UNFINISHED = Q(state__in=Check.UNFINISHED)


def checks(request: Request) -> HttpResponse:
    return render(request, "checks/history.html", _listed(request, visible_checks(request.user).order_by("-pk")))


def batches(request: Request) -> HttpResponse:
    page = page_of(request, Batch.objects.filter(owner=request.user, name__icontains=query_of(request)).order_by("-pk"))
    figures = Check.objects.filter(batch__in=list(page)).values("batch")
    rows = figures.annotate(total=Count("pk"), waiting=Count("pk", filter=UNFINISHED), highest=Max("ratio"))
    by_batch = {row["batch"]: row for row in rows}
    listed = [(batch, by_batch.get(batch.pk, {})) for batch in page]
    return render(request, "checks/batches.html", {"page": page, "batches": listed})


def batch(request: Request, pk: int) -> HttpResponse:
    found = get_batch(request.user, pk)
    ratio = Coalesce("reviewed_ratio", "ratio")
    figures = found.checks.aggregate(
        total=Count("pk"),
        ended=Count("pk", filter=~UNFINISHED),
        done=Count("pk", filter=Q(state=Check.State.DONE)),
        failed=Count("pk", filter=Q(state=Check.State.FAILED)),
        mean=Avg(ratio),
        highest=Max(ratio),
    )
    running = figures["ended"] < figures["total"]
    # Rows keep their places while they change. Afterwards those that need a look come first.
    rows = found.checks.order_by("pk") if running else found.checks.order_by(ratio.desc(nulls_first=True), "pk")
    waiting = found.checks.filter(state=Check.State.QUEUED).order_by("pk").first()
    context = {"batch": found, "figures": figures, "running": running, "place": waiting and _place(waiting)}
    return render(request, "checks/batch.html", _listed(request, rows) | context)


def check(request: Request, pk: int) -> HttpResponse:
    found = get_check(request.user, pk)
    if found.state == Check.State.DONE:
        return redirect("report", pk)
    managed = managed_checks(request.user).filter(pk=pk).exists()
    return render(request, "checks/check.html", {"check": found, "place": _place(found), "managed": managed})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(managed_checks(request.user), pk=pk)
    cancel_checks(Check.objects.filter(pk=pk))
    return _back(request, found.get_absolute_url())


@require_POST
def retry(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(managed_checks(request.user), pk=pk)
    if not retry_check(found):
        messages.warning(request, gettext("This check cannot be run again. Submit the file anew."))
    return _back(request, found.get_absolute_url())


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(managed_checks(request.user), pk=pk)
    remove(found, by=request.user)
    messages.success(request, gettext("The check has been deleted."))
    if found.batch_id and not Batch.objects.filter(pk=found.batch_id).exists():
        return redirect("checks")
    return _back(request, "checks")


@require_POST
def cancel_batch(request: Request, pk: int) -> HttpResponse:
    found = get_batch(request.user, pk)
    cancel_checks(managed_checks(request.user).filter(batch=found))
    return redirect(found)


@require_POST
def delete_batch(request: Request, pk: int) -> HttpResponse:
    remove(get_batch(request.user, pk), by=request.user)
    messages.success(request, gettext("The batch has been deleted."))
    return redirect("batches")


def _listed(request: Request, rows: QuerySet[Check]) -> dict[str, object]:
    if query := query_of(request):
        rows = rows.filter(Q(name__icontains=query) | Q(batch__name__icontains=query, batch__owner=request.user))
    page = page_of(request, rows.select_related("batch", "assignment").defer("batch__template", "assignment__template"))
    managed = managed_checks(request.user).filter(pk__in=[row.pk for row in page]).values_list("pk", flat=True)
    return {"page": page, "managed": set(managed), "running": any(row.unfinished for row in page)}


def _place(found: Check) -> int | None:
    return place_in_queue("check", found.pk) or place_in_queue("batch", found.batch_id or 0)


def _back(request: Request, otherwise: str) -> HttpResponse:
    target = request.POST.get("next", "")
    return redirect(target if target.startswith("/") and url_has_allowed_host_and_scheme(target, None) else otherwise)
