"""The reviewer hands in for others."""

from itertools import islice

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from checker.assignments.forms import AuthorsForm, UploadForm
from checker.assignments.handing_in import upload_for
from checker.assignments.roster import entry, roster
from checker.assignments.staging import discard_staged, stage, submit_staged
from checker.checks.submit import uploaded
from checker.models import Assignment
from checker.permissions import get_reviewed
from files.errors import UserError
from files.web import Request, done, explain, form_page


def _people(assignment: Assignment) -> list[str]:
    """What the boxes offer: the roster, and those whom the reviewer has named before."""
    named = assignment.checks.exclude(author_name="").order_by("author_name").values_list("author_name", flat=True)
    return [*map(entry, roster(assignment)), *named.distinct()]


def upload_work(request: Request, pk: int) -> HttpResponse:
    assignment = get_reviewed(request.user, pk)
    meant = roster(assignment).filter(username=request.GET.get("for", "").replace("\0", "")).first()
    sent = request.POST if request.method == "POST" else None
    form = UploadForm(sent, request.FILES or None, assignment, entry(meant) if meant else "")
    if form.is_valid():
        try:
            return done(request, _receive(assignment, form))
        except UserError as error:
            form.add_error(None, explain(error))
    return form_page(
        request, form, "assignments/upload.html", {"assignment": assignment, "people": _people(assignment)}
    )


def _receive(assignment: Assignment, form: UploadForm) -> str:
    """Gives the page to go to. Several documents are never put down to one author unseen."""
    uploads, author = form.cleaned_data["uploads"], form.cleaned_data["author"]
    if author and len(works := list(islice(uploaded(uploads), 2))) == 1:
        upload_for(assignment, [(author, works[0])])
        return assignment.get_absolute_url()
    stage(assignment, uploads)
    return reverse("name_authors", args=[assignment.pk])


def name_authors(request: Request, pk: int) -> HttpResponse:
    assignment = get_reviewed(request.user, pk)
    if "discard" in request.POST:
        discard_staged(assignment.staged.all())
    form = AuthorsForm(request.POST if request.method == "POST" else None, assignment)
    if not form.rows:
        return redirect(assignment)
    if form.valid:
        try:
            submit_staged(assignment, form.authors())
            return redirect(assignment)
        except UserError as error:
            messages.error(request, explain(error))
    context = {"assignment": assignment, "form": form, "people": _people(assignment)}
    return render(request, "assignments/authors.html", context, status=400 if request.method == "POST" else 200)
