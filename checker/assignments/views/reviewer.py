"""An assignment as its reviewer sees and manages it."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST, require_safe

from checker.assignments import handing_in, services
from checker.assignments.classlist import ClassList, load_checks
from checker.assignments.forms import AssignmentForm
from checker.assignments.standing import counting, hand_ins, latest_checks
from checker.corpus.views.libraries import archive_page
from checker.models import Assignment, Library, Policy
from checker.models.checks import Sensitivity
from checker.permissions import get_reviewed
from checker.reports.downloads import excel_response, pdfs_response
from checker.roles import reviewers_only
from files.errors import UserError
from files.readers.reading import SECTION_LABELS
from files.web import Request, done, explain, form_page, page_of, query_of

SHOWN_MISSING = 300


def class_page(request: Request, assignment: Assignment) -> HttpResponse:
    listed, query = ClassList(assignment), query_of(request)
    page = page_of(request, listed.found(query, request.GET.get("order", "")))
    load_checks(page)
    missing = [person for person in listed.missing if query.casefold() in " ".join(person).casefold()]
    context = {
        "assignment": assignment,
        "class": listed,
        "page": page,
        "missing": missing[:SHOWN_MISSING],
        "more_missing": len(missing[SHOWN_MISSING:]),
        "problem": handing_in.library_problem(assignment),
        "staged": assignment.staged.count(),
        "libraries": Library.objects.filter(pk__in=assignment.libraries),
        "sensitivity": Sensitivity(assignment.sensitivity).label,
        "sections": [gettext(label) for kind, label in SECTION_LABELS.items() if kind in assignment.sections],
    }
    return render(request, "assignments/class.html", context)


@reviewers_only
def new_assignment(request: Request) -> HttpResponse:
    return _settings(request, Assignment(reviewer=request.user, sections=Policy.current().sections))


def assignment_settings(request: Request, pk: int) -> HttpResponse:
    return _settings(request, get_reviewed(request.user, pk))


def _settings(request: Request, assignment: Assignment) -> HttpResponse:
    form = AssignmentForm(request.POST or None, request.FILES or None, assignment)
    context = {"assignment": assignment, "has_work": assignment.pk and assignment.checks.exists()}
    if form.is_valid():
        people = {name: form.cleaned_data[name] for name in ("groups", "members")}
        try:
            again = services.save_assignment(form.changed_assignment(), **people)
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            if again:
                text = ngettext(
                    "%(n)s document is being checked again.", "%(n)s documents are being checked again.", again
                )
                messages.info(request, text % {"n": again})
            return done(request, assignment.get_absolute_url())
    return form_page(request, form, "assignments/settings.html", context)


@require_POST
def open_assignment(request: Request, pk: int) -> HttpResponse:
    assignment = get_reviewed(request.user, pk)
    services.set_open(assignment, request.POST.get("open") == "yes", by=request.user)
    return redirect(assignment)


@require_POST
def delete_assignment(request: Request, pk: int) -> HttpResponse:
    services.delete_assignment(get_reviewed(request.user, pk), by=request.user)
    messages.success(request, gettext("The assignment has been deleted."))
    return redirect("assignments")


@require_POST
def cross_check(request: Request, pk: int) -> HttpResponse:
    assignment = get_reviewed(request.user, pk)
    try:
        return redirect("batch_overview", handing_in.cross_check(assignment).pk)
    except UserError as error:
        messages.error(request, explain(error))
        return redirect(assignment)


@require_safe
def drafts(request: Request, pk: int, check: int) -> HttpResponse:
    """All that the author of this check has handed in."""
    assignment = get_reviewed(request.user, pk)
    one = get_object_or_404(hand_ins(assignment), pk=check)
    theirs = hand_ins(assignment).filter(author=one.author, author_name=one.author_name)
    context = {
        "assignment": assignment,
        "author": one.author_label,
        "drafts": theirs.order_by("-pk"),
        "counting": counting(theirs),
        "manages": True,
    }
    return render(request, "assignments/drafts.html", context)


def assignment_to_library(request: Request, pk: int) -> HttpResponse:
    assignment = get_reviewed(request.user, pk)
    return archive_page(request, latest_checks(assignment), assignment.title, assignment.get_absolute_url())


@require_safe
def assignment_excel(request: Request, pk: int) -> HttpResponseBase:
    assignment = get_reviewed(request.user, pk)
    return excel_response(latest_checks(assignment), request.user, assignment.title)


@require_safe
def assignment_pdfs(request: Request, pk: int) -> HttpResponseBase:
    assignment = get_reviewed(request.user, pk)
    return pdfs_response(latest_checks(assignment), request.user, assignment.title, request.GET.get("kind", "full"))
