from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from checker.jobs.queue import enqueue, live_workers, unserved_queues
from checker.models import Change, Check, Job, Policy, Report, Source
from checker.operations.erasure import deleted_but_quoted, erase_check, erase_excerpts
from checker.operations.forms import EraseForm, PolicyForm
from checker.operations.retention import expired_checks
from checker.reports.result import Origin, Result
from checker.roles import administrators_only
from files import audit
from files.web import Request, explain, page_of


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        parts = {"database": True, "workers": not unserved_queues()}
        parts["model"] = not live_workers().filter(problem__isnull=False).exists()
    except DatabaseError:
        parts = {"database": False}
    return JsonResponse({"ok": all(parts.values())} | parts, status=200 if all(parts.values()) else 503)


@administrators_only
def admin(request: Request) -> HttpResponse:
    return redirect("admin_status")


@administrators_only
def status(request: Request) -> HttpResponse:
    recent = Check.objects.filter(state=Check.State.FAILED, finished__gte=timezone.now() - timedelta(days=7))
    workers = [
        (worker, None if worker.revision is None else Change.objects.filter(pk__gt=worker.revision).count())
        for worker in live_workers().order_by("name")
    ]
    sources = Source.objects.aggregate(**{state: Count("pk", filter=Q(state=state)) for state in Source.State.values})
    context = {
        "workers": workers,
        "queues": Job.objects.values("queue").annotate(depth=Count("pk")).order_by("queue"),
        "unfinished": Check.objects.filter(state__in=Check.UNFINISHED).count(),
        "sources": sources,
        "failed": recent.count(),
        "failures": [_failure(check) for check in recent.order_by("-finished")[:20]],
    }
    return render(request, "operations/status.html", context)


@administrators_only
def policy(request: Request) -> HttpResponse:
    form = PolicyForm(request.POST or None, instance=Policy.current())
    expiring = 0
    if form.is_valid():
        days = form.cleaned_data["retention_days"]
        if days and "retention_days" in form.changed_data and request.POST.get("confirmed") != str(days):
            expiring = expired_checks(days).count()
        if not expiring:
            form.save()
            enqueue("tidy", [0], lane="site")
            audit.record(request.user, "settings.change", ", ".join(form.changed_data))
            messages.success(request, gettext("The settings have been saved."))
            return redirect("admin_policy")
    return render(request, "operations/policy.html", {"form": form, "expiring": expiring})


@administrators_only
def erase(request: Request) -> HttpResponse:
    form = EraseForm(request.POST or None)
    if form.is_valid():
        erase_check(form.cleaned_data["number"], by=request.user)
        messages.success(request, gettext("The document has been erased."))
        return redirect("admin_erase")
    page = page_of(request, deleted_but_quoted(), 10)
    context = {"form": form, "page": page, "origins": map(_origin, page), "nav_path": reverse("admin_policy")}
    return render(request, "operations/erase.html", context)


@administrators_only
@require_POST
def erase_quoted(request: Request) -> HttpResponse:
    origin = request.POST.get("origin", "")
    if not origin.isprintable() or not deleted_but_quoted().filter(origin=origin).exists():
        raise Http404
    erase_excerpts([origin], by=request.user)
    messages.success(request, gettext("The document has been erased."))
    return redirect("admin_erase")


def _failure(check: Check) -> dict[str, object]:
    """Names no file: a user's checks are closed to administrators too."""
    cause = explain({part: check.error[part] for part in ("template", "values")}) if check.error else ""
    return {"pk": check.pk, "finished": check.finished, "cause": cause}


def _origin(key: str) -> Origin:
    return Result.from_json(Report.objects.filter(quotes__origin=key)[0].data).origins[key]
