"""Administrators see which assignments exist and can hand them over. The work stays with the reviewer."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from checker.assignments import services
from checker.models import Assignment
from checker.roles import administrators_only
from files.errors import UserError
from files.web import Request, explain, page_of, query_of


@administrators_only
@require_safe
def admin_assignments(request: Request) -> HttpResponse:
    query = query_of(request)
    fits = Q(title__icontains=query) | Q(reviewer__username__icontains=query) | Q(reviewer__first_name__icontains=query)
    rows = Assignment.objects.filter(fits).select_related("reviewer").defer("template").order_by("-pk")
    reviewers = User.objects.with_perm("checker.add_assignment", backend="django.contrib.auth.backends.ModelBackend")
    context = {"page": page_of(request, rows), "reviewers": dict(reviewers.values_list("username", "first_name"))}
    return render(request, "assignments/admin.html", context)


@administrators_only
@require_POST
def hand_over(request: Request, pk: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment, pk=pk)
    reviewer = User.objects.filter(username=request.POST.get("reviewer", "").replace("\0", "").strip()).first()
    try:
        if reviewer is None:
            raise UserError(services.NOT_A_REVIEWER)
        services.hand_over(assignment, reviewer, by=request.user)
    except UserError as error:
        messages.error(request, explain(error))
    else:
        names = {"title": assignment.title, "name": reviewer.first_name or reviewer.username}
        messages.success(request, gettext("%(name)s now reviews “%(title)s”.") % names)
    return redirect("admin_assignments")
