from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from checker.assignments.standing import STOPPED
from checker.corpus import samples
from checker.corpus.archiving import add_checks
from checker.corpus.forms import ArchiveForm, library_form
from checker.corpus.libraries import remove_library, save_library
from checker.corpus.listing import holdings
from checker.corpus.views.frame import frame, tell_added
from checker.models import Assignment, Check, Library
from checker.permissions import checkable_libraries, get_batch, managed_libraries, readable_libraries
from checker.roles import administrators_only
from files.errors import UserError
from files.web import Request, explain, form_page


def _rows(request: Request, libraries: QuerySet[Library]) -> list[dict[str, Any]]:
    held = holdings(libraries)
    readable = set(readable_libraries(request.user).values_list("pk", flat=True))
    return [{"library": each, "held": held[each.pk], "readable": each.pk in readable} for each in libraries]


@require_safe
def libraries(request: Request) -> HttpResponse:
    usable = checkable_libraries(request.user)
    context = {
        "own": _rows(request, usable.filter(owner=request.user)),
        "site": _rows(request, usable.filter(owner=None)),
    }
    return render(request, "corpus/libraries.html", context)


@administrators_only
@require_safe
def admin_libraries(request: Request) -> HttpResponse:
    rows = _rows(request, Library.objects.filter(owner=None).prefetch_related("groups"))
    return render(request, "corpus/admin_libraries.html", {"site": rows, "samples": samples.sample_library()})


def new_library(request: Request) -> HttpResponse:
    return _settings(request, Library(owner=request.user))


@administrators_only
def new_site_library(request: Request) -> HttpResponse:
    return _settings(request, Library())


def library_settings(request: Request, pk: int) -> HttpResponse:
    return _settings(request, get_object_or_404(managed_libraries(request.user), pk=pk))


def _settings(request: Request, library: Library) -> HttpResponse:
    form = library_form(request.POST or None, library)
    context = frame(request, library) | {"name": library.name}
    if form.is_valid():
        next_page = "library" if library.pk else "add_sources"
        try:
            save_library(form.changed_library(), by=request.user, groups=form.cleaned_data.get("groups"))
        except UserError as error:
            form.add_error("name", explain(error))
        else:
            return redirect(next_page, library.pk)
    users = Assignment.objects.open().values_list("libraries", flat=True)
    context["assignments"] = sum(library.pk in used for used in users)
    return form_page(request, form, "corpus/settings.html", context)


@require_POST
def delete_library(request: Request, pk: int) -> HttpResponse:
    library = get_object_or_404(managed_libraries(request.user), pk=pk)
    index = frame(request, library)["index"]
    remove_library(library, by=request.user)
    messages.success(request, gettext("The library has been deleted."))
    return redirect(index)


@administrators_only
@require_POST
def load_samples(request: Request) -> HttpResponse:
    samples.load_samples(by=request.user)
    messages.success(request, gettext("The sample library is ready. Check the sample paper against it."))
    return redirect("home")


def batch_to_library(request: Request, pk: int) -> HttpResponse:
    batch = get_batch(request.user, pk)
    return archive_page(request, batch.checks.all(), batch.name, batch.get_absolute_url())


def archive_page(request: Request, checks: QuerySet[Check], name: str, back: str) -> HttpResponse:
    """Asks which library the checked work is to join, and adds it."""
    form = ArchiveForm(request.POST or None, request.user, name)
    if form.is_valid():
        try:
            library = form.cleaned_data["library"] or Library(owner=request.user, name=form.cleaned_data["name"])
            counts = add_checks(library, checks, by=request.user)
        except UserError as error:
            form.add_error(None, explain(error))
        else:
            tell_added(request, *counts)
            return redirect("library", library.pk)
    count = checks.exclude(state__in=STOPPED).count()
    return form_page(request, form, "corpus/archive.html", {"name": name, "back": back, "count": count})
