"""The list of assignments, and an assignment as a member sees it."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from checker.assignments import handing_in
from checker.assignments.forms import HandInForm
from checker.assignments.roster import eligible
from checker.assignments.standing import STOPPED, counting, hand_ins
from checker.assignments.views.reviewer import class_page
from checker.models import Assignment, Check
from checker.permissions import joined_assignments, visible_assignments
from files.errors import UserError
from files.web import Request, done, explain, form_page, page_of, query_of

SHOWN_FILES = 12


@require_safe
def assignments(request: Request) -> HttpResponse:
    listed = visible_assignments(request.user).filter(title__icontains=query_of(request))
    page = page_of(request, listed.select_related("reviewer").defer("template").order_by("-pk"))
    work = Check.objects.filter(assignment__in=list(page)).exclude(batch__cross=True)
    authors = Count("author", distinct=True) + Count("author_name", distinct=True, filter=~Q(author_name=""))
    counts = dict(work.filter(assignment__reviewer=request.user).values_list("assignment").annotate(n=authors))
    own = work.filter(author=request.user).order_by("pk")
    latest = {check.assignment_id: check for check in own}
    latest |= {check.assignment_id: check for check in own if check.state not in STOPPED}
    context = {
        "page": page,
        "reviewed": [(each, counts.get(each.pk, 0)) for each in page if each.reviewer_id == request.user.pk],
        "joined": [(each, latest.get(each.pk)) for each in page if each.reviewer_id != request.user.pk],
    }
    return render(request, "assignments/list.html", context)


@require_safe
def assignment(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_assignments(request.user), pk=pk)
    if found.reviewer_id == request.user.pk:
        return class_page(request, found)
    return _member_page(request, found, HandInForm(None, None, request.user))


@require_POST
def hand_in(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(joined_assignments(request.user), pk=pk)
    form = HandInForm(request.POST, request.FILES, request.user)
    if form.is_valid():
        try:
            handing_in.hand_in(found, request.user, form.works())
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            return done(request, found.get_absolute_url())
    return _member_page(request, found, form)


def _member_page(request: Request, found: Assignment, form: HandInForm) -> HttpResponse:
    own = hand_ins(found).filter(author=request.user)
    drafts = list(own.order_by("-pk"))
    documents = form.documents.filter(name__icontains=query_of(request)).order_by("-pk")
    context = {
        "assignment": found,
        "drafts": drafts,
        "counting": counting(own),
        "running": any(draft.unfinished for draft in drafts),
        "may_hand_in": found.is_open and eligible(found).filter(pk=request.user.pk).exists(),
        "problem": handing_in.library_problem(found),
        "by": request.GET.get("by", ""),
        "page": page_of(request, documents.select_related("parent"), SHOWN_FILES),
    }
    return form_page(request, form, "assignments/member.html", context)
